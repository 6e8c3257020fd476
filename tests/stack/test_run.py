"""The limits and the streams of `pinhole run`, in every engine."""

import os
import subprocess

import harness
import support

OUT_OF_MEMORY = "out of memory (--max-memory sets the limit)"


class Limits(harness.Case):
    def check(self, text: str, options: list[str], output: bytes, ending: str = "",
              stdin: bytes = b"") -> None:
        program = self.whitespace(text)
        for engine in harness.ENGINES:
            with self.subTest(text=text[:60], engine=engine):
                result = self.run_program(*engine, *options, program, stdin=stdin)
                self.assertEqual((result.status, result.output), (int(bool(ending)), output))
                self.assertEqual(result.message.partition("error: ")[2].strip()[-len(ending):],
                                 ending)

    def test_endless_growth_meets_the_limit(self) -> None:
        for growth in ("label a; call a",
                       "label a; dup; jmp a",
                       "label a; dup; dup; mul; push 2; add; swap; drop; jmp a",
                       "label a; push 1000000007; add; dup; dup; store; jmp a",
                       f"label a; push {2 ** 64}; add; dup; jmp a"):
            self.check(f"push 65; outc; push 3; {growth}", ["--max-memory=2M"], b"A", OUT_OF_MEMORY)

    def test_an_endless_line_meets_it_too(self) -> None:
        self.check("push 0; readi; end", ["--max-memory=1M"], b"", f"readi: {OUT_OF_MEMORY}",
                   stdin=b"1" * 1_000_000)

    def test_a_higher_limit_allows_more(self) -> None:
        deep = ("push 100000; call down; outi; end; "
                "label down; dup; jz out; push 1; sub; call down; label out; ret")
        self.check(deep, ["--max-memory=1M"], b"", f"call: {OUT_OF_MEMORY}")
        self.check(deep, ["--max-memory", "2048K"], b"0")
        self.check(deep, ["--max-memory=1T"], b"0")

    def test_big_numbers_are_reclaimed_but_not_while_in_use(self) -> None:
        """It makes some 20 MB of them, and keeps one in each kind of place."""
        text = f"""push 5; push {3 ** 900}; push 1; add; store
            push {10 ** 30}; push 1; add; push {3 ** 901}; push 1; add; store
            push {3 ** 902}; push 1; add
            push 40000; label again
            dup; push {7 ** 900}; mul; push 9; swap; store
            push 1; sub; dup; jz done; jmp again; label done
            drop; push 5; load; add; push {10 ** 30 + 1}; load; add; push 9; load; add; outi; end"""
        total = 3 ** 900 + 3 ** 901 + 3 ** 902 + 3 + 7 ** 900
        self.check(text, ["--max-memory=1M"], str(total).encode())

    def test_any_address_works(self) -> None:
        addresses = [10 ** 30, -10 ** 30, 2 ** 62, 2 ** 62 - 1, -2 ** 62, -1, 2 ** 24 + 7]
        stores = "".join(f"push {address}; push {n}; store;" for n, address in enumerate(addresses))
        loads = "".join(f"push {address}; load; outi;" for address in addresses)
        self.check(f"{stores} {loads} end", [], b"0123456")

    def test_steps_are_counted_exactly(self) -> None:
        text = "label again; push 65; outc; jmp again"
        for steps, name in ((0, "push"), (2999, "jmp"), (3000, "push"), (3001, "outc")):
            self.check(text, [f"--max-steps={steps}"], b"A" * ((steps + 1) // 3),
                       f"{name}: too many steps (--max-steps sets the limit)")
        self.check("push 1; outi; end", ["--max-steps", "3"], b"1")

    def test_bad_options_are_bad_usage(self) -> None:
        program = self.whitespace("end")
        for option in ("--max-steps=-1", "--max-steps=1x", f"--max-steps={2 ** 64}",
                       "--max-memory=1023K", "--max-memory=2T", "--max-memory=1GB",
                       "--max-memory=", "--engine=fast", "--warm-up=x", "--max-steps"):
            with self.subTest(option):
                result = self.run_program(program, option)
                self.assertEqual(result.status, 2)
                self.assertIn(option.partition("=")[0], result.message)


class Streams(harness.Case):
    def test_output_is_flushed_before_each_wait_for_input(self) -> None:
        program = self.whitespace("label a; push 62; outc; push 0; readc; jmp a")
        for engine in harness.ENGINES:
            with self.subTest(engine), subprocess.Popen(
                    [support.PINHOLE, "run", *engine, program], cwd=self.folder, bufsize=0,
                    stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
                assert run.stdin and run.stdout
                for _ in range(50):
                    self.assertEqual(run.stdout.read(1), b">")
                    run.stdin.write(b"x")
                self.assertIn(b"readc: ", run.communicate()[1])

    def test_pipes_that_do_not_block_are_waited_for(self) -> None:
        path = self.whitespace("push 63; outc; push 0; readi; push 0; load;"
                               "label more; dup; outi; push 1; sub; dup; jz done; jmp more;"
                               "label done; end")
        (its_input, feed), (drain, its_output) = os.pipe(), os.pipe()
        os.set_blocking(its_input, False)
        os.set_blocking(its_output, False)
        with subprocess.Popen([support.PINHOLE, "run", path], cwd=self.folder, stdin=its_input,
                              stdout=its_output) as process, open(drain, "rb", 0) as pipe:
            os.close(its_input)
            os.close(its_output)
            self.assertEqual(pipe.read(1), b"?")
            with open(feed, "wb") as answer:
                answer.write(b"40000\n")
            self.assertEqual(b"".join(iter(lambda: pipe.read(1), b"")),
                             "".join(map(str, range(40000, 0, -1))).encode())
        self.assertEqual(process.returncode, 0)

    def test_text_crosses_the_ends_of_the_buffers(self) -> None:
        program = self.whitespace("label a; push 0; readc; push 0; load; dup; jn z; outc; jmp a; "
                                  "label z; end")
        text = "a\u00e9\u20ac\U0001f600\x7f\r\n".encode() * 20_000
        for engine in harness.ENGINES:
            with self.subTest(engine):
                result = self.run_program(*engine, "--eof=-1", program, stdin=text)
                self.assertEqual((result.status, result.output == text), (0, True))

    def test_bad_utf8_is_refused(self) -> None:
        program = self.whitespace("push 0; readc; end")
        for text in (b"\x80", b"\xc0\x80", b"\xe0\x9f\xbf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80",
                     b"\xf8\x88\x80\x80\x80", b"\xc3", b"\xc3a"):
            with self.subTest(text):
                self.assertRegex(self.run_program(program, stdin=text).message, "readc: .*UTF-8")

    def test_input_that_cannot_be_read_is_not_its_end(self) -> None:
        program = self.folder / self.whitespace("push 65; outc; push 0; readc; end")
        with open(self.folder / "sink", "wb") as write_only:
            result = subprocess.run([support.PINHOLE, "run", "--eof=0", program], stdin=write_only,
                                    capture_output=True, timeout=support.HANG_SECONDS)
        self.assertEqual((result.stdout, result.returncode), (b"A", 1))
        self.assertIn(b"cannot read the input", result.stderr)

    def test_output_that_cannot_be_written_is_an_error(self) -> None:
        for text in ("push 65; outc; end", "label a; push 65; outc; jmp a"):
            with self.subTest(text), open(self.folder / self.whitespace(text), "rb") as read_only:
                result = subprocess.run([support.PINHOLE, "run", read_only.name], stdout=read_only,
                                        stderr=subprocess.PIPE, timeout=support.HANG_SECONDS)
                self.assertEqual(result.returncode, 1)
                self.assertIn(b"cannot write the output", result.stderr)


if __name__ == "__main__":
    support.main()

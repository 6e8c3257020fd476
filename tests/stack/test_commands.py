"""The readers, the options, the messages, the limits and `pinhole stats`."""

import assemble
import harness
import support

COUNTDOWN = "push 3; label a; push 1; sub; dup; jz b; jmp a; label b; end"


class Reading(harness.Case):
    def test_comments_change_nothing(self) -> None:
        source = assemble.whitespace(f"push {-3**90}; call f; end; label f; outi; ret")
        for name, plain in (("p.ws", source), ("p.stn", assemble.visible(source))):
            for comment in (b"", b"\r", b"\xff\xfe\0", "é€".encode()):
                text = b"".join(comment + bytes([byte]) for byte in plain)
                for start in (b"", b"\xef\xbb\xbf"):
                    self.assertEqual(self.run_program(self.write(name, start + text)).output,
                                     b"%d" % -3**90)

    def test_whitespace_that_has_lost_its_line_feeds(self) -> None:
        path = self.write("p.ws", assemble.whitespace("push 1; outi; end").replace(b"\n", b"\r"))
        self.assertIn("end with CR alone", self.messages("run", path, status=1))

    def test_long_labels_differ_in_any_digit(self) -> None:
        for length in (29, 30, 31, 62, 63, 64, 65, 128, 200):
            names = ("S" * length, "T" + "S" * (length - 1), "S" * (length - 1) + "T",
                     "S" * (length + 1))
            calls = "".join(f"raw LST{name}L;" for name in names)
            routines = "".join(f"; raw LSS{name}L; push {n}; outi; ret"
                               for n, name in enumerate(names))
            self.assertEqual(self.run_program(self.whitespace(f"{calls} end{routines}")).output,
                             b"0123")

    def test_eta_line_ends(self) -> None:
        source = assemble.eta("1 @b T; x; 65 O; b: A 62 0 1 H S S O 1 0 E")
        for end in (b"\n", b"\r", b"\r\n", b"\n\r"):
            result = self.run_program(self.write("p.eta", source.replace(b"\n", end)))
            self.assertEqual(result.output, b"C")
            self.assertEqual(result.message, "p.eta:4:21: error: dividE: division by zero\n")

    def test_a_jump_into_a_literal(self) -> None:
        path = self.eta("I 48 S @inside T; Nt; inside: Ntaoe O")
        self.assertEqual(self.run_program(path, stdin=b"1").output, bytes([49 + 14 + 3]))
        self.assertIn("not a character", self.run_program(path, stdin=b"0").message)

    def test_limit_on_literals_inside_literals(self) -> None:
        self.pinhole("check", self.write("p.eta", "N\n" * 1000 + "E"))
        self.assertIn("too many lines start a literal",
                      self.messages("check", self.write("p.eta", "N\n" * 1100 + "E"), status=1))

    def test_limit_on_size(self) -> None:
        with open(self.folder / "p.ws", "wb") as sparse:
            sparse.truncate(256 * 2**20 + 1)
        self.assertIn("larger than 256 MiB", self.messages("check", "p.ws", status=1))

    def test_check_warns_of_what_would_fail(self) -> None:
        self.assertEqual(self.messages("check", self.whitespace("push 1; jz a; label a; end")), "")
        self.assertEqual(self.messages("check", self.whitespace("push 1; jz a; end; raw L")),
                         "p.ws:2:1: warning: a run may fail here: undefined label\n")
        self.assertIn("p.ws:2:1: error: invalid instruction",
                      self.messages("check", self.whitespace("push 1; raw TLL; end"), status=1))


class Options(harness.Case):
    def output(self, *arguments: str) -> bytes:
        return self.run_program(*arguments).output

    def test_eof(self) -> None:
        path = self.whitespace("push 0; readc; push 0; load; outi; end")
        self.assertEqual(self.run_program(path).message, "p.ws:2:1: error: readc: end of input\n")
        self.assertEqual(self.output(path, "--eof=-1"), b"-1")
        self.assertEqual(self.output(path, "--eof", "0"), b"0")
        self.assertEqual(self.output(self.eta("I -66 S O")), b"A")
        self.assertIn("Input: end of input", self.run_program("p.eta", "--eof=error").message)

    def test_division(self) -> None:
        path = self.whitespace("push -7; push 2; div; outi; push -7; push 2; mod; outi; end")
        self.assertEqual(self.output(path), b"-41")
        self.assertEqual(self.output(path, "--division=truncate"), b"-3-1")
        path = self.eta("-7 2 E -53 S O -53 S O")
        self.assertEqual(self.output(path), b"42")
        self.assertEqual(self.output(path, "--division=floor"), b"61")

    def test_encoding(self) -> None:
        path = self.whitespace("push 233; outc; end")
        self.assertEqual(self.output(path), "é".encode())
        self.assertEqual(self.output(path, "--encoding=bytes"), b"\xe9")

    def test_bad_values(self) -> None:
        for option in ("--eof=", "--eof=1x", "--eof=1000000000", "--division=up", "--encoding=7"):
            self.assertIn(option.partition("=")[0],
                          self.messages("run", self.whitespace("end"), option, status=2))


class Statistics(harness.Case):
    def counts(self, *arguments: str) -> dict[str, dict[str, int]]:
        report = self.json("stats", *arguments)
        return {f"{way} {length}": {entry["text"]: entry["count"] for entry in table["top"]}
                for way in ("static", "executed") for length, table in report[way].items()}

    def test_as_written(self) -> None:
        counts = self.counts(self.whitespace(COUNTDOWN), "-O0")
        self.assertEqual(counts["static instructions"],
                         {"cons": 2, "sub": 1, "copyI": 1, "bEZ": 1, "jump": 1, "end": 1})
        self.assertEqual(counts["static pairs"],
                         {"cons; sub": 1, "sub; copyI": 1, "copyI; bEZ": 1, "bEZ; jump": 1})
        self.assertEqual(counts["executed instructions"],
                         {"cons": 4, "sub": 3, "copyI": 3, "bEZ": 3, "jump": 2, "end": 1})
        self.assertEqual(counts["executed triples"]["bEZ; jump; cons"], 2)
        self.assertEqual(sum(counts["executed triples"].values()), 14)

    def test_optimized_and_summed(self) -> None:
        path = self.whitespace("push 0; load; push 1; add; dup; outi; end")
        self.assertEqual(self.counts(path, self.eta("72 O"), path)["executed instructions"],
                         {"addIM": 2, "outputDecC": 2, "end": 2, "outputI": 1})

    def test_a_bad_file_is_left_out(self) -> None:
        path = self.whitespace(COUNTDOWN)
        self.assertEqual(self.json("stats", "missing.ws", path, status=1), self.json("stats", path))

    def test_runs_that_do_not_end(self) -> None:
        path = self.whitespace("label a; push 1; outi; jmp a")
        finished = self.pinhole("stats", path, "-O0", "--max-steps=10")
        self.assertIn(b"3 instructions in 1 file, and 10 executed", finished.stdout)
        self.assertIn(b"warning: the run is counted only this far", finished.stderr)
        self.assertEqual(self.messages("stats", path, "--max-steps=0"), "")


if __name__ == "__main__":
    support.main()

"""`pinhole compile`, and the run-time support that it writes."""

import itertools
import os
import random
import shutil

import assemble
import harness
import reference
import support

# Reads two numbers at a time and writes what each operator makes of them, until the input ends.
CALCULATOR = "label next; push 0; readi; push 1; readi;" + "".join(
    f"push 0; load; push 1; load; {operator}; outi; push 32; outc;"
    for operator in ("add", "sub", "mul", "div", "mod")
) + "push 0; load; push 1; load; sub; jn next; push 33; outc; jmp next"


def awkward_numbers(chooser: random.Random) -> list[int]:
    """Limbs of all zeros and all ones make long division guess wrong."""
    limbs = (0, 1, 2**63 - 1, 2**63, 2**64 - 2, 2**64 - 1)
    numbers = [1, 2, 10**18, 10**36, 2**62 - 1, 2**62, 2**62 + 1, 2**63, 2**64]
    numbers += [sum(chooser.choice(limbs) << 64 * n for n in range(chooser.randint(1, 5))) or 7
                for _ in range(40)]
    return numbers + [-number for number in numbers]


class Compile(harness.Case):
    def test_arithmetic(self) -> None:
        numbers = awkward_numbers(random.Random(1))
        pairs = list(itertools.product(numbers + [0], numbers))
        stdin = "".join(f"{a}\n{hex(b)}\n" for a, b in pairs).encode()
        for division in ("floor", "truncate"):
            expected = []
            for a, b in pairs:
                quotient = a // b if division == "floor" or (a < 0) == (b < 0) else -(-a // b)
                expected.append(f"{a + b} {a - b} {a * b} {quotient} {a - quotient * b} "
                                + "!" * (a >= b))
            program = self.build(self.whitespace(CALCULATOR), f"--division={division}")
            self.assertEqual(self.execute(program, stdin=stdin).output.decode().split(" "),
                             "".join(expected).split(" "))

    def test_input(self) -> None:
        lines = [b"", b"0", b"-0", b"0x", b"0XaF", b"0O78", b"0o7", b"- \t5", b"--5", b"( (1) )",
                 b"(1))", b"1 2", b"1a", b"+1", b"0x1g", b"-(1)", b"\x0b1\x0c\r", b"1\0", b"0b1",
                 b"9" * 700, b"0x@", b"0x`"]
        characters = [b"\xc2\x80", b"\xc1\xbf", b"\xe0\x9f\xbf", b"\xed\xa0\x80", b"\xee\x80\x80",
                      b"\xf4\x8f\xbf\xbf", b"\xf4\x90\x80\x80", b"\xe2\x82", b"\x80", b"\xf8"]
        for text, inputs in (("readi; push 0; load; outi", lines),
                             ("readc; push 0; load; dup; outi; outc", characters)):
            path = self.whitespace(f"push 0; {text}; end")
            program = self.build(path)
            for stdin in inputs + [line + b"\n" for line in inputs]:
                expected = reference.run("ws", self.read(path), stdin)
                result = self.execute(program, stdin=stdin)
                self.assertEqual((result.output, result.status),
                                 (expected.output, bool(expected.fault)), stdin)
                self.assertEqual(result, self.run_program(path, stdin=stdin))

    def test_collection_keeps_what_is_in_use(self) -> None:
        """Big numbers on the stack, in near cells and at big addresses outlast much garbage."""
        path = self.whitespace(f"""
            push 1; load; push {2**70}; add; push 3000; label fill
            dup; dup; copy 3; mul; store; dup; copy 2; mul; copy 1; copy 3; add; store
            dup; push {7**3000}; mul; drop
            push 1; sub; dup; jz sum; jmp fill
            label sum; push 3000; label next
            swap; copy 1; load; load; add; swap; push 1; sub; dup; jz done; jmp next
            label done; drop; add; outi; end""")
        result = self.execute(self.build(path, "-O0", "--max-memory=4M"))
        self.assertEqual(result.output, str(3001 * 2**70 + sum(range(3001))).encode())

    def test_limits(self) -> None:
        for text, name in (("label a; call a", "call"), ("label a; push 1; jmp a", r"\w+"),
                           ("push 3; label a; push 0x1000000; mul; dup; jmp a", "mul"),
                           ("push -1; label a; push 1; sub; dup; dup; store; jmp a", "store")):
            result = self.execute(self.build(self.whitespace(text), "--max-memory=1M"))
            self.assertEqual(result.status, 1)
            self.assertRegex(result.message, rf"error: {name}: out of memory")
        path = self.whitespace("label a; push 1; outi; jmp a")
        self.assertEqual(self.execute(self.build(path, "--max-steps=7")),
                         self.run_program(path, "--max-steps=7"))

    def test_with_few_addresses(self) -> None:
        path = self.whitespace("push 100000000; dup; push 7; store; load; outi; push 0; "
                               "label a; dup; jmp a")
        for limit in ("2G", "1T"):
            program = self.build(path, f"--max-memory={limit}")
            result = self.execute("sh", "-c", 'ulimit -v 100000; "$0"', program)
            self.assertEqual((result.output, result.status), (b"7", 1))
            self.assertIn("out of memory", result.message)

    def test_output_that_cannot_be_written(self) -> None:
        program = self.build(self.eta("65 O"))
        self.assertEqual(self.execute("sh", "-c", '"$0" 1< p.eta', program),
                         harness.Result(b"", 1, "p.eta: error: cannot write the output\n"))

    def test_input_that_cannot_be_read(self) -> None:
        program = self.build(self.eta("65 O I O"))
        self.assertEqual(self.execute("sh", "-c", '"$0" < .', program),
                         harness.Result(b"A", 1, "p.eta: error: cannot read the input\n"))

    def test_large_programs(self) -> None:
        for count, attribute in ((2000, "#0 = { noinline }"), (5000, "optnone")):
            path = self.whitespace("push 0;" + "push 3; add;" * count + "outi; end")
            self.assertEqual(self.execute(self.build(path, "-O0")).output, b"%d" % (3 * count))
            self.assertIn(attribute, self.read("built.ll").decode())

    def test_executable(self) -> None:
        support.tool("clang")
        name = self.write('a "b" %s\\é.eta', assemble.eta("72 O 1 0 E"))
        self.assertEqual(self.messages("compile", name, "-o", "program"), "")
        self.assertEqual(self.execute(self.folder / "program"), self.run_program(name))
        self.assertEqual(self.files(), [name, "program"])

    def test_each_version_of_clang_reads_the_module(self) -> None:
        self.pinhole("compile", self.whitespace(f"push {2**64}; push 0; load; add; outi; end"),
                     "-o", "p.ll")
        compilers = [path for n in range(14, 30) if (path := shutil.which(f"clang-{n}"))]
        for compiler in compilers or [support.tool("clang")]:
            self.assertEqual(self.execute(compiler, "-w", "p.ll", "-o", "p").message, "")
            self.assertEqual(self.execute(self.folder / "p").output, str(2**64).encode())

    def test_without_a_working_clang(self) -> None:
        path, old = self.whitespace("end"), self.write("program", "old")
        nowhere = str(self.folder / "bin")
        failed = self.pinhole("compile", path, "-o", old, status=1, PATH=nowhere)
        self.assertIn(b"cannot run clang", failed.stderr)
        os.chmod(self.folder / self.write("bin/clang", "#!/bin/sh\nexit 3\n"), 0o755)
        failed = self.pinhole("compile", path, "-o", old, status=1, PATH=nowhere, TMPDIR=nowhere)
        self.assertIn(b"clang failed", failed.stderr)
        self.assertEqual((self.read(old), self.files("bin")), (b"old", ["clang"]))


if __name__ == "__main__":
    support.main()

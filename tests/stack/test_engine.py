"""Compiled code, where random programs seldom go. Python's integers are the judge."""

import ctypes
import itertools
import operator
import subprocess
import sys
import unittest
from collections.abc import Callable
from pathlib import Path

import harness
import support

COMPILING = (("--warm-up=0",), ("--warm-up=2",), ("--warm-up=2", "-fno-ranges"),
             ("--warm-up=2", "--engine=interpreter"))
WORDS = sorted({sign * (2 ** bits + step) for bits in (0, 2, 24, 30, 31, 32, 61)
                for step in (-1, 0, 1) for sign in (1, -1)} | {2 ** 62 - 1, -2 ** 62, 10, 1000003},
               key=abs)
NUMBERS = [*WORDS, 2 ** 62, -2 ** 62 - 1, 2 ** 63, -2 ** 63, 2 ** 64 + 5, -10 ** 40]
PRINT = "outi; push 32; outc"
COUNT_DOWN = "push 500; label a; dup; dup; store; push 1; sub; dup; jz done; jmp a; label done"


def truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATIONS: list[tuple[str, str, Callable[[int, int], int]]] = [
    ("add", "floor", operator.add), ("sub", "floor", operator.sub), ("mul", "floor", operator.mul),
    ("div", "floor", operator.floordiv), ("mod", "floor", operator.mod),
    ("div", "truncate", truncated), ("mod", "truncate", lambda a, b: a - b * truncated(a, b))]


def each_input(count: int, body: str) -> str:
    return (f"push {count}; label next; push 0; readi; {body}; "
            "push 1; sub; dup; jz last; jmp next; label last; end")


def lines(numbers: list[int]) -> bytes:
    return "".join(f"{number}\n" for number in numbers).encode()


class Arithmetic(harness.Case):
    def check(self, program: str, stdin: list[int], expected: list[int], *options: str) -> None:
        for engine in COMPILING:
            with self.subTest(engine=engine, options=options):
                result = self.run_program(*engine, *options, program, stdin=lines(stdin))
                self.assertEqual(result.message, "")
                self.assertEqual([int(word) for word in result.output.split()], expected)

    def test_variable_operands(self) -> None:
        pairs = sorted(((a, b) for a in NUMBERS for b in NUMBERS if b),
                       key=lambda pair: int(abs(pair[0]) + abs(pair[1])))
        for name, division, function in OPERATIONS:
            body = f"push 1; readi; push 0; load; push 1; load; {name}; {PRINT}"
            self.check(self.whitespace(each_input(len(pairs), body)),
                       [number for pair in pairs for number in pair],
                       [function(a, b) for a, b in pairs], f"--division={division}")

    def test_constant_operands(self) -> None:
        constants = [number for number in WORDS if number]
        for name, division, function in OPERATIONS:
            body = "; ".join(f"push 0; load; push {b}; {name}; {PRINT}" for b in constants)
            self.check(self.whitespace(each_input(len(NUMBERS), body)), NUMBERS,
                       [function(a, b) for a in NUMBERS for b in constants],
                       f"--division={division}")

    def test_products_that_are_reduced_at_once(self) -> None:
        product = "push 0; load; push 1; load; mul"
        pairs = list(itertools.product(NUMBERS[::3], NUMBERS[1::3]))
        remainders = [row for row in OPERATIONS if row[0] == "mod"]
        for m, (_, division, mod) in itertools.product((1000003, 2 ** 62 - 57, -9, 2 ** 64),
                                                       remainders):
            reduced = f"push {m}; mod; {PRINT}"
            # The last two need the whole product as well.
            uses = (reduced, f"push 7; add; {reduced}", f"push 7; swap; sub; {reduced}",
                    f"dup; {reduced}; {PRINT}", f"dup; push 7; add; {reduced}; {PRINT}")
            body = "push 1; readi;" + ";".join(f"{product}; {use}" for use in uses)
            self.check(self.whitespace(each_input(len(pairs), body)),
                       [number for pair in pairs for number in pair],
                       [number for p in (a * b for a, b in pairs) for number in
                        (mod(p, m), mod(p + 7, m), mod(7 - p, m), mod(p, m), p, mod(p + 7, m), p)],
                       f"--division={division}")

    def test_a_counter_overflows_where_it_stands(self) -> None:
        for start, step in ((2 ** 62 - 50, 1), (-2 ** 62 + 50, -1)):
            program = self.whitespace(f"push 1; push {start}; store; " + each_input(
                100, f"push 1; push 1; load; push 0; load; add; store; push 1; load; {PRINT}"))
            self.check(program, [step] * 100, [start + step * n for n in range(1, 101)])

    def test_an_array_grows_over_a_variable(self) -> None:
        program = self.whitespace(each_input(100, f"""
            push 0; load; push 7; store
            push 80; push 80; load; push 1; add; store; push 80; load; {PRINT}"""))
        self.check(program, list(range(1, 101)), [*range(1, 80), *range(8, 29)])

    def test_many_calls_of_a_small_subroutine(self) -> None:
        """Inlining them all would make the region too large."""
        steps = "push 3; mul; push 1; add; push 1009; mod; " * 12
        program = self.whitespace(each_input(3, f"push 0; load; {'call f; ' * 1500} {PRINT}")
                                  + f"; label f; {steps} ret")
        expected = [5, -7, 900]
        for _ in range(12 * 1500):
            expected = [(3 * number + 1) % 1009 for number in expected]
        self.check(program, [5, -7, 900], expected)

    def test_a_return_with_more_places_than_are_noted(self) -> None:
        calls = "; ".join(f"push {n}; call f; sub" for n in range(1500))
        program = self.whitespace(each_input(6, f"push 0; load; {calls}; {PRINT}")
                                  + "; label f; dup; jn deep; ret; label deep; call f; ret")
        self.check(program, list(range(6)), [n - sum(range(1500)) for n in range(6)], "-fno-inline")

    def test_cells_keep_their_values_when_they_become_near(self) -> None:
        addresses = [*range(50_000_000, 50_000_300), *range(-5_000_300, -5_000_000)]
        program = self.whitespace(each_input(2 * len(addresses), f"""
            push 0; load; load; {PRINT}; push 0; load; dup; push {2 ** 70}; add; store"""))
        self.check(program, addresses * 2,
                   [0] * len(addresses) + [address + 2 ** 70 for address in addresses])


@unittest.skipUnless(sys.platform == "linux", "this looks at the pages of the JIT through /proc")
class Pages(harness.Case):
    def setUp(self) -> None:
        super().setUp()
        if "only for x86-64" in self.run_program("--engine=jit", self.whitespace("end")).message:
            self.skipTest("this processor has no JIT")

    def anonymous_pages(self, text: str, *options: str) -> set[str]:
        """The permissions of those that the program has when it waits for input."""
        program = self.whitespace(f"{text}; outi; push 0; readc; end")
        with subprocess.Popen([support.PINHOLE, "run", *options, program], cwd=self.folder,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            assert process.stdout
            self.assertEqual(process.stdout.read(1), b"0")
            maps = Path(f"/proc/{process.pid}/maps").read_text()
            process.communicate(b"x")
        self.assertEqual(process.returncode, 0)
        return {fields[1] for fields in map(str.split, maps.splitlines()) if len(fields) == 5}

    def test_are_never_writable_and_executable(self) -> None:
        pages = self.anonymous_pages(COUNT_DOWN, "--warm-up=2")
        self.assertIn("r-xp", pages)
        self.assertNotIn("rwxp", pages)

    def test_the_interpreter_needs_none(self) -> None:
        self.assertNotIn("r-xp", self.anonymous_pages(COUNT_DOWN, "--warm-up=2",
                                                      "--engine=interpreter"))

    def test_code_that_runs_once_is_not_compiled(self) -> None:
        text = "; ".join(f"label l{n}; push {n}; dup; store" for n in range(30_000))
        self.assertNotIn("r-xp", self.anonymous_pages(f"{text}; push 0"))

    def test_a_refusal_falls_back_to_the_interpreter(self) -> None:
        def refuse_new_executable_pages() -> None:
            set_mdwe, refuse_exec_gain = 65, 1
            if ctypes.CDLL(None).prctl(set_mdwe, refuse_exec_gain, 0, 0, 0):
                raise OSError

        program = self.whitespace(f"{COUNT_DOWN}; outi; end")
        try:
            result = subprocess.run([support.PINHOLE, "run", "--warm-up=2", program],
                                    cwd=self.folder, capture_output=True,
                                    preexec_fn=refuse_new_executable_pages)
        except subprocess.SubprocessError:
            self.skipTest("this kernel cannot refuse executable pages")
        self.assertEqual((result.returncode, result.stdout), (0, b"0"))
        self.assertEqual(result.stderr.count(b"warning: the system refuses executable memory"), 1)


if __name__ == "__main__":
    support.main()

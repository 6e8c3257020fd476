"""Named slots, and the numbers that they are given. -O0 packs them and does nothing else."""

import re

from generator import generate
from harness import Case, pinhole, program
from support import main


def stores(names: list[str]) -> str:
    return "".join(f"pushint {n + 1}; store {name}\n" for n, name in enumerate(names))


def loads(names: list[str]) -> str:
    return "".join(f"load {name}; +\n" for name in names)


def all_live(names: list[str]) -> str:
    """Leaves the sum of 1, 2, 3... on the stack."""
    return f"{stores(names)}pushint 0\n{loads(names)}"


def named(count: int, stem: str = "v") -> list[str]:
    return [f"@{stem}{n}" for n in range(count)]


class Slots(Case):
    def packed(self, code: str, *options: str) -> set[int]:
        """Checks that the behaviour stays, and returns the numbers used."""
        source = program(code)
        text = self.optimized(source, "-O0", *options)
        self.assertNotIn("@", text)
        before, after = (self.evaluate(each, {"budget": 320000}) for each in (source, text))
        self.assertTrue(before["approved"])
        self.assertEqual((after["approved"], after["logs"]), (True, before["logs"]))
        return {int(number) for number in re.findall(r"^(?:load|store) (\d+)", text, re.MULTILINE)}

    def test_any_number_may_take_turns(self) -> None:
        code = "".join(f"pushint {n}; store @v{n}; load @v{n}; +\n" for n in range(3000))
        self.assertEqual(self.packed(f"pushint 0\n{code}itob; log; pushint 1"), {0})

    def test_256_may_be_live(self) -> None:
        self.assertEqual(len(self.packed(all_live(named(256)) + "itob; log; pushint 1")), 256)
        message = self.on("opt", program(all_live(named(257))), "-O0", status=1).stderr
        self.assertIn(b"in.teal:258:14: error: no slot is free", message)

    def test_values_that_start_as_0_count_as_live(self) -> None:
        """Without that limit, packing them would take quadratic time."""
        self.on("compile", program(f"pushint 0\n{loads(named(256))}"))
        self.on("compile", program(f"pushint 0\n{loads(named(257))}"), status=1)

    def test_they_go_around_kept_slots(self) -> None:
        code = all_live(["0", "2", *named(2)]) + "itob; log; pushint 1"
        self.assertEqual(self.packed(code), {0, 1, 2, 3})
        self.assertEqual(self.packed(code, "--keep-slots=1,3"), {0, 2, 4, 5})

    def test_a_kept_slot_stays_0_when_its_loads_are_gone(self) -> None:
        source = program("load 0; pop; txn Fee; store @a; load @a; itob; log; int 1")
        text = self.optimized(source, "--keep-slots=all", "-O0", "-fdead-code")
        self.assertEqual(re.findall(r"^(?:load|store) (\d+)", text, re.MULTILINE), ["1", "1"])

    def test_slots_that_are_not_kept_make_room(self) -> None:
        code = all_live([str(n) for n in range(200)]) + all_live(named(200)) + "+; itob; log; int 1"
        self.packed(code, "--keep-slots=none")
        self.on("opt", program(code), "-O0", status=1)

    def test_one_name_may_move(self) -> None:
        """Each two of the three sets are live together, but never all three."""
        a, b, c = (named(100, stem) for stem in "abc")
        self.packed(all_live(a + b) + all_live(b + c) + all_live(c + a) + "+; +; itob; log; int 1")

    def test_code_that_runs_out_of_order(self) -> None:
        """Each set is live with the next. Taken as they are written, a and d leave b no room."""
        a, b, c, d = (named(128, stem) for stem in "abcd")
        code = (f"pushint 0\n{stores(a)}b middle\n"
                f"end: {stores(d)}{loads(c + d)}itob; log; int 1; return\n"
                f"middle: {stores(b)}{loads(a)}{stores(c)}{loads(b)}b end")
        self.assertEqual(len(self.packed(code)), 256)

    def test_a_ring_may_need_more_numbers_than_are_live(self) -> None:
        code = ("top: int 1; store @b; load @a; store @c; load @b; store @a; load @c; pop;"
                "txn Amount; bnz top; int 1")
        self.assertEqual(self.packed(code, "--keep-slots=0-252"), {253, 254, 255})
        finished = self.on("opt", program(code), "-O0", "--keep-slots=0-253", status=1)
        self.assertIn(b"no slot is free", finished.stderr)

    def test_a_slot_starts_at_0(self) -> None:
        code = "int 5; store @a; load @a; load @b; +; itob; log; int 1"
        self.assertEqual(self.packed(code), {0, 1})

    def test_calls(self) -> None:
        calls = "".join(f"pushint {n}; store @v{n}; callsub f; load @v{n}; +; load @r; +\n"
                        for n in range(400))
        routine = "f: pushint 3; store @t; load @t; store @r; retsub"
        numbers = self.packed(f"pushint 0\n{calls}itob; log; int 1; return\n{routine}")
        self.assertLessEqual(len(numbers), 3)

    def test_indirect_access(self) -> None:
        code = ("int 255; int 9; stores; int 4; store @a;"
                "int 255; loads; load @a; +; itob; log; int 1")
        self.assertEqual(self.packed(code), {254})
        self.assertIn(b"'stores' must not reach", self.on("opt", program(code), "-O0").stderr)

    def test_generated_programs(self) -> None:
        for seed in range(25):
            source = generate(seed, names_slots=True)
            self.compare(source, self.optimized(source, "-O0"), "--scenarios=150")

    def test_generated_programs_with_few_numbers(self) -> None:
        """Each gets the least room that it packs into, and one number fewer is a clear error."""
        for seed in range(100, 115):
            source = generate(seed, names_slots=True)
            self.write("in.teal", source)
            for room in range(1, 20):
                finished = pinhole("opt", "-O0", f"--keep-slots=0-{255 - room}", "in.teal",
                                   folder=self.folder)
                if finished.returncode == 0:
                    break
                self.assertIn(b"no slot is free", finished.stderr)
            self.compare(source, finished.stdout.decode(), "--scenarios=150")


if __name__ == "__main__":
    main()

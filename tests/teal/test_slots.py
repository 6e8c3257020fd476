"""Named slots, and the numbers that they are given. -O0 packs them and does nothing else."""

import re

from generator import generate
from harness import Case, program
from support import main


def all_live(names: list[str]) -> str:
    """Leaves the sum of 1, 2, 3... on the stack."""
    stores = [f"pushint {n + 1}; store {name}" for n, name in enumerate(names)]
    return "\n".join([*stores, "pushint 0", *(f"load {name}; +" for name in names), ""])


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

    def test_they_go_around_kept_slots(self) -> None:
        code = all_live(["0", "2", *named(2)]) + "itob; log; pushint 1"
        self.assertEqual(self.packed(code), {0, 1, 2, 3})
        self.assertEqual(self.packed(code, "--keep-slots=1,3"), {0, 2, 4, 5})

    def test_slots_that_are_not_kept_make_room(self) -> None:
        code = all_live([str(n) for n in range(200)]) + all_live(named(200)) + "+; itob; log; int 1"
        self.packed(code, "--keep-slots=none")
        self.on("opt", program(code), "-O0", status=1)

    def test_one_name_may_move(self) -> None:
        """Each two of the three sets are live together, but never all three."""
        a, b, c = (named(100, stem) for stem in "abc")
        self.packed(all_live(a + b) + all_live(b + c) + all_live(c + a) + "+; +; itob; log; int 1")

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


if __name__ == "__main__":
    main()

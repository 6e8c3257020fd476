"""The example of a sixth target, built beside SPIR-V alone, and judged by Python's arithmetic."""

import operator
import random
from collections.abc import Callable

from commands import run
from support import ROOT, Case, main

BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_,
    "|": operator.or_, "^": operator.xor}
UNARY: dict[str, Callable[[int], int]] = {"~": operator.invert, "_": operator.neg}
EXAMPLE = ROOT / "examples/rpn"


def evaluate(formula: str, letters: dict[str, int]) -> int:
    stack: list[int] = []
    for word in formula.split():
        if word in BINARY:
            stack[-2:] = [BINARY[word](*stack[-2:])]
        elif word in UNARY:
            stack.append(UNARY[word](stack.pop()))
        else:
            stack.append(letters[word] if word in letters else int(word))
    (value,) = stack
    return value % 2**32


def formula(chance: random.Random, depth: int) -> str:
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(["a", "b", "a", "b", "0", "1", "2", "255", "4294967295"])
    word = chance.choice([*BINARY, *UNARY])
    return " ".join([formula(chance, depth - 1) for _ in range(1 + (word in BINARY))] + [word])


class NewTarget(Case):
    def test_it(self) -> None:
        self.assertLess(sum(len(path.read_text().splitlines()) for path in EXAMPLE.iterdir()), 300)
        build = self.folder / "build"
        run("cmake", "-S", ROOT, "-B", build, "-DPINHOLE_TARGETS=spirv", "-DPINHOLE_WERROR=ON",
            f"-DPINHOLE_ADDED_TARGETS={EXAMPLE}", "-DCMAKE_BUILD_TYPE=None")
        self.assertNotIn("warning", run("cmake", "--build", build, "--parallel", "2"))
        pinhole = build / "pinhole"
        self.assertIn("targets: spirv (.spv) rpn (.rpn)\n", run(pinhole, "--help"))
        self.assertNotIn("nettle", run("readelf", "--dynamic", build / "libpinhole.so"))
        self.assertEqual(run(pinhole, "opt", EXAMPLE / "formulas.rpn", "-o", "-"),
                         "x 7 +\na\np q ^\n")
        with self.assertRaisesRegex(AssertionError, "end with CR alone"):
            run(pinhole, "check", self.folder / self.write("old.rpn", "x 1 +\ry 2 +\r"))
        self.assertIn("  targets: rpn\n", run(pinhole, "rules", "disguised-add"))

        run(pinhole, "prove", "--record", self.folder / "proofs.txt", EXAMPLE / "disguises.rules",
            XDG_CACHE_HOME=str(self.folder))
        self.assertEqual(self.read("proofs.txt"), (EXAMPLE / "proofs.txt").read_bytes())

        chance = random.Random(6)
        before = [formula(chance, 4) for _ in range(2000)]
        self.write("random.rpn", "\n".join(before))
        after = run(pinhole, "opt", self.folder / "random.rpn", "-o", "-").splitlines()
        self.assertLess(len(" ".join(after).split()), 0.7 * len(" ".join(before).split()))
        for old, new in zip(before, after, strict=True):
            letters = {letter: chance.getrandbits(32) for letter in "ab"}
            self.assertEqual(evaluate(old, letters), evaluate(new, letters), (old, new))


if __name__ == "__main__":
    main()

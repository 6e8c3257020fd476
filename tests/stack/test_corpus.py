"""The public programs give their expected output in every engine, and once written back.

With $PINHOLE_EFFORT above 1, so do the benchmarks, and every program goes through LLVM."""

from pathlib import Path

import harness
import support

# Where pinhole differs from wspace by choice: see docs/stack.md.
FAILS_AT_ONCE = ("div0-unused", "copy-far-unused", "num-empty-unused", "readi-bad-unused")
DIFFERENCES = {"heap-beyond": (b"0", 0)} | {name: (b"", 1) for name in FAILS_AT_ONCE}


def programs() -> list[Path]:
    found = [path for path in sorted(harness.shared().glob("*/*"))
             if path.suffix in (".ws", ".stn", ".eta")]
    return [path for path in found if harness.EFFORT > 1 or not path.name.startswith("bench-")]


def expectation(path: Path) -> tuple[bytes, int]:
    output = path.with_suffix(".out").read_bytes()
    if path.parent.name != "edge":
        return output, 0
    fails = f"\n{path.stem} | error |" in (path.parent / "INDEX.txt").read_text()
    return DIFFERENCES.get(path.stem, (output, int(fails)))


def input_of(path: Path) -> bytes:
    given = path.with_suffix(".in")
    return given.read_bytes() if given.exists() else b""


class Corpus(harness.Case):
    def check(self, path: Path, result: harness.Result, what: object = "") -> None:
        self.assertEqual((result.output, result.status), expectation(path),
                         (path, what, result.message))
        if result.status:
            self.assertRegex(result.message, r"^[^:]+:\d+:\d+: error: ")

    def test_engines(self) -> None:
        for path in programs():
            for engine in harness.ENGINES:
                self.check(path, self.run_program(str(path), *engine, stdin=input_of(path)), engine)

    def test_written_back(self) -> None:
        for path in programs():
            written = self.write(path.name, self.optimized(str(path)))
            self.assertLessEqual(len(self.read(written)), path.stat().st_size, path)
            self.check(path, self.run_program(written, "-O0", stdin=input_of(path)))

    def test_llvm(self) -> None:
        for path in programs()[::1 if harness.EFFORT > 1 else 5]:
            self.check(path, self.execute(self.build(str(path)), stdin=input_of(path)))


if __name__ == "__main__":
    support.main()

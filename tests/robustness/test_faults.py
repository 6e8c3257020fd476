"""Inputs of each kind that a fuzzer has found a fault with.

A comment `error: TEXT` says that the file is refused with this message. Any other must be optimized
to something that reads back. A comment `flags: F...` gives more flags."""

import re
import subprocess
from pathlib import Path

from support import Case, main, tool

FAULTS = Path(__file__).resolve().parent / "faults"


def header(path: Path, name: str) -> str:
    found = re.search(rf"^(?:;|//|#) {name}: (.*)$", path.read_text(errors="replace"), re.M)
    return found[1] if found else ""


class Faults(Case):
    def built(self, path: Path) -> str:
        if path.suffix != ".spvasm":
            return self.write(path.name, path.read_bytes())
        subprocess.run([tool("spirv-as"), "--target-env", "spv1.4", path, "-o", "in.spv"],
                       cwd=self.folder, check=True)
        return "in.spv"

    def check(self, path: Path) -> None:
        name, flags = self.built(path), header(path, "flags").split()
        output = f"out{Path(name).suffix}"
        if error := header(path, "error"):
            self.assertIn(error, self.messages("opt", *flags, name, "-o", output, status=1))
            return
        for level in ("-O", "-Os"):
            self.pinhole("opt", level, *flags, name, "-o", output)
            self.pinhole("check", output)

    def test_each(self) -> None:
        paths = sorted(FAULTS.iterdir())
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.check(path)


if __name__ == "__main__":
    main()

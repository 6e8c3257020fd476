"""Checks the optimizer's output for each program in cases/, with FileCheck.

A case is a paragraph: what it shows, some of the lines below, and the program. The output is put on
one line, with `;` between instructions, and must also behave like the input.

  // CHECK: ...    the whole output, in FileCheck's syntax; or // UNCHANGED
  // FLAGS: ...    added to -O --keep-slots=none -fno-pool-constants
  // VERSION: N    instead of 10
  // NEEDS: NAME   the output must differ under -fno-NAME
  // UNCOMPARED    `pinhole compare` cannot judge it
"""

import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import finish, output_of, pinhole, program
from support import SKIPPED

FLAGS = ["-O", "--keep-slots=none", "-fno-pool-constants"]
DIRECTIVE = re.compile(r"// ([A-Z]{4,})(?:: (.*))?")


@dataclass
class Case:
    title: str
    directives: dict[str, str]
    code: str

    @staticmethod
    def parse(paragraph: str) -> "Case":
        title, *lines = paragraph.splitlines()
        directives: dict[str, str] = {}
        for found in filter(None, map(DIRECTIVE.fullmatch, lines)):
            directives[found[1]] = f"{directives.get(found[1], '')} {found[2] or ''}".strip()
        return Case(title.removeprefix("// "), directives,
                    "\n".join(line for line in lines if not DIRECTIVE.fullmatch(line)))

    def source(self) -> str:
        return program(self.code, int(self.directives.get("VERSION", 10)))

    def flags(self) -> list[str]:
        return FLAGS + self.directives.get("FLAGS", "").split()

    def optimized(self, *flags: str) -> str:
        return output_of("opt", "--target=teal", *self.flags(), *flags, "-", "-o", "-",
                         stdin=self.source()).decode()


def on_one_line(text: str) -> str:
    lines = [" ".join(line.split()) for line in text.splitlines()]
    kept = [line for line in lines if line and not line.startswith(("#", "// pinhole:"))]
    return "; ".join(kept).replace(":; ", ": ") + "\n"


def fault_of(case: Case, file_check: str, folder: Path) -> str | None:
    output = case.optimized()
    expected = case.directives.get("CHECK") or on_one_line(case.code)
    (folder / "checks").write_text(f"CHECK: {expected}\n")
    checked = subprocess.run([file_check, "--match-full-lines", folder / "checks"],
                             input=on_one_line(output), capture_output=True, text=True)
    if checked.returncode != 0:
        return f"expected {expected.strip()}\n  but got {on_one_line(output)}"
    needed = case.directives.get("NEEDS")
    if needed and case.optimized(f"-fno-{needed}") == output:
        return f"-fno-{needed} changes nothing"
    if "UNCOMPARED" in case.directives:
        return None
    (folder / "before.teal").write_text(case.source())
    (folder / "after.teal").write_text(output)
    kept = [flag for flag in case.flags() if flag.startswith("--keep-slots")][-1]
    compared = pinhole("compare", "--scenarios=200", kept, folder / "before.teal",
                       folder / "after.teal", *["--check-cost"] * ("-Os" not in case.flags()))
    return (compared.stdout + compared.stderr).decode() if compared.returncode != 0 else None


def main() -> None:
    file_check = shutil.which("FileCheck") or shutil.which("FileCheck-14")
    if not file_check:
        print("skipped: FileCheck is missing")
        sys.exit(SKIPPED)
    cases = [(path, Case.parse(paragraph))
             for path in sorted(Path(__file__).with_name("cases").glob("*.cases"))
             for paragraph in path.read_text().split("\n\n")]
    with tempfile.TemporaryDirectory() as folder:
        faults = [f"{path.name}: {case.title}\n  {fault}" for path, case in cases
                  if (fault := fault_of(case, file_check, Path(folder)))]
    finish(faults if cases else ["there are no cases"], f"{len(cases)} cases")


if __name__ == "__main__":
    main()

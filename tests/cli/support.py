"""Runs the program that $PINHOLE names, in a folder of each test's own."""

import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parents[2]
PINHOLE = Path(os.environ.get("PINHOLE", ROOT / "build" / "pinhole")).resolve()
SHARED_ROOT = Path(os.environ.get("PINHOLE_SHARED_DIR", ROOT.parent / "shared"))
EXAMPLES = sorted(path.name for path in (ROOT / "examples").iterdir()
                  if path.suffix in (".comp", ".frag", ".vert"))

SKIPPED = 77

# Only there so that a hang ends the test.
HANG_SECONDS = 120

# Without this a sanitizer's report would look like bad input.
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"

Finished = subprocess.CompletedProcess[bytes]


def tool(name: str, *other_names: str) -> str:
    for candidate in (name, *other_names):
        if path := shutil.which(candidate):
            return path
    raise unittest.SkipTest(f"{name} is not on PATH")


def require_folder(folder: Path) -> None:
    """For a script that can do nothing without it."""
    if not folder.is_dir():
        print(f"skipped: there is no {folder}")
        sys.exit(SKIPPED)


def compute_shader(body: str, declarations: str = "") -> str:
    return f"""#version 450
        layout(binding = 0) buffer Data {{ uint u[16]; float f[16]; }};
        {declarations}
        void main() {{ {body} }}"""


# One chance each for a rule of int-arithmetic, a rule of bitwise, and the inliner.
SMALL = compute_shader("u[0] = u[1] + 0u; u[2] = ~~u[3]; store();", "void store() { u[4] = 9u; }")


@functools.cache
def compiled(source: str, stage: str, *flags: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"shader.{stage}")
        path.write_text(source)
        subprocess.run([tool("glslangValidator"), "--quiet", "--target-env", "vulkan1.1", *flags,
                        path.name, "-o", "out.spv"], cwd=folder, check=True)
        return Path(folder, "out.spv").read_bytes()


class FolderCase(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, contents: str | bytes) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def files(self, folder: str = ".") -> list[str]:
        return sorted(os.listdir(self.folder / folder))


class Case(FolderCase):
    def shader(self, source: str = SMALL, name: str = "in.spv", stage: str = "comp") -> str:
        return self.write(name, compiled(source, stage))

    def example(self, name: str, *flags: str) -> str:
        source = ROOT / "examples" / name
        return self.write(f"{name}.spv", compiled(source.read_text(), source.suffix[1:], *flags))

    def pinhole(self, *arguments: str, status: int = 0, stdin: bytes = b"",
                **environment: str) -> Finished:
        finished = subprocess.run([PINHOLE, *arguments], cwd=self.folder, input=stdin,
                                  env=os.environ | environment, capture_output=True,
                                  timeout=HANG_SECONDS)
        self.assertEqual(finished.returncode, status, (arguments, finished.stderr))
        return finished

    def messages(self, *arguments: str, status: int = 0) -> str:
        return self.pinhole(*arguments, status=status).stderr.decode()

    def printed(self, *arguments: str) -> str:
        return self.pinhole(*arguments).stdout.decode()

    def json(self, *arguments: str, status: int = 0) -> Any:
        return json.loads(self.pinhole(*arguments, "--json", status=status).stdout)

    def optimized(self, *arguments: str) -> bytes:
        return self.pinhole("opt", *arguments, "-o", "-").stdout

    def report(self, *arguments: str) -> Any:
        """The JSON report of optimizing one file into out.spv."""
        (report,) = self.json("opt", *arguments, "-o", "out.spv")
        return report

    def disassembled(self, module: bytes) -> str:
        return subprocess.run([tool("spirv-dis"), "--no-color", "-"], input=module, check=True,
                              stdout=subprocess.PIPE).stdout.decode()

    def assert_valid(self, module: bytes, what: object = "") -> None:
        finished = subprocess.run([tool("spirv-val"), "--target-env", "vulkan1.1", "-"],
                                  input=module, capture_output=True)
        self.assertEqual(finished.returncode, 0, (what, finished.stderr))


def main() -> NoReturn:
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or not result.testsRun:
        sys.exit(1)
    sys.exit(SKIPPED if len(result.skipped) >= result.testsRun else 0)

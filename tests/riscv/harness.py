"""Builds RISC-V programs with and without the program that $PINHOLE names, and runs them."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PINHOLE = Path(os.environ.get("PINHOLE", ROOT / "build" / "pinhole")).resolve()
SKIPPED = 77
# Only there so that a hang ends the test.
HANG_SECONDS = 300

# Without this a sanitizer's report would look like bad input.
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"

Words = Sequence[str | Path]
Finished = subprocess.CompletedProcess[str]

MARCH = "-march=rv64gc_zba_zbb"
GCC = ["riscv64-linux-gnu-gcc"]
GXX = ["riscv64-linux-gnu-g++"]
# binutils 2.40 cannot link the DWARF 5 that clang 19 writes.
CLANG = ["clang-19", "--target=riscv64-linux-gnu", "-fdebug-default-version=4"]
CLANGXX = ["clang++-19", *CLANG[1:]]
QEMU = ["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"]


def require(*commands: Words) -> None:
    for command in commands:
        if not shutil.which(command[0]):
            raise unittest.SkipTest(f"{command[0]} is not on PATH")


def run(command: Words, status: int | None = 0, folder: Path | None = None) -> Finished:
    finished = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, errors="replace", timeout=HANG_SECONDS)
    if status is not None and finished.returncode != status:
        raise AssertionError(f"{' '.join(map(str, command))} exited with {finished.returncode}:\n"
                             f"{finished.stderr[-2000:]}")
    return finished


def compile_to_assembly(compiler: Words, source: Path, output: Path) -> Path:
    run([*compiler, "-w", "-S", source, "-o", output])
    return output


def optimize(assembly: Path, *flags: str) -> tuple[Path, str]:
    """Gives the output, and the messages."""
    output = assembly.with_suffix(".opt.s")
    return output, run([PINHOLE, "opt", *flags, assembly, "-o", output]).stderr


def output_of(compiler: Words, assembly: Path, *others: str | Path) -> str:
    """Assembles, links and runs a program."""
    program = assembly.with_suffix(".out")
    run([*compiler, "-w", assembly, *others, "-o", program])
    return run([*QEMU, program]).stdout


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def pinhole(self, *arguments: str | Path, status: int = 0) -> Finished:
        return run([PINHOLE, *arguments], status, self.folder)


def main() -> NoReturn:
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or not result.testsRun:
        sys.exit(1)
    sys.exit(SKIPPED if len(result.skipped) >= result.testsRun else 0)

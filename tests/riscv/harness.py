"""Builds RISC-V programs with and without the program that $PINHOLE names, and runs them."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from support import PINHOLE, FolderCase, tool

HERE = Path(__file__).resolve().parent
# Only there so that a hang ends the test.
HANG_SECONDS = 300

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
        tool(str(command[0]))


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


class Case(FolderCase):
    def file(self, name: str, contents: str | bytes) -> Path:
        return self.folder / self.write(name, contents)

    def pinhole(self, *arguments: str | Path, status: int = 0) -> Finished:
        return run([PINHOLE, *arguments], status, self.folder)

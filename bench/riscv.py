#!/usr/bin/env python3
"""Counts the instructions that RISC-V kernels and CoreMark execute under qemu.

Each kernel is built with signed and with unsigned indices, and the unsigned one is optimized.
Exits with 2 if a program fails or a checksum changes.
"""

import argparse
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import DEFAULT_PINHOLE, ROOT, ProgramError, find_program, run_program
from table import print_table

COMPILERS = {"gcc": ["riscv64-linux-gnu-gcc"],
             "clang": ["clang-19", "--target=riscv64-linux-gnu", "-fno-addrsig"]}
COREMARK_ARGUMENTS = ["0", "0", "0x66", "100"]


@dataclass(frozen=True)
class Run:
    instructions: int
    output: str


class Bench:
    def __init__(self, options: argparse.Namespace, compiler: str, scratch: Path) -> None:
        self._compile = [*COMPILERS[compiler], *shlex.split(options.cflags)]
        self._optimize = [find_program(options.pinhole), "opt", *shlex.split(options.flags)]
        self._counter = options.shared / "riscv/count-instructions"
        self._scratch = scratch / compiler
        self._scratch.mkdir(exist_ok=True)

    def compile(self, source: Path, variant: str, flags: Sequence[str]) -> Path:
        assembly = self._scratch / f"{source.stem}.{variant}.s"
        run_program([*self._compile, *flags, "-S", source, "-o", assembly])
        return assembly

    def optimize(self, assembly: Path) -> Path:
        optimized = assembly.with_suffix(".opt.s")
        run_program([*self._optimize, assembly, "-o", optimized])
        return optimized

    def run(self, assemblies: Sequence[Path], counted: str, arguments: Sequence[str] = ()) -> Run:
        """Counts in the functions whose names match `counted`."""
        program = assemblies[0].with_suffix("")
        run_program([*COMPILERS["gcc"], "-static", *assemblies, "-o", program])
        result = subprocess.run([self._counter, "-f", program, *arguments], capture_output=True,
                                text=True)
        if result.returncode != 0:
            raise ProgramError(f"{program.name} exited with {result.returncode}")
        rows = (line.split() for line in result.stdout.splitlines())
        return Run(sum(int(count) for count, name in rows if re.fullmatch(counted, name)),
                   result.stderr)


def measure_kernel(bench: Bench, source: Path) -> tuple[int, int, int]:
    signed, unsigned = (bench.compile(source, index, [f"-DINDEX={index}"])
                        for index in ("int", "unsigned"))
    runs = [bench.run([each], r"kernel(\..*)?")
            for each in (signed, unsigned, bench.optimize(unsigned))]
    if runs[1].output != runs[2].output:
        raise ProgramError(f"the checksum of {source.name} has changed")
    return runs[0].instructions, runs[1].instructions, runs[2].instructions


def report_kernels(bench: Bench, title: str, folder: Path) -> None:
    rows, before, after = [], [], []
    for source in sorted(folder.glob("*.c")):
        signed, unsigned, optimized = measure_kernel(bench, source)
        rows.append([source.stem, str(signed), str(unsigned), str(optimized),
                     f"{optimized / signed:.3f}", f"{optimized / unsigned:.3f}"])
        if not source.stem.startswith("wrap_"):
            before.append(unsigned / signed)
            after.append(optimized / signed)
    if after:
        means = [f"{statistics.geometric_mean(ratios):.3f}" for ratios in (before, after)]
        rows.append(["geometric mean, but for wrap_*", "", means[0], "", means[1], ""])
    print_table(title, ["kernel", "signed", "unsigned", "optimized", "/ signed", "/ unsigned"],
                rows)


def report_coremark(bench: Bench, title: str, folder: Path) -> None:
    flags = [f"-I{folder}", f"-I{folder / 'posix'}", '-DFLAGS_STR=""', "-DPERFORMANCE_RUN=1"]
    sources = [*sorted(folder.glob("core_*.c")), folder / "posix/core_portme.c"]
    plain = [bench.compile(source, "plain", flags) for source in sources]
    before, after = (bench.run(each, r"\(total\)", COREMARK_ARGUMENTS)
                     for each in (plain, [bench.optimize(assembly) for assembly in plain]))
    # So short a run is always called an error for its length, so only the CRCs are judged.
    crcs = [re.findall(r".*crc.*", run.output) for run in (before, after)]
    if not crcs[0] or crcs[0] != crcs[1] or "should be" in after.output:
        raise ProgramError("CoreMark's results are not valid")
    print_table(title, ["before", "after", "ratio"],
                [[str(before.instructions), str(after.instructions),
                  f"{after.instructions / before.instructions:.4f}"]], text_columns=0)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pinhole", default=DEFAULT_PINHOLE)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared",
                        help="the folder that has riscv/count-instructions and riscv/kernels")
    parser.add_argument("--kernels", type=Path, nargs="*",
                        help="folders of kernels (default: the shared ones and the tests')")
    parser.add_argument("--coremark", type=Path, help="a copy of CoreMark's sources")
    parser.add_argument("--compilers", nargs="+", choices=COMPILERS, default=list(COMPILERS))
    parser.add_argument("--cflags", default="-O2 -march=rv64gc_zba_zbb")
    parser.add_argument("--flags", default="", help="for 'pinhole opt'")
    parser.add_argument("--keep", type=Path, help="a folder to leave the assembly in")
    options = parser.parse_args()
    if options.kernels is None:
        options.kernels = [options.shared / "riscv/kernels", ROOT / "tests/riscv/kernels"]
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for compiler in options.compilers:
                bench = Bench(options, compiler, options.keep or Path(scratch))
                for folder in options.kernels:
                    report_kernels(bench, f"{compiler}: {folder}", folder)
                if options.coremark:
                    report_coremark(bench, f"{compiler}: CoreMark", options.coremark)
        except ProgramError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())

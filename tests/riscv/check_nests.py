#!/usr/bin/env python3
"""Runs generated loop nests before and after optimizing, from both compilers at several levels."""

import argparse
import collections
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nests
from harness import CLANG, GCC, HERE, MARCH, QEMU, compile_to_assembly, optimize, output_of, run
from support import SKIPPED

BUILDS = [[*GCC, MARCH, "-O2"], [*CLANG, MARCH, "-O2"], [*GCC, MARCH, "-O1", "-g"],
          [*CLANG, MARCH, "-Os", "-g"], [*GCC, MARCH, "-Os", "-fPIC"],
          [*GCC, "-march=rv64gc", "-O3"], [*CLANG, "-march=rv64gc", "-O1"],
          [*GCC, "-march=rv64gc_zba_zbb_zbs", "-O2", "-funroll-loops"],
          [*CLANG, "-march=rv64gc_zba_zbb_zbs", "-O3"], [*GCC, MARCH, "-O3"], [*GCC, MARCH, "-Og"]]
STRATEGIES = ["prove-no-wrap", "guard-nests", "guard-loops", "split-loops"]
NESTS_IN_A_FILE = 40


def check(seed: int, folder: Path, used: collections.Counter[str]) -> None:
    compiler = [*BUILDS[seed % len(BUILDS)], "-fno-strict-aliasing"]
    source, table = nests.generate(seed, NESTS_IN_A_FILE)
    (folder / "nests.c").write_text(source)
    (folder / "driver.c").write_text(f'#include "nest_driver.c"\n{table}\n'
                                     "const size_t row_count = sizeof rows / sizeof *rows;\n")
    driver = folder / "driver.o"
    run([*GCC, "-w", f"-I{HERE}/programs", "-c", folder / "driver.c", "-o", driver])
    assembly = compile_to_assembly(compiler, folder / "nests.c", folder / "nests.s")
    expected = output_of(compiler, assembly, driver).splitlines()
    for flags in (["-O"], ["-Os"], ["-fno-guard-nests"]):
        optimized, messages = optimize(assembly, "-fopt-info", *flags)
        used.update(re.findall("|".join(STRATEGIES), messages))
        found = output_of(compiler, optimized, driver).splitlines()
        for wanted, line in zip(expected, found, strict=True):
            if wanted != line:
                raise AssertionError(f"{wanted.split()[0]} differs: {compiler}, {flags}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="that of the first file")
    parser.add_argument("--count", type=int, default=len(BUILDS),
                        help=f"files of {NESTS_IN_A_FILE} nests")
    parser.add_argument("--keep", type=Path, help="a folder to work in")
    options = parser.parse_args()
    if not all(shutil.which(command[0]) for command in (GCC, CLANG, QEMU)):
        print("skipped: this needs gcc and clang for RISC-V, and qemu")
        return SKIPPED
    used: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(options.seed, options.seed + options.count):
            try:
                check(seed, options.keep or Path(scratch), used)
            except AssertionError as error:
                print(f"seed {seed}: {error}")
                return 1
    print(f"{options.count * NESTS_IN_A_FILE} nests; rewrites: {dict(used)}")
    return 0 if options.count < len(BUILDS) or all(used[name] for name in STRATEGIES) else 1


if __name__ == "__main__":
    sys.exit(main())

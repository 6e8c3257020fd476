#!/usr/bin/env python3
"""Runs csmith's programs before and after optimizing, from both compilers at several levels.

A program that does not end within a second of CPU time is passed over, and another takes its place.
"""

import argparse
import itertools
import shutil
import sys
import tempfile
from pathlib import Path

from harness import CLANG, GCC, MARCH, QEMU, compile_to_assembly, optimize, output_of, run
from support import SKIPPED

INCLUDES = Path("/usr/include/csmith")
BUILDS = [[*compiler, MARCH, level, extra]
          for extra in ("-g0", "-g", "-fPIC") for level in ("-O1", "-O2", "-O3", "-Os")
          for compiler in (GCC, CLANG)]
SMALL_PROGRAMS = ["--max-funcs", "4", "--max-block-depth", "4", "--max-array-len-per-dim", "6"]
PROGRESS_STEP = 25


def check(seed: int, folder: Path) -> str:
    compiler = BUILDS[seed % len(BUILDS)]
    run(["csmith", "--seed", str(seed), *SMALL_PROGRAMS, "-o", "random.c"], folder=folder)
    assembly = compile_to_assembly([*compiler, f"-I{INCLUDES}"], folder / "random.c",
                                   folder / "random.s")
    run([*compiler, "-w", assembly, "-o", folder / "plain"])
    before = run(["sh", "-c", 'ulimit -c 0; ulimit -t 1; exec "$@"', "sh", *QEMU, folder / "plain"],
                 status=None)
    if before.returncode != 0:
        return "passed over"
    optimized, _ = optimize(assembly)
    if optimized.read_bytes() == assembly.read_bytes():
        return "unchanged"
    if output_of(compiler, optimized) != before.stdout:
        raise AssertionError(f"the checksum differs: {compiler}")
    return "changed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--count", type=int, default=len(BUILDS))
    parser.add_argument("--keep", type=Path, help="a folder to work in")
    options = parser.parse_args()
    if not INCLUDES.is_dir() or not all(map(shutil.which, ("csmith", GCC[0], CLANG[0], QEMU[0]))):
        print("skipped: this needs csmith, gcc and clang for RISC-V, and qemu")
        return SKIPPED
    outcomes = {"changed": 0, "unchanged": 0, "passed over": 0}
    with tempfile.TemporaryDirectory() as scratch:
        for seed in itertools.count(options.seed):
            if outcomes["changed"] + outcomes["unchanged"] == options.count:
                break
            try:
                outcomes[check(seed, options.keep or Path(scratch))] += 1
            except AssertionError as error:
                print(f"seed {seed}: {error}")
                return 1
            if (seed + 1) % PROGRESS_STEP == 0:
                print(f"seeds {options.seed} to {seed}: {outcomes}", flush=True)
            if outcomes["passed over"] > options.count + len(BUILDS):
                print("too few programs run")
                return 1
    print(f"seeds {options.seed} to {seed - 1}: {outcomes}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

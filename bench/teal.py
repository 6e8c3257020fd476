#!/usr/bin/env python3
"""Measures the TEAL optimizer: bytes by compiler on the public programs, and bytes, cost and CPU
time for any contracts that are named.

Scratch slots count as private (--keep-slots=none). Time is given beside that of reading, assembling
and writing the same contract under -O0. A contract's cost is that of the dearest approving run that
`pinhole compare` finds, which also checks that the output behaves like the input.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from meter import Meter, settled_cost
from programs import DEFAULT_PINHOLE, ROOT, ProgramError, find_program, first_complaint, run_program
from table import print_table

LEVELS = ("-O", "-Os")
SETS = {
    "PyTeal and Beaker": r"(pyteal|beaker)/",
    "TEALScript's examples": r"tealscript/examples/",
    "TEALScript's tests": r"tealscript/tests/",
    "Tealish": r"tealish/",
    "Puya out_O2": r"puya/.*/out_O2/",
    "Puya out_unoptimized": r"puya/.*/out_unoptimized/",
}
REPEATS = 5
TIMEOUT_SECONDS = 60


class Bench:
    def __init__(self, pinhole: str, scratch: Path) -> None:
        self.pinhole = pinhole
        self.scratch = scratch
        self.output = scratch / "output.teal"

    def optimizing(self, source: Path, level: str) -> list[str | Path]:
        return [self.pinhole, "opt", level, "--keep-slots=none", source, "-o", self.output]

    def size(self, source: Path) -> int:
        bytecode = self.scratch / "bytecode"
        run_program([self.pinhole, "compile", "--template-defaults", source, "-o", bytecode])
        return bytecode.stat().st_size

    def optimized_size(self, source: Path, level: str) -> int:
        run_program(self.optimizing(source, level))
        return self.size(self.output)

    def dearest_costs(self, source: Path) -> str:
        """Of the source and of the last output."""
        compared = subprocess.run([self.pinhole, "compare", source, self.output],
                                  capture_output=True, text=True)
        if compared.stdout.startswith("difference"):
            raise ProgramError(f"{source}: {first_complaint(compared.stdout)}")
        return " -> ".join(re.findall(r"cost (\d+) at most", compared.stdout)) or "none approved"


def change(before: int, after: int) -> str:
    return f"{after:,} ({100 * (after - before) / before:+.1f}%)"


def measure_sets(bench: Bench, shared: Path) -> None:
    listed = [line.split("\t") for line in (shared / "bytecode.tsv").read_text().splitlines()[1:]]
    sizes = {name: int(size) for name, size, _ in listed}
    optimized = {(name, level): bench.optimized_size(shared / name, level)
                 for name in sizes if any(re.match(pattern, name) for pattern in SETS.values())
                 for level in LEVELS}

    def row(title: str, names: list[str], before: int) -> list[str]:
        return [title, str(len(names)), f"{before:,}",
                *(change(before, sum(optimized[name, level] for name in names))
                  for level in LEVELS)]

    rows = []
    for title, pattern in SETS.items():
        names = [name for name in sizes if re.match(pattern, name)]
        rows.append(row(title, names, sum(sizes[name] for name in names)))
    twins = {name: twin for name in sizes
             if (twin := name.replace("/out_unoptimized/", "/out_O2/")) != name and twin in sizes}
    rows.append(row("  against its out_O2", list(twins), sum(sizes[twins[name]] for name in twins)))
    print_table("Bytes in all", ["Set", "Programs", "Before", *LEVELS], rows)


def measure_contracts(bench: Bench, contracts: Iterable[Path]) -> None:
    meter = Meter(bench.scratch, TIMEOUT_SECONDS)

    def milliseconds(source: Path, level: str) -> float:
        runs = [meter.measure(bench.optimizing(source, level)) for _ in range(REPEATS)]
        return 1000 * settled_cost(runs).cpu_seconds

    rows = []
    for source in contracts:
        before = bench.size(source)
        floor = milliseconds(source, "-O0")
        for level in LEVELS:
            time = milliseconds(source, level)
            after = bench.size(bench.output)
            rows.append([source.name, level, f"{before:,}", change(before, after),
                         bench.dearest_costs(source), f"{time:.1f}", f"{time / floor:.1f}"])
    print_table("Contracts", ["File", "Level", "Bytes", "After", "Cost", "CPU ms", "x -O0"], rows,
                text_columns=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", nargs="*", type=Path, help="instead of the public programs")
    parser.add_argument("--pinhole", default=DEFAULT_PINHOLE)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared" / "teal")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(find_program(options.pinhole), Path(scratch))
            if options.contracts:
                measure_contracts(bench, options.contracts)
            else:
                measure_sets(bench, options.shared)
    except (ProgramError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

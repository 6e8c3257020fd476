#!/usr/bin/env python3
"""Optimizes a folder's modules in one pinhole process, beside one spirv-opt process for each.

Also gives the time per input instruction inside that process, and what a second run changes.
Exits with 2 if either program fails.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from comparison import is_large
from meter import Meter, settled_cost
from module_size import MalformedModule, read_size
from optimizers import Optimizer, add_shared_options, find_pinhole, find_spirv_opt
from programs import Command, ProgramError, run_program
from table import print_table


@dataclass(frozen=True)
class Figures:
    folder: str
    modules: int
    pinhole_cpu_seconds: float
    spirv_opt_cpu_seconds: float
    nanoseconds_per_instruction: float
    changed_by_second_run: int
    second_run_instruction_ratio: float


def batch(pinhole: Optimizer, modules: list[Path], outputs: Path) -> Command:
    return [*pinhole.command, *modules, "--out-dir", outputs]


def nanoseconds_inside(command: Command) -> int:
    """From after a module is read from its file until before it is written."""
    reports = json.loads(run_program([*command, "-ftime-report", "--json"]))
    return sum(report["time"]["nanoseconds"] for report in reports)


def measure(options: argparse.Namespace, folder: Path, scratch: Path) -> Figures | None:
    pinhole, spirv_opt = find_pinhole(options.pinhole), find_spirv_opt(options.spirv_opt)
    meter = Meter(scratch, options.timeout)
    modules = [module for module in sorted(folder.glob("*.spv"))
               if not options.large_only or is_large(read_size(module))]
    if not modules:
        return None
    repeats = range(options.repeats)
    ours = [meter.measure(batch(pinhole, modules, scratch / f"run{run}")) for run in repeats]
    theirs = [settled_cost([spirv_opt.run(meter, module, scratch / "peer.spv") for _ in repeats])
              for module in modules]
    inside = min(nanoseconds_inside(batch(pinhole, modules, scratch / "once")) for _ in repeats)

    outputs = [scratch / "once" / module.name for module in modules]
    run_program(batch(pinhole, outputs, scratch / "twice"))
    once = [read_size(output).instructions for output in outputs]
    twice = [read_size(scratch / "twice" / module.name).instructions for module in modules]
    return Figures(str(folder), len(modules), settled_cost(ours).cpu_seconds,
                   sum(cost.cpu_seconds for cost in theirs),
                   inside / max(sum(read_size(module).instructions for module in modules), 1),
                   sum(before != after for before, after in zip(once, twice)),
                   sum(twice) / max(sum(once), 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--large-only", action="store_true", help="as for compare.py")
    add_shared_options(parser)
    options = parser.parse_args()

    rows = []
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as scratch:
            figures = measure(options, folder, Path(scratch))
        if figures is None:
            raise ProgramError(f"{folder} has no module to measure")
        rows.append(figures)
    if options.json:
        print(json.dumps([asdict(row) for row in rows], indent=1))
        return
    print_table("One batch for each folder",
                ["folder", "modules", "pinhole s", "spirv-opt s", "speedup", "ns an instruction",
                 "changed by a second -O", "its instructions"],
                [[row.folder, str(row.modules), f"{row.pinhole_cpu_seconds:.3f}",
                  f"{row.spirv_opt_cpu_seconds:.3f}",
                  f"{row.spirv_opt_cpu_seconds / row.pinhole_cpu_seconds:.1f}",
                  f"{row.nanoseconds_per_instruction:.0f}", str(row.changed_by_second_run),
                  f"{row.second_run_instruction_ratio:.4f}"] for row in rows])


if __name__ == "__main__":
    try:
        main()
    except (ProgramError, MalformedModule, OSError) as error:
        print(f"batch.py: {error}", file=sys.stderr)
        sys.exit(2)

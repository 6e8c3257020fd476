#!/usr/bin/env python3
"""Runs pinhole beside `spirv-opt -O --skip-validation`, one process for each module.

Exits with 1 if pinhole fails on a module or an input is not SPIR-V, and with 2 if the benchmark
cannot run.
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from comparison import LARGE_INSTRUCTIONS, Comparison, Failure, Outcome, is_large
from comparison_report import print_json, print_text
from meter import Cost, Meter, settled_cost
from module_size import MalformedModule, ModuleSize, read_size
from optimizers import (FOR_SIZE, FOR_SPEED, Optimizer, add_shared_options, find_pinhole,
                        find_spirv_opt, positive_integer)
from programs import ProgramError, find_program, run_program


@cache
def read_validator_flags(folder: Path) -> dict[str, list[str]]:
    """Reads flags.tsv, whose lines are a file name, a tab and that file's spirv-val flags."""
    table = folder / "flags.tsv"
    lines = table.read_text(encoding="utf-8").splitlines() if table.exists() else []
    return {name: flags.split() for name, _, flags in (line.partition("\t") for line in lines)}


@dataclass(frozen=True)
class Bench:
    pinhole: Optimizer
    spirv_opt: Optimizer
    validator: str | None
    meter: Meter
    scratch: Path
    repeats: int

    def output_of(self, optimizer: Optimizer) -> Path:
        return self.scratch / f"{optimizer.name}.spv"

    def check_output(self, optimizer: Optimizer, module: Path) -> ModuleSize:
        output = self.output_of(optimizer)
        if self.validator:
            flags = read_validator_flags(module.parent).get(module.name, [])
            run_program([self.validator, *flags, output])
        return read_size(output)

    def compare(self, module: Path, size: ModuleSize) -> Comparison | Failure:
        # pinhole goes first, so that a failure of spirv-opt cannot hide one of its own.
        costs: dict[Optimizer, list[Cost]] = {self.pinhole: [], self.spirv_opt: []}
        sizes: dict[Optimizer, ModuleSize] = {}
        # Taking turns spreads a busy spell of the machine over both programs.
        for _ in range(self.repeats):
            for optimizer, runs in costs.items():
                try:
                    runs.append(optimizer.run(self.meter, module, self.output_of(optimizer)))
                    if optimizer not in sizes:
                        sizes[optimizer] = self.check_output(optimizer, module)
                except (ProgramError, MalformedModule) as error:
                    return Failure(str(module.parent), module.name, optimizer.name, str(error))
        outcomes = {each: Outcome(settled_cost(runs), sizes[each]) for each, runs in costs.items()}
        return Comparison(str(module.parent), module.name, size, outcomes[self.pinhole],
                          outcomes[self.spirv_opt])


def compare_all(bench: Bench, modules: Sequence[Path],
                large_only: bool) -> list[Comparison | Failure]:
    results: list[Comparison | Failure] = []
    for done, module in enumerate(modules):
        show_progress(f"{done}/{len(modules)}")
        try:
            size = read_size(module)
        except (MalformedModule, OSError) as error:
            results.append(Failure(str(module.parent), module.name, "input", str(error)))
            continue
        if is_large(size) or not large_only:
            results.append(bench.compare(module, size))
    show_progress("")
    return results


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


def folder_of_modules(text: str) -> Path:
    if not any(Path(text).rglob("*.spv")):
        raise argparse.ArgumentTypeError(f"{text} is not a folder with .spv files")
    return Path(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=folder_of_modules, metavar="FOLDER",
                        help="holds .spv files; each folder inside it gets a row of its own")
    add_shared_options(parser)
    parser.add_argument("--large-only", action="store_true",
                        help=f"skip modules of fewer than {LARGE_INSTRUCTIONS} instructions")
    parser.add_argument("--size", action="store_true",
                        help="give both programs --strip-debug -Os in place of -O")
    parser.add_argument("--validate", action="store_true",
                        help="run spirv-val on both outputs, with the module's flags from the "
                             "flags.tsv beside it (file name, tab, flags)")
    parser.add_argument("--spirv-val", default="spirv-val", metavar="PATH",
                        help="default: from PATH")
    parser.add_argument("--worst", type=positive_integer, default=5, metavar="COUNT",
                        help="modules to name for their instruction ratio (default: %(default)s)")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    modules = sorted({module for folder in options.folders for module in folder.rglob("*.spv")})
    with tempfile.TemporaryDirectory() as scratch:
        flags = FOR_SIZE if options.size else FOR_SPEED
        bench = Bench(find_pinhole(options.pinhole, flags),
                      find_spirv_opt(options.spirv_opt, flags),
                      find_program(options.spirv_val) if options.validate else None,
                      Meter(Path(scratch), options.timeout), Path(scratch), options.repeats)
        results = compare_all(bench, modules, options.large_only)
    if not results:
        print("compare.py: none of these modules is large", file=sys.stderr)
        return 2
    comparisons = [each for each in results if isinstance(each, Comparison)]
    failures = [each for each in results if isinstance(each, Failure)]
    (print_json if options.json else print_text)(comparisons, failures, options.worst)
    return int(any(each.culprit != bench.spirv_opt.name for each in failures))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ProgramError, OSError) as error:
        print(f"compare.py: {error}", file=sys.stderr)
        sys.exit(2)

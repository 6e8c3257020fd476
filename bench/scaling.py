#!/usr/bin/env python3
"""Reports pinhole's time and memory at sizes N and 10N of each shape that scale-shader writes, and
times the sources that have an `expect-cpu-seconds` header.

Exits with 1 if pinhole fails or exceeds a limit, and with 2 if the benchmark cannot run.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from growth import SIZE_FACTOR, Growth, measure_growth, print_growths
from meter import Meter, settled_cost
from optimizers import (Optimizer, add_shared_options, find_pinhole, find_spirv_opt,
                        positive_integer)
from programs import ProgramError, find_program, run_program
from table import print_table
from time_limits import DEFAULT_ENVIRONMENT, LimitedSource, find_limited_sources

# Each N gives tens of thousands of instructions once inlined and unrolled, to dwarf start-up.
DEFAULT_SIZES = {"chain": 5000, "calls": 1500, "locals": 2000, "array": 2000, "returns": 2500,
                 "loops": 300}


@dataclass(frozen=True)
class Timing:
    source: str
    optimizer: str
    cpu_seconds: float
    limit_seconds: float


@dataclass(frozen=True)
class Problem:
    subject: str
    optimizer: str
    reason: str


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.output = scratch / "optimized.spv"
        self.pinhole = find_pinhole(options.pinhole)
        self.optimizers: list[Optimizer] = [self.pinhole]
        if options.with_spirv_opt:
            self.optimizers.append(find_spirv_opt(options.spirv_opt))
        self.glslang = (find_program(options.glslang) if options.glslang
                        else find_program("glslang", "glslangValidator"))
        self.meter = Meter(scratch, options.timeout)
        self.growths: list[Growth] = []
        self.timings: list[Timing] = []
        self.problems: list[Problem] = []

    def build(self, source: Path, environment: str) -> Path:
        is_assembly = source.suffix == ".spvasm"
        compiler = find_program(self.options.spirv_as) if is_assembly else self.glslang
        module = self.scratch / f"{source.name}.spv"
        run_program([compiler, "--target-env", environment, source, "-o", module])
        return module

    def build_shape(self, shape: str, size: int) -> Path:
        source = self.scratch / f"{shape}-{size}.comp"
        source.write_text(run_program([sys.executable, self.options.script, shape, str(size)]))
        return self.build(source, DEFAULT_ENVIRONMENT)

    def check_limit(self, subject: str, optimizer: Optimizer, figure: str, value: float,
                    limit: float) -> None:
        if optimizer is self.pinhole and value > limit:
            reason = f"{figure} is {value:.2f}, over the limit of {limit:g}"
            self.problems.append(Problem(subject, optimizer.name, reason))

    def run_shape(self, shape: str, size: int) -> None:
        modules = [self.build_shape(shape, each) for each in (1, size, SIZE_FACTOR * size)]
        for optimizer in self.optimizers:
            try:
                growth = measure_growth(optimizer, self.meter, self.options.repeats, shape, size,
                                        modules, self.output)
            except ProgramError as error:
                self.problems.append(Problem(shape, optimizer.name, str(error)))
                continue
            self.growths.append(growth)
            limit = self.options.max_growth
            self.check_limit(shape, optimizer, "time ratio", growth.time_ratio, limit)
            self.check_limit(shape, optimizer, "memory ratio", growth.memory_ratio, limit)

    def run_source(self, source: LimitedSource) -> None:
        name = str(source.path)
        module = self.build(source.path, source.environment)
        for optimizer in self.optimizers:
            try:
                cost = settled_cost([optimizer.run(self.meter, module, self.output)
                                     for _ in range(self.options.repeats)])
            except ProgramError as error:
                self.problems.append(Problem(name, optimizer.name, str(error)))
                continue
            self.timings.append(Timing(name, optimizer.name, cost.cpu_seconds, source.cpu_seconds))
            self.check_limit(name, optimizer, "CPU time", cost.cpu_seconds, source.cpu_seconds)


def print_text(bench: Bench) -> None:
    print_growths(bench.growths)
    print_table("Sources with a time limit", ["source", "program", "CPU s", "limit"],
                [[each.source, each.optimizer, f"{each.cpu_seconds:.3f}", f"{each.limit_seconds:g}"]
                 for each in bench.timings], text_columns=2)
    print_table("Problems", ["subject", "program", "reason"],
                [[each.subject, each.optimizer, each.reason] for each in bench.problems],
                text_columns=3)


def print_json(bench: Bench) -> None:
    print(json.dumps({"shapes": [asdict(each) for each in bench.growths],
                      "sources": [asdict(each) for each in bench.timings],
                      "problems": [asdict(each) for each in bench.problems]}, indent=1))


def shape_and_size(text: str) -> tuple[str, int]:
    shape, has_size, size = text.partition("=")
    if has_size:
        return shape, positive_integer(size)
    if shape not in DEFAULT_SIZES:
        raise argparse.ArgumentTypeError(f"{shape!r} has no default size; write {shape}=N")
    return shape, DEFAULT_SIZES[shape]


def parse_options() -> argparse.Namespace:
    default_shapes = " ".join(f"{shape}={size}" for shape, size in DEFAULT_SIZES.items())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path, metavar="SCALE_SHADER",
                        help="a Python script that takes SHAPE and N, and prints a compute shader")
    parser.add_argument("sources", nargs="*", type=Path, metavar="SOURCE",
                        help="a file or folder to search for expect-cpu-seconds headers "
                             "(default: the script's folder)")
    add_shared_options(parser)
    parser.add_argument("--shape", type=shape_and_size, action="append", metavar="SHAPE[=N]",
                        help=f"run this shape; may be repeated (default: {default_shapes})")
    parser.add_argument("--max-growth", type=float, default=13, metavar="RATIO",
                        help="limit on the time and memory ratios (default: %(default)s)")
    parser.add_argument("--with-spirv-opt", action="store_true",
                        help="measure spirv-opt too; it needs far smaller sizes than the defaults")
    parser.add_argument("--glslang", metavar="PATH",
                        help="default: glslang or glslangValidator from PATH")
    parser.add_argument("--spirv-as", default="spirv-as", metavar="PATH", help="default: from PATH")
    options = parser.parse_intermixed_args()
    if not options.script.is_file():
        parser.error(f"{options.script} is not a file")
    return options


def main() -> int:
    options = parse_options()
    sources = list(find_limited_sources(options.sources or [options.script.parent]))
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for shape, size in options.shape or DEFAULT_SIZES.items():
            bench.run_shape(shape, size)
        for source in sources:
            bench.run_source(source)
    (print_json if options.json else print_text)(bench)
    return int(any(each.optimizer == bench.pinhole.name for each in bench.problems))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ProgramError, OSError) as error:
        print(f"scaling.py: {error}", file=sys.stderr)
        sys.exit(2)

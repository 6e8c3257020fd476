"""The command lines of the two optimizers, and the options that both benchmarks share."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from meter import Cost, Meter
from programs import DEFAULT_PINHOLE, ProgramError, find_program

FOR_SPEED = ("-O",)
FOR_SIZE = ("--strip-debug", "-Os")


@dataclass(frozen=True)
class Optimizer:
    name: str
    command: tuple[str, ...]

    def run(self, meter: Meter, module: Path, output: Path) -> Cost:
        # A file left by an earlier run must not pass for this run's result.
        output.unlink(missing_ok=True)
        cost = meter.measure([*self.command, module.absolute(), "-o", output])
        if not output.exists():
            raise ProgramError("exit 0, but no output file")
        return cost


def find_pinhole(path: str, flags: tuple[str, ...] = FOR_SPEED) -> Optimizer:
    return Optimizer("pinhole", (find_program(path), "opt", *flags))


def find_spirv_opt(path: str, flags: tuple[str, ...] = FOR_SPEED) -> Optimizer:
    # pinhole does not validate its input, so spirv-opt is not charged for that either.
    return Optimizer("spirv-opt", (find_program(path), *flags, "--skip-validation"))


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer")
    return int(text)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pinhole", default=DEFAULT_PINHOLE, metavar="PATH",
                        help="default: build/pinhole in this checkout")
    parser.add_argument("--spirv-opt", default="spirv-opt", metavar="PATH",
                        help="default: from PATH")
    parser.add_argument("--repeats", type=positive_integer, default=3, metavar="COUNT",
                        help="runs of each module; the fastest counts (default: %(default)s)")
    parser.add_argument("--timeout", type=positive_integer, default=120, metavar="SECONDS",
                        help="wall-clock limit of one run (default: %(default)s)")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")

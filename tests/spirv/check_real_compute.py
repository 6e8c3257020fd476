"""Runs compute shaders on lavapipe before and after optimizing, and compares all they write.

Each path is a .comp or .spv file, or a folder of them; other stages are passed over. The layout,
push constants and workgroup size come from the original module. Of many seeded inputs, those under
which the original writes the most are used. Integers must be equal and floats close.

An arbitrary input can make a sound shader divide by zero, or read memory that it never wrote. So an
input is used only if its results repeat, also in another process and with divisors of 0 made 1. A
module is named and not counted if too few are left, if it writes nothing, or if lavapipe cannot
run it."""

import argparse
import functools
import itertools
import multiprocessing
import shutil
import tempfile
from collections import Counter
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from harness import contents, divisors, faults, tools
from harness.batch import VALIDATOR_FLAGS
from harness.device import Device
from harness.interface import CannotRun, Interface, compute_entry_points
from harness.listing import read_listing
from harness.program import Run
from harness.script import Failure, absolute_path, option_parser, positive, run_test

CANDIDATES_PER_INPUT = 10
REPEATS = 2  # runner/serve.c has three ways to fill fresh memory.


class Outcome(Enum):
    SAME = "the same"
    IDLE = "wrote nothing"
    CANNOT_RUN = "cannot run"
    NOT_REPEATABLE = "not repeatable"
    FAILED = "FAILED"


class Sample(NamedTuple):
    score: int
    run: Run
    results: list[bytes]


def busiest_runs(options: argparse.Namespace, device: Device, guarded: Device,
                 interface: Interface) -> tuple[list[Sample], bool]:
    """The repeatable runs that write the most, and whether any other was not repeatable."""
    best: list[Sample] = []
    varied = False
    for run in itertools.islice(contents.generate_runs(interface, options.seed),
                                CANDIDATES_PER_INPUT * options.inputs):
        results = device.execute(run)
        score = contents.new_values(run, results)
        to_beat = best[-1].score if len(best) == options.inputs else 0
        if score <= to_beat or any(run == each.run for each in best):
            continue
        if any(each.execute(run) != results for each in [device] * REPEATS + [guarded]):
            varied = True
            continue
        best = sorted([*best, Sample(score, run, results)], key=lambda each: -each.score)
        del best[options.inputs:]
    return best, varied


def require_same(device: Device, interface: Interface, module: Path, samples: list[Sample]) -> None:
    device.load(module, interface.program)
    for _, run, expected in samples:
        for each in zip(interface.bindings, run.contents, expected, device.execute(run)):
            contents.require_close(*each)


def require_faults_caught(options: argparse.Namespace, device: Device, interface: Interface,
                          optimized: Path, samples: list[Sample]) -> str:
    damaged = optimized.with_name("damaged.spv")
    planted = caught = 0
    for seed in range(options.seed, options.seed + options.plant):
        shutil.copy(optimized, damaged)
        if faults.plant(damaged, faults.FAULTS, seed, VALIDATOR_FLAGS):
            planted += 1
            try:
                require_same(device, interface, damaged, samples)
            except Failure:
                caught += 1
    summary = f"caught {caught} of {planted} planted faults"
    if options.require_all and 2 * caught <= planted:
        raise Failure(f"it {summary}")
    return summary


def compare(options: argparse.Namespace, interface: Interface, original: Path,
            optimized: Path) -> tuple[Outcome, str]:
    without_zeros = optimized.with_name("guarded.spv")
    divisors.write_guarded(original, without_zeros)
    with Device(options.runner) as device, Device(options.runner) as guarded:
        try:
            device.load(original, interface.program)
            guarded.load(without_zeros, interface.program)
            samples, varied = busiest_runs(options, device, guarded, interface)
        except Failure as failure:
            raise CannotRun(" ".join(str(failure).split())[:200]) from None
    if varied and len(samples) < options.inputs:
        return Outcome.NOT_REPEATABLE, "the original gave two results for one input"
    if not samples:
        return Outcome.IDLE, "under any input that was tried"
    notes = [f"different words written: {' '.join(str(each.score) for each in samples)}"]
    if varied:
        notes.append("passed over inputs that were not repeatable")
    # A new process, as the original may have written out of bounds in the last one.
    with Device(options.runner) as device:
        require_same(device, interface, optimized, samples)
        if options.plant:
            notes.append(require_faults_caught(options, device, interface, optimized, samples))
    return Outcome.SAME, "; ".join(notes)


def check_file(options: argparse.Namespace, path: Path) -> tuple[Outcome, str] | None:
    with tempfile.TemporaryDirectory() as folder:
        original, optimized = path, Path(folder) / "out.spv"
        try:
            if path.suffix == ".comp":
                original = Path(folder) / "in.spv"
                tools.build(path, "vulkan1.1", original)
            listing = read_listing(original)
            if not compute_entry_points(listing):
                return None
            interface = Interface(listing, dict(options.constant))
            tools.optimize(options.pinhole, original, optimized, options.flag)
            return compare(options, interface, original, optimized)
        except CannotRun as reason:
            return Outcome.CANNOT_RUN, str(reason)
        except Failure as failure:
            return Outcome.FAILED, str(failure)


def named_value(text: str) -> tuple[str, int]:
    name, value = text.split("=")
    return name, int(value, 0) % (1 << 32)


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    parser.add_argument("paths", nargs="+", type=absolute_path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inputs", type=positive, default=4, help="how many for each module")
    parser.add_argument("--flag", action="append", default=[], help="for pinhole, as in --flag=-Os")
    parser.add_argument("--constant", type=named_value, action="append", default=[],
                        metavar="NAME=N", help="sets the integer specialization constants so "
                        "named; a shader that assumes another subgroup size may overrun its arrays")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("--plant", type=int, default=0, metavar="N",
                        help="also plant N faults in each module, one at a time")
    parser.add_argument("--require-all", action="store_true",
                        help="fail unless every module is compared and shows most of its faults")
    options = parser.parse_args()
    files = [file for path in options.paths
             for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
             if file.suffix in (".comp", ".spv")]
    counts: Counter[Outcome] = Counter()
    with multiprocessing.Pool(options.jobs) as pool:
        for file, found in zip(files, pool.imap(functools.partial(check_file, options), files)):
            if found:
                counts[found[0]] += 1
                print(f"{file.name}: {found[0].value} ({found[1]})", flush=True)
    print(f"{counts.total()} compute modules: "
          + ", ".join(f"{counts[outcome]} {outcome.value.lower()}" for outcome in Outcome))
    if counts[Outcome.FAILED]:
        raise Failure(f"{counts[Outcome.FAILED]} modules")
    if counts[Outcome.SAME] < max(counts.total() * options.require_all, 1):
        raise Failure("too few modules were compared and wrote something")


if __name__ == "__main__":
    run_test(main)

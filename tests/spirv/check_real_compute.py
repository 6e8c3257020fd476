"""Runs compute shaders on lavapipe before and after optimizing, and compares all they write.

Each path is a .comp or .spv file, or a folder of them; other stages are passed over. The layout,
push constants and workgroup size come from the original module. Of many seeded inputs, those under
which the original writes the most are used. Integers must be equal and floats close.

A module is named and not counted if lavapipe cannot run it, or its results are not repeatable."""

import argparse
import functools
import itertools
import multiprocessing
import tempfile
from collections import Counter
from enum import Enum
from pathlib import Path

from harness import contents, tools
from harness.device import Device
from harness.interface import CannotRun, Interface, compute_entry_points
from harness.listing import read_listing
from harness.program import Run
from harness.script import Failure, absolute_path, option_parser, positive, run_test

CANDIDATES_PER_INPUT = 10
Results = list[bytes]


class Outcome(Enum):
    SAME = "the same"
    IDLE = "wrote nothing"
    CANNOT_RUN = "cannot run"
    NOT_REPEATABLE = "not repeatable"
    FAILED = "FAILED"


def busiest_runs(options: argparse.Namespace, device: Device,
                 interface: Interface) -> list[tuple[int, Run, Results]]:
    best: list[tuple[int, Run, Results]] = []
    for run in itertools.islice(contents.generate_runs(interface, options.seed),
                                CANDIDATES_PER_INPUT * options.inputs):
        if all(run != other for _, other, _ in best):
            results = device.execute(run)
            best.append((contents.new_values(run, results), run, results))
            best = sorted(best, key=lambda each: -each[0])[:options.inputs]
    return best


def compare(options: argparse.Namespace, interface: Interface, original: Path,
            optimized: Path) -> tuple[Outcome, str]:
    with Device(options.runner) as device:
        try:
            device.load(original, interface.program)
            runs = busiest_runs(options, device, interface)
            if any(device.execute(run) != results for _, run, results in reversed(runs)):
                return Outcome.NOT_REPEATABLE, "the original gave two results for one input"
        except Failure as failure:
            raise CannotRun(" ".join(str(failure).split())[:200]) from None
    # A new process, as the original may have written out of bounds in the last one.
    with Device(options.runner) as device:
        device.load(optimized, interface.program)
        for _, run, expected in runs:
            for each in zip(interface.bindings, run.contents, expected, device.execute(run)):
                contents.require_close(*each)
    scores = [score for score, _, _ in runs]
    return (Outcome.SAME if any(scores) else Outcome.IDLE,
            f"different words written: {' '.join(map(str, scores))}")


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
            interface = Interface(listing)
            tools.optimize(options.pinhole, original, optimized, options.flag)
            return compare(options, interface, original, optimized)
        except CannotRun as reason:
            return Outcome.CANNOT_RUN, str(reason)
        except Failure as failure:
            return Outcome.FAILED, str(failure)


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    parser.add_argument("paths", nargs="+", type=absolute_path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inputs", type=positive, default=4, help="how many for each module")
    parser.add_argument("--flag", action="append", default=[], help="for pinhole, as in --flag=-Os")
    parser.add_argument("--jobs", type=positive, default=1)
    parser.add_argument("--require-all", action="store_true",
                        help="fail unless every module is compared and writes something")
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

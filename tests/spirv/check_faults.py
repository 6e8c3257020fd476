"""Plants one fault in each optimized shader and counts how many the differential test catches.

Not all can be caught: some land in code that no input reaches, or change no result."""

import argparse
import functools
import tempfile
from collections import Counter
from pathlib import Path

from harness import batch
from harness.device import Device, require_same
from harness.faults import FAULTS, FRAGMENT_FAULTS, OPEN_CONSTANT_FAULTS, Faults, plant
from harness.script import Failure, option_parser, run_test


def faults_for(options: argparse.Namespace) -> Faults:
    """Those peculiar to the kind of shader, if it has any."""
    return ((FRAGMENT_FAULTS if options.stage == "fragment" else {})
            | (OPEN_CONSTANT_FAULTS if options.constants == "open" else {})) or FAULTS


def try_batch(options: argparse.Namespace, seeds: range) -> list[tuple[str, bool]]:
    """Each fault's kind, and whether it was caught."""
    outcomes = []
    with tempfile.TemporaryDirectory() as folder, Device(options.runner, options.stage) as device:
        for trial in batch.build_and_optimize(options, seeds, device, Path(folder)):
            try:
                if trial.failure:
                    raise trial.failure
                expected = trial.run(device, trial.original)
                # Otherwise a difference would not be the planted fault's doing.
                require_same(expected, trial.run(device, trial.optimized))
            except Failure as failure:
                raise Failure(f"seed {trial.seed}, with no fault planted: {failure}") from None
            kind = plant(trial.optimized, faults_for(options), trial.seed, batch.VALIDATOR_FLAGS)
            if not kind:
                continue
            try:
                require_same(expected, trial.run(device, trial.optimized))
            except Failure:
                outcomes.append((kind, True))
                continue
            outcomes.append((kind, False))
            if options.keep:
                trial.failure = Failure(f"not caught: {kind}")
                trial.keep(options.keep)
    return outcomes


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    batch.add_options(parser, count=200)
    parser.add_argument("--least-percent", type=int, default=72, help="fail below this rate")
    options = parser.parse_args()
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for outcomes in batch.for_each_batch(options, functools.partial(try_batch, options)):
        planted.update(kind for kind, _ in outcomes)
        caught.update(kind for kind, was_caught in outcomes if was_caught)
    for kind in faults_for(options):
        print(f"{kind:24}{caught[kind]:6} of {planted[kind]}")
    percent = 100 * caught.total() / max(planted.total(), 1)
    print(f"{'caught':24}{caught.total():6} of {planted.total()} ({percent:.1f}%)")
    if percent < options.least_percent:
        raise Failure(f"fewer than {options.least_percent}% were caught")
    if missed := [kind for kind in faults_for(options) if not caught[kind]]:
        raise Failure(f"never caught: {', '.join(missed)}")


if __name__ == "__main__":
    run_test(main)

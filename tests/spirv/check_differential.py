"""Optimizes generated shaders: each must stay valid and give the same results on lavapipe."""

import argparse
import functools
import tempfile
from pathlib import Path

from harness import batch, tools
from harness.batch import Trial
from harness.device import Device, Outputs, require_same
from harness.script import Failure, option_parser, run_test


def second_opinion(device: Device, trial: Trial, before: Outputs, after: Outputs) -> str:
    """lavapipe has bugs of its own, and this helps to tell them from pinhole's."""
    module = trial.source.with_suffix(".spirv-opt.spv")
    try:
        tools.run_checked([tools.find("spirv-opt"), *trial.freezing_flags, "-O", trial.original,
                           "-o", module])
        outputs = trial.run(device, module)
    except Failure:
        return "spirv-opt's output does not run"
    agrees = "the input" if outputs == before else "pinhole's" if outputs == after else "neither"
    return f"spirv-opt's output agrees with {agrees}"


def compare(device: Device, trial: Trial) -> None:
    try:
        before = trial.run(device, trial.original)
    except Failure as failure:
        raise Failure(f"before optimizing, {failure}") from None
    after = trial.run(device, trial.optimized)
    try:
        require_same(before, after)
    except Failure as failure:
        raise Failure(f"{failure} ({second_opinion(device, trial, before, after)})") from None


def check_batch(options: argparse.Namespace, seeds: range) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        if options.validate_only:
            trials = batch.build_and_optimize(options, seeds, None, Path(folder))
        else:
            with Device(options.runner, options.stage) as device:
                trials = batch.build_and_optimize(options, seeds, device, Path(folder))
                for trial in trials:
                    try:
                        if not trial.failure:
                            compare(device, trial)
                    except Failure as failure:
                        trial.failure = failure
        failed = [trial for trial in trials if trial.failure]
        if options.keep:
            for trial in failed:
                trial.keep(options.keep)
        return [f"seed {trial.seed}: {trial.failure}" for trial in failed]


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    batch.add_options(parser, count=300)
    parser.add_argument("--validate-only", action="store_true", help="run nothing on lavapipe")
    options = parser.parse_args()
    failed = 0
    for reports in batch.for_each_batch(options, functools.partial(check_batch, options)):
        failed += len(reports)
        for report in reports:
            print(report, flush=True)
    if failed:
        raise Failure(f"{failed} of {options.count} shaders")
    print(f"{options.count} shaders from seed {options.seed}: all valid"
          + ("" if options.validate_only else ", with the same results"))


if __name__ == "__main__":
    run_test(main)

"""Optimizes seeded shaders with unusual control flow. Each result must be valid, and store the same
words in the same order when it is interpreted."""

import tempfile
from pathlib import Path

from generator.control_flow import generate_control_flow
from harness import assembly, listing, tools
from harness.interpreter import Interpreter
from harness.script import Failure, Skip, absolute_path, option_parser, positive, run_test

INPUTS = range(8)
# By turns, so that each pass also meets what another would have removed.
FLAGS: tuple[tuple[str, ...], ...] = (
    (), (), ("-Os",), ("-fno-inline",), ("-fno-ssa",), ("-fno-simplify",), ("-fno-dead-code",),
    ("-fno-merge-blocks",), ("-fno-dead-branches",), ("-fno-if-conversion",))


def check_seed(seed: int, pinhole: Path, folder: Path) -> None:
    original, optimized = folder / "in.spv", folder / "out.spv"
    assembly.assemble(generate_control_flow(seed), original)
    try:
        tools.validate(original, assembly.VALIDATOR_FLAGS)
    except Failure as failure:
        raise Failure(f"the input is unusable: {failure}") from None
    if remarks := tools.optimize(pinhole, original, optimized, FLAGS[seed % len(FLAGS)]):
        raise Failure(f"unexpected remarks: {remarks}")
    tools.validate(optimized, assembly.VALIDATOR_FLAGS)
    before, after = (Interpreter(listing.read_listing(each)) for each in (original, optimized))
    for word in INPUTS:
        if before.run(word) != after.run(word):
            raise Failure(f"input {word}: it stores {after.stored[:20]}, not {before.stored[:20]}")


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first shader's")
    parser.add_argument("--count", type=positive, default=100)
    parser.add_argument("--keep", type=absolute_path, metavar="DIR",
                        help="where to save the shaders that fail")
    options = parser.parse_args()
    if not tools.is_current("spirv-val"):
        raise Skip("this spirv-val has older rules for structured control flow")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.seed, options.seed + options.count):
            try:
                check_seed(seed, options.pinhole, Path(folder))
            except Failure as failure:
                failures += 1
                print(f"seed {seed}", *FLAGS[seed % len(FLAGS)], failure)
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    (options.keep / f"flow-{seed}.spvasm").write_text(generate_control_flow(seed))
    if failures:
        raise Failure(f"{failures} of {options.count} shaders")


if __name__ == "__main__":
    run_test(main)

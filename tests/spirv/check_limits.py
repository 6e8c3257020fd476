"""Checks that recursion, and inlining, unrolling and nesting that would explode, stop at a limit
with a remark, and leave a module that is still whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import assembly, tools
from harness.explosions import cycle, doubling_calls, nested_calls, nested_loops
from harness.script import Failure, check_each, run_test

DEEPEST_NESTING = 1023
MOST_TRIPS = 4096


@dataclass
class Example:
    name: str
    text: str
    survivor: str  # An opcode that is left if, and only if, there is a remark.
    remark: str | None
    # spirv-val refuses recursion for Vulkan, and is too slow on the largest results.
    validator_flags: tuple[str, ...] | None = assembly.VALIDATOR_FLAGS


def examples() -> Iterator[Example]:
    call, loop = "OpFunctionCall", "OpLoopMerge"
    universal = ("--target-env", "spv1.3")
    yield Example("a function that calls itself", cycle(1), call, "recursive", universal)
    yield Example("three that call one another", cycle(3), call, "recursive", universal)
    yield Example("calls that double 8 times", doubling_calls(8), call, None)
    yield Example("calls that double 60 times", doubling_calls(60), call, "limit of", None)
    yield Example("shallow nesting", nested_calls(50), call, None)
    yield Example("deep nesting", nested_calls(DEEPEST_NESTING + 5), call, "nest deeper", None)
    yield Example("the most trips", nested_loops(1, MOST_TRIPS), loop, None)
    yield Example("one trip more", nested_loops(1, MOST_TRIPS + 1), loop, f"{MOST_TRIPS} trips")
    yield Example("a small nest of loops", nested_loops(3, 4), loop, None)
    yield Example("a large nest of loops", nested_loops(4, 300), loop, "new instructions")


def check_example(example: Example, pinhole: Path, folder: Path) -> None:
    original, optimized = folder / "in.spv", folder / "out.spv"
    assembly.assemble(example.text, original)
    remarks = tools.optimize(pinhole, original, optimized)
    if example.remark is None and remarks:
        raise Failure(f"unexpected remarks: {remarks}")
    if example.remark and not any(example.remark in remark for remark in remarks):
        raise Failure(f"no remark contains {example.remark!r}: {remarks}")
    left = tools.disassemble(optimized, "--raw-id").count(example.survivor)
    if bool(left) != bool(example.remark):
        raise Failure(f"{left} of {example.survivor} are left")
    if example.validator_flags:
        tools.validate(optimized, example.validator_flags)


if __name__ == "__main__":
    run_test(lambda: check_each(__doc__, examples(), check_example))

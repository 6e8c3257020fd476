"""Checks that a module is valid when inlining or unrolling has stopped part of the way, beside one
where it has not. Each limit's own value is tested in tests/robustness."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import assembly, tools
from harness.explosions import cycle, doubling_calls, nested_calls, nested_loops
from harness.script import Failure, check_each, run_test


@dataclass
class Example:
    name: str
    text: str
    survivor: str  # An opcode that is left if, and only if, there is a remark.
    remark: str | None
    # spirv-val refuses recursion for Vulkan.
    validator_flags: tuple[str, ...] = assembly.VALIDATOR_FLAGS


def examples() -> Iterator[Example]:
    call, loop = "OpFunctionCall", "OpLoopMerge"
    universal = ("--target-env", "spv1.3")
    yield Example("a function that calls itself", cycle(1), call, "recursive", universal)
    yield Example("three that call one another", cycle(3), call, "recursive", universal)
    yield Example("calls that double 8 times", doubling_calls(8), call, None)
    yield Example("calls in nested selections", nested_calls(50), call, None)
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
    tools.validate(optimized, example.validator_flags)


if __name__ == "__main__":
    run_test(lambda: check_each(__doc__, examples(), check_example))

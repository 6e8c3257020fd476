"""Checks that recursion, and inlining, unrolling and nesting that would explode, stop at a limit
with a remark, and leave a module that is still whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import assembly, tools
from harness.assembly import shader, unary_function
from harness.script import Failure, check_each, run_test

DEEPEST_NESTING = 1023
MOST_TRIPS = 4096
CALL_FIRST = "%result = OpFunctionCall %uint %f0 %x\nOpStore %out %result"


@dataclass
class Example:
    name: str
    text: str
    survivor: str  # An opcode that is left if, and only if, there is a remark.
    remark: str | None
    # spirv-val refuses recursion for Vulkan, and is too slow on the largest results.
    validator_flags: tuple[str, ...] | None = assembly.VALIDATOR_FLAGS


def guarded_call(name: str, callee: str) -> str:
    """Each inlined copy nests one level deeper."""
    return unary_function(name, f"""
        %{name}_more = OpULessThan %bool %{name}_x %u7
        OpSelectionMerge %{name}_end None
        OpBranchConditional %{name}_more %{name}_then %{name}_end
        %{name}_then = OpLabel
        %{name}_in = OpAccessChain %pointer %input %u0 %{name}_x
        %{name}_y = OpLoad %uint %{name}_in
        %{name}_r = OpFunctionCall %uint %{callee} %{name}_y
        OpStore %{name}_in %{name}_r
        OpBranch %{name}_end
        %{name}_end = OpLabel
        OpReturnValue %{name}_x
    """)


def cycle(length: int) -> str:
    return shader(CALL_FIRST,
                  "".join(guarded_call(f"f{n}", f"f{(n + 1) % length}") for n in range(length)))


def leaf(number: int) -> str:
    return unary_function(f"f{number}", f"%r = OpBitReverse %uint %f{number}_x\n"
                                        f"%s = OpIMul %uint %r %f{number}_x\nOpReturnValue %s")


def nested_calls(depth: int) -> str:
    return shader(CALL_FIRST,
                  "".join(guarded_call(f"f{n}", f"f{n + 1}") for n in range(depth)) + leaf(depth))


def doubling_calls(depth: int) -> str:
    return shader(CALL_FIRST, "".join(unary_function(f"f{n}", f"""
        %f{n}_a = OpFunctionCall %uint %f{n + 1} %f{n}_x
        %f{n}_b = OpFunctionCall %uint %f{n + 1} %f{n}_a
        OpReturnValue %f{n}_b""") for n in range(depth)) + leaf(depth))


def nested_loops(depth: int, trips: int) -> str:
    text = "OpStore %out %x"
    for n in reversed(range(depth)):
        text = f"""
            OpBranch %before{n}
            %before{n} = OpLabel
            OpBranch %loop{n}
            %loop{n} = OpLabel
            %i{n} = OpPhi %uint %u0 %before{n} %next{n} %continue{n}
            %more{n} = OpULessThan %bool %i{n} %trips
            OpLoopMerge %end{n} %continue{n} Unroll
            OpBranchConditional %more{n} %body{n} %end{n}
            %body{n} = OpLabel
            {text}
            OpBranch %continue{n}
            %continue{n} = OpLabel
            %next{n} = OpIAdd %uint %i{n} %u1
            OpBranch %loop{n}
            %end{n} = OpLabel"""
    return shader(text, definitions=f"%trips = OpConstant %uint {trips}")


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

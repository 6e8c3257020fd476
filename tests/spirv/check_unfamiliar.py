"""Checks that what pinhole does not know is kept and reported, and that the rest is optimized.

Each module is written with something ordinary, which is disguised by changing a word. Taking the
disguise off the result lets spirv-val and spirv-dis judge it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import assembly, binary, tools
from harness.script import Failure, check_each, run_test

UNASSIGNED = 0xFFF0
OP_EXTENSION, OP_EXT_INST_IMPORT, OP_EXT_INST, OP_CAPABILITY = 10, 11, 12, 17
OP_TYPE_SAMPLER, OP_COPY_MEMORY, OP_DECORATE, OP_BIT_REVERSE = 26, 63, 71, 204
OP_UNREACHABLE = 255
CAPABILITY_INT64, DECORATION_RELAXED, GLSL_FIND_LSB = 11, 0, 73

# Changes the words of one instruction to the disguise, or back.
Swap = Callable[[list[int]], None]


def swap_opcode(ordinary: int) -> Swap:
    def swap(words: list[int]) -> None:
        if words[0] & 0xFFFF in (ordinary, UNASSIGNED):
            words[0] ^= ordinary ^ UNASSIGNED
    return swap


def swap_operand(opcode: int, at: int, ordinary: int) -> Swap:
    def swap(words: list[int]) -> None:
        if words[0] & 0xFFFF == opcode and words[at] in (ordinary, UNASSIGNED):
            words[at] ^= ordinary ^ UNASSIGNED
    return swap


def swap_name(opcode: int, at: int) -> Swap:
    def swap(words: list[int]) -> None:
        if words[0] & 0xFFFF == opcode:
            words[at] ^= 1
    return swap


def shader(body: str, **sections: str) -> str:
    """After `body` comes a product of constants, which must be folded in the same function."""
    return assembly.shader(
        body + "\n%product = OpIMul %uint %u2 %u3\nOpStore %out %product", **sections)


@dataclass
class Example:
    name: str
    text: str
    swap: Swap
    remark: str
    counts: dict[str, int]
    is_optimized: bool = True


GLSL = '%glsl = OpExtInstImport "GLSL.std.450"'
UNUSED_CALL = "%sum = OpIAdd %uint %x %u0\n%unused = OpExtInst %uint %glsl FindILsb %sum"

EXAMPLES = [
    Example("an unused result, and the operand that a rule would remove",
            shader("%sum = OpIAdd %uint %x %u0\n%unused = OpBitReverse %uint %sum"),
            swap_opcode(OP_BIT_REVERSE), "unfamiliar opcode", {"OpBitReverse": 1, "OpIAdd": 1}),
    Example("memory is read again after it",
            shader("""%a = OpBitReverse %uint %x
                      %again = OpLoad %uint %in
                      %b = OpBitReverse %uint %again"""),
            swap_opcode(OP_BIT_REVERSE), "unfamiliar opcode", {"OpBitReverse": 2, "OpLoad": 2}),
    Example("a local variable that it mentions",
            shader("OpStore %local %u1\nOpCopyMemory %out %local\nOpStore %local %u2"),
            swap_opcode(OP_COPY_MEMORY), "unfamiliar opcode", {"OpVariable": 1, "OpStore": 3}),
    Example("a function that holds it is not copied",
            shader("%a = OpFunctionCall %uint %f %x\n%b = OpFunctionCall %uint %f %a",
                   functions=assembly.unary_function(
                       "f", "%r = OpBitReverse %uint %f_x\nOpReturnValue %r")),
            swap_opcode(OP_BIT_REVERSE), "unfamiliar opcode", {"OpBitReverse": 1}),
    Example("a loop that holds it is not unrolled",
            shader("""OpBranch %loop
                      %loop = OpLabel
                      %i = OpPhi %uint %u0 %entry %next %loop
                      %r = OpBitReverse %uint %i
                      %next = OpIAdd %uint %i %u1
                      %more = OpULessThan %bool %next %u3
                      OpLoopMerge %end %loop Unroll
                      OpBranchConditional %more %loop %end
                      %end = OpLabel"""),
            swap_opcode(OP_BIT_REVERSE), "unfamiliar opcode", {"OpLoopMerge": 1}),
    Example("its operand comes from an inlined call and a branch that goes",
            shader("""%a = OpFunctionCall %uint %f %x
                      %always = OpULessThan %bool %u0 %u1
                      OpSelectionMerge %join None
                      OpBranchConditional %always %then %join
                      %then = OpLabel
                      OpBranch %join
                      %join = OpLabel
                      %either = OpPhi %uint %a %then %u4 %entry
                      %r = OpBitReverse %uint %either""",
                   functions=assembly.unary_function("f", "OpReturnValue %f_x")),
            swap_opcode(OP_BIT_REVERSE), "unfamiliar opcode", {"OpBitReverse": 1}),
    Example("a terminator",
            shader("""%zero = OpIEqual %bool %x %u0
                      OpSelectionMerge %join None
                      OpBranchConditional %zero %then %join
                      %then = OpLabel
                      OpUnreachable
                      %join = OpLabel"""),
            swap_opcode(OP_UNREACHABLE), "left as it is", {"OpUnreachable": 1}, False),
    Example("a type",
            shader("%handle = OpLoad %Sampler %sampler\n%copy = OpCopyObject %Sampler %handle",
                   annotations="OpDecorate %sampler DescriptorSet 0\nOpDecorate %sampler Binding 2",
                   definitions="""%Sampler = OpTypeSampler
                                  %sampler_pointer = OpTypePointer UniformConstant %Sampler
                                  %sampler = OpVariable %sampler_pointer UniformConstant"""),
            swap_opcode(OP_TYPE_SAMPLER), "unfamiliar opcode", {}),
    Example("a decoration",
            shader("%sum = OpIAdd %uint %x %u0\nOpStore %in %sum",
                   annotations="OpDecorate %sum RelaxedPrecision"),
            swap_operand(OP_DECORATE, 2, DECORATION_RELAXED), "unfamiliar operand", {"OpIAdd": 1}),
    Example("a capability", shader("", extensions="OpCapability Int64"),
            swap_operand(OP_CAPABILITY, 1, CAPABILITY_INT64), "unfamiliar capability", {}),
    Example("an extension", shader("", extensions='OpExtension "SPV_KHR_float_controls"'),
            swap_name(OP_EXTENSION, 3), "unfamiliar extension", {}),
    Example("an instruction set", shader(UNUSED_CALL, extensions=GLSL),
            swap_name(OP_EXT_INST_IMPORT, 2), "unfamiliar", {"OpExtInst": 1, "OpIAdd": 1}),
    Example("an instruction of a known set", shader(UNUSED_CALL, extensions=GLSL),
            swap_operand(OP_EXT_INST, 4, GLSL_FIND_LSB), "unfamiliar extended instruction",
            {"OpExtInst": 1, "OpIAdd": 1}),
]


def apply(swap: Swap, module: Path) -> None:
    words = binary.read_words(module)
    before = list(words)
    for at, _, length in binary.instruction_spans(before):
        instruction = words[at:at + length]
        swap(instruction)
        words[at:at + length] = instruction
    if words == before:
        raise Failure(f"the unfamiliar word is not in {module.name}")
    module.write_bytes(binary.to_bytes(words))


def check_example(example: Example, pinhole: Path, folder: Path) -> None:
    original, optimized = folder / "in.spv", folder / "out.spv"
    assembly.assemble(example.text, original)
    tools.validate(original, assembly.VALIDATOR_FLAGS)
    apply(example.swap, original)
    remarks = tools.optimize(pinhole, original, optimized)
    if not any(example.remark in remark for remark in remarks):
        raise Failure(f"no remark contains {example.remark!r}: {remarks}")
    apply(example.swap, optimized)
    tools.validate(optimized, assembly.VALIDATOR_FLAGS)
    counts = assembly.count_opcodes(optimized)
    for opcode, count in {**example.counts, "OpIMul": 0 if example.is_optimized else 1}.items():
        if counts[opcode] != count:
            raise Failure(f"expected {count} of {opcode}, found {counts[opcode]}")


if __name__ == "__main__":
    run_test(lambda: check_each(__doc__, EXAMPLES, check_example))

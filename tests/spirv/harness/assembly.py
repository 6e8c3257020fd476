"""Compute shaders in SPIR-V assembly, for scripts that need modules which no compiler writes."""

from collections import Counter
from pathlib import Path

from . import listing, tools

ENV = "vulkan1.1"
VALIDATOR_FLAGS = ("--target-env", ENV)
CONSTANTS = "\n".join(f"%u{n} = OpConstant %uint {n}" for n in range(8))


def shader(body: str, functions: str = "", extensions: str = "", annotations: str = "",
           definitions: str = "") -> str:
    """`body` continues the block %entry, in which %x is the first input word and %out points to
    the first output word. It must leave its last block open."""
    return f"""
        OpCapability Shader
        {extensions}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {annotations}
        OpDecorate %array ArrayStride 4
        OpDecorate %Buffer Block
        OpMemberDecorate %Buffer 0 Offset 0
        OpDecorate %input DescriptorSet 0
        OpDecorate %input Binding 0
        OpDecorate %output DescriptorSet 0
        OpDecorate %output Binding 1
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %action = OpTypeFunction %void
        %unary = OpTypeFunction %uint %uint
        %array = OpTypeRuntimeArray %uint
        %Buffer = OpTypeStruct %array
        %buffer_pointer = OpTypePointer StorageBuffer %Buffer
        %pointer = OpTypePointer StorageBuffer %uint
        %local_pointer = OpTypePointer Function %uint
        %input = OpVariable %buffer_pointer StorageBuffer
        %output = OpVariable %buffer_pointer StorageBuffer
        {CONSTANTS}
        {definitions}
        %main = OpFunction %void None %action
        %entry = OpLabel
        %local = OpVariable %local_pointer Function
        %in = OpAccessChain %pointer %input %u0 %u0
        %out = OpAccessChain %pointer %output %u0 %u0
        %x = OpLoad %uint %in
        {body}
        OpReturn
        OpFunctionEnd
        {functions}
    """


def unary_function(name: str, body: str) -> str:
    """Its parameter is %NAME_x."""
    return f"""
        %{name} = OpFunction %uint None %unary
        %{name}_x = OpFunctionParameter %uint
        %{name}_entry = OpLabel
        {body}
        OpFunctionEnd
    """


def assemble(text: str, module: Path) -> None:
    tools.run_checked([tools.find("spirv-as"), "--target-env", ENV, "-", "-o", module], stdin=text)


def count_opcodes(module: Path) -> Counter[str]:
    return Counter(each.opcode for each in listing.function_code(listing.read_listing(module)))

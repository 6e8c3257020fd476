"""Inputs that both tests use."""

import struct
import subprocess

from support import tool

MARKUP = """<img src=x onerror=alert(1)><!--<script>"'&amp;\\"""
END_OF_SCRIPT = "</script><b>"


def assembled(body: str, preamble: str = "", declarations: str = "") -> bytes:
    """A compute shader whose main() has this body after its first label."""
    text = f"""OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {preamble}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %pointer = OpTypePointer Workgroup %uint
        %shared = OpVariable %pointer Workgroup
        {declarations}
        %main = OpFunction %void None %signature
        %entry = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"""
    return subprocess.run([tool("spirv-as"), "--target-env", "vulkan1.1", "-", "-o", "-"],
                          input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def named_module(name: bytes) -> bytes:
    """Its variable, and with a `_` after it its block, have a name that may be any bytes."""
    blank = "@" * len(name)
    module = assembled("%x = OpLoad %uint %shared\n%y = OpIAdd %uint %x %zero\nOpStore %shared %y",
                       f'OpName %shared "{blank}"\nOpName %entry "{blank}_"')
    return module.replace(blank.encode(), name)


def dividing_by_zero(count: int) -> bytes:
    """Each of its `count` divisions is a missed rewrite."""
    return assembled(
        "\n".join(f"%q{i} = OpUDiv %uint %n{i} %zero\nOpAtomicStore %shared %n1 %zero %q{i}"
                  for i in range(1, count + 1)),
        declarations="\n".join(f"%n{i} = OpConstant %uint {i + 1}" for i in range(1, count + 1)))


def with_remarks(module: bytes, count: int) -> bytes:
    """Adds unfamiliar extensions after the first capability."""
    extension = struct.pack("<I", 3 << 16 | 10) + b"SPV_NEW\0"
    return module[:28] + extension * count + module[28:]


def teal(comments: bytes) -> bytes:
    return b"#pragma version 10\n" + comments + b"pushint 1\nreturn\n"

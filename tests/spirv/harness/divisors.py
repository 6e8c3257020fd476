"""Tells apart the inputs under which a module divides by zero, which is undefined behaviour."""

import re
from pathlib import Path

from . import binary, tools

DIVISION = re.compile(r"^ *%(\d+) = (Op(?:UDiv|SDiv|UMod|SMod|SRem)) (%\d+) (%\d+) (%\d+)$", re.M)

# b | ~b is -1 in any integer type, so no constant has to be declared.
GUARDED = r"""%not\1 = OpNot \3 \5
%all\1 = OpBitwiseOr \3 \5 %not\1
%one\1 = OpSNegate \3 %all\1
%divisor\1 = OpExtInst \3 %glsl UMax \5 %one\1
%\1 = \2 \3 \4 %divisor\1"""


def write_guarded(module: Path, guarded: Path) -> None:
    """The copy divides by 1 where the module would divide by 0, and is otherwise the same."""
    text = DIVISION.sub(GUARDED, tools.disassemble(module, "--raw-id"))
    text = text.replace("OpMemoryModel", '%glsl = OpExtInstImport "GLSL.std.450"\nOpMemoryModel', 1)
    minor_version = binary.read_words(module)[1] >> 8 & 0xff
    tools.run_checked([tools.find("spirv-as"), "--target-env", f"spv1.{minor_version}", "-", "-o",
                       guarded], text)

"""Measures the size of a SPIR-V module, without relying on either optimizer's parser."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HEADER_WORDS = 5
BYTE_ORDER_OF_MAGIC = {b"\x03\x02\x23\x07": "<", b"\x07\x23\x02\x03": ">"}

OP_EXT_INST_IMPORT = 11
OP_FUNCTION = 54
OP_FUNCTION_END = 56
LINE_OPCODES = {8, 317}  # OpLine, OpNoLine
EXT_INST_OPCODES = {12, 4433}  # OpExtInst, OpExtInstWithForwardRefsKHR
EXT_INST_SET_OPERAND = 2

Words = tuple[int, ...]


class MalformedModule(Exception):
    """The file cannot be split into SPIR-V instructions."""


@dataclass(frozen=True)
class ModuleSize:
    instructions: int
    bytes: int


def split_instructions(data: bytes) -> Iterator[tuple[int, Words]]:
    """Yields each instruction's opcode and operands."""
    byte_order = BYTE_ORDER_OF_MAGIC.get(data[:4])
    if byte_order is None or len(data) % 4 != 0 or len(data) < 4 * HEADER_WORDS:
        raise MalformedModule("not a SPIR-V module")
    words: Words = struct.unpack(f"{byte_order}{len(data) // 4}I", data)
    offset = HEADER_WORDS
    while offset < len(words):
        length, opcode = divmod(words[offset], 1 << 16)
        if length == 0 or offset + length > len(words):
            raise MalformedModule(f"bad instruction length at word {offset}")
        yield opcode, words[offset + 1:offset + length]
        offset += length


def is_non_semantic_name(name: Words) -> bool:
    return struct.pack(f"<{len(name)}I", *name).startswith(b"NonSemantic.")


def count_instructions(data: bytes) -> int:
    """Counts from OpFunction to OpFunctionEnd, without lines and non-semantic instructions."""
    non_semantic_sets: set[int] = set()
    in_function = False
    count = 0
    for opcode, operands in split_instructions(data):
        if opcode == OP_EXT_INST_IMPORT and is_non_semantic_name(operands[1:]):
            non_semantic_sets.add(operands[0])
        in_function = in_function or opcode == OP_FUNCTION
        non_semantic = (opcode in EXT_INST_OPCODES and len(operands) > EXT_INST_SET_OPERAND
                        and operands[EXT_INST_SET_OPERAND] in non_semantic_sets)
        if in_function and opcode not in LINE_OPCODES and not non_semantic:
            count += 1
        in_function = in_function and opcode != OP_FUNCTION_END
    return count


def read_size(module: Path) -> ModuleSize:
    data = module.read_bytes()
    return ModuleSize(count_instructions(data), len(data))

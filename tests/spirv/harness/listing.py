"""SPIR-V modules as instructions, read through spirv-dis so that no grammar is needed here."""

import re
from pathlib import Path
from typing import NamedTuple

from . import tools

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|;[^\n]*|\n|\S+', re.DOTALL)


class Instruction(NamedTuple):
    result: str  # Such as "%7", or empty.
    opcode: str
    operands: list[str]


def read_listing(module: Path) -> list[Instruction]:
    listing = []
    line: list[str] = []
    for token in TOKEN.findall(tools.disassemble(module, "--raw-id", "--no-indent") + "\n"):
        if token == "\n" and line:
            result, rest = (line[0], line[2:]) if line[0].startswith("%") else ("", line)
            listing.append(Instruction(result, rest[0], rest[1:]))
            line = []
        elif token[0] not in ";\n":
            line.append(token)
    return listing


def function_code(listing: list[Instruction]) -> list[Instruction]:
    for at, instruction in enumerate(listing):
        if instruction.opcode == "OpFunction":
            return listing[at:]
    return []


def decorations_by_id(listing: list[Instruction]) -> dict[str, list[list[str]]]:
    """With groups flattened. A member's decoration starts with "member" and its index."""
    found: dict[str, list[list[str]]] = {}
    for _, opcode, operands in listing:
        if opcode.startswith("OpDecorate"):
            found.setdefault(operands[0], []).append(operands[1:])
        elif opcode.startswith("OpMemberDecorate"):
            found.setdefault(operands[0], []).append(["member", *operands[1:]])
    for _, opcode, operands in listing:
        if opcode == "OpGroupDecorate":
            for target in operands[1:]:
                found.setdefault(target, []).extend(found.get(operands[0], []))
        elif opcode == "OpGroupMemberDecorate":
            for target, member in zip(operands[1::2], operands[2::2]):
                found.setdefault(target, []).extend(
                    ["member", member, *decoration] for decoration in found.get(operands[0], []))
    return found

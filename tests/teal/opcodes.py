"""The product's table of opcodes and fields, for tests that check it or choose from it."""

import re
from dataclasses import dataclass

from support import ROOT


@dataclass(frozen=True)
class Opcode:
    name: str
    code: int
    immediates: str
    arguments: str
    results: str
    version: int
    cost: int
    traits: str


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    length: int
    version: int
    set_version: int


def _rows(file: str, macro: str) -> list[list[str]]:
    text = (ROOT / "src" / "targets" / "teal" / file).read_text()
    return [[cell.strip().strip("\"'") for cell in row.split(",")]
            for row in re.findall(rf"^{macro}\(([^)]*)\)", text, re.MULTILINE)]


OPCODES = {row[1]: Opcode(row[1], int(row[2], 0), row[3], row[4], row[5], int(row[6]), int(row[7]),
                          row[8])
           for row in _rows("opcodes.def", "TEAL_OPCODE") if row[1]}
FIELDS = {row[2]: Field(row[2], row[3], int(row[4]), int(row[5]), int(row[6]))
          for row in _rows("fields.def", "TEAL_FIELD")}

#!/usr/bin/env python3
"""Refreshes the tables in src/targets/spirv/grammar from spirv.core.grammar.json.

The tables hold only facts: numbers, names, and which words are ids. grammar.h explains the
letters. Use the grammar of spirv-headers 1.4.350 or later.
"""
import argparse
import json
from pathlib import Path
from typing import Any, Iterator

Json = dict[str, Any]

OUTPUT = Path(__file__).resolve().parent.parent / "src/targets/spirv/grammar"
NOTICE = "/* Written by scripts/update_spirv_grammar.py, for SPIR-V {}.{} revision {}. */\n"

LETTERS = {
    "IdResultType": "T",
    "IdResult": "R",
    "LiteralString": "s",
    "LiteralContextDependentNumber": "l*l",
    "LiteralSpecConstantOpInteger": "o",
    "PairLiteralIntegerIdRef": "l",
    "PairIdRefLiteralInteger": "il",
    "PairIdRefIdRef": "ii",
}
# Enumerations that take further operands, or whose unfamiliar values call for care.
ENUMERATIONS = {
    "BuiltIn": "B",
    "Capability": "C",
    "Decoration": "D",
    "ExecutionMode": "E",
    "StorageClass": "S",
    "TensorAddressingOperands": "A",
    "ImageOperands": "I",
    "LoopControl": "L",
    "MemoryAccess": "M",
    "TensorOperands": "O",
}


def layout(operands: list[Json]) -> str:
    letters = ""
    for operand in operands:
        kind = operand["kind"]
        quantifier = operand.get("quantifier", "")
        if quantifier == "*" or quantifier not in letters:
            letters += quantifier
        default = "i" if kind.startswith("Id") else "l"
        letters += LETTERS.get(kind) or ENUMERATIONS.get(kind) or default
    return letters


def instruction_rows(grammar: Json) -> Iterator[str]:
    for instruction in grammar["instructions"]:
        name = instruction["opname"].removeprefix("Op")
        operands = layout(instruction.get("operands", []))
        yield f'SPV_INSTRUCTION({name}, {instruction["opcode"]}, "{operands}")'


def enumerant_rows(grammar: Json) -> Iterator[str]:
    for kind in grammar["operand_kinds"]:
        name = kind["kind"]
        enumerants = kind.get("enumerants", [])
        if name not in ENUMERATIONS:
            if any("parameters" in enumerant for enumerant in enumerants):
                raise SystemExit(f"{name} takes operands: give it a letter here and in grammar.c")
            continue
        for enumerant in enumerants:
            operands = layout(enumerant.get("parameters", []))
            yield (f"SPV_ENUMERANT('{ENUMERATIONS[name]}', {name}{enumerant['enumerant']}, "
                   f'{enumerant["value"]}, "{operands}")')


def extension_rows(grammar: Json) -> Iterator[str]:
    entries = list(grammar["instructions"])
    for kind in grammar["operand_kinds"]:
        entries += kind.get("enumerants", [])
    for name in sorted({name for entry in entries for name in entry.get("extensions", [])}):
        yield f'SPV_EXTENSION("{name}")'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path, help="the path of spirv.core.grammar.json")
    grammar = json.loads(parser.parse_args().grammar.read_text(encoding="utf-8"))
    notice = NOTICE.format(grammar["major_version"], grammar["minor_version"], grammar["revision"])
    tables = {"instructions": instruction_rows, "enumerants": enumerant_rows,
              "extensions": extension_rows}
    for name, rows in tables.items():
        text = notice + "".join(row + "\n" for row in rows(grammar))
        (OUTPUT / f"{name}.def").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

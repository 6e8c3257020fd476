"""Checks the tables of opcodes and fields, and what the assembler makes of each, against
go-algorand's langspec."""

import json
import re
from typing import Any

from opcodes import FIELDS, OPCODES
from harness import SHARED, finish, pinhole, program
from support import ROOT, require_folder

SAMPLES = {"uint8": ("4", "04"), "int8": ("-2", "fe"), "varuint": ("300", "ac02"),
           "varuint length, bytes": ("0xab", "01ab"), "varint (zigzag)": ("end", "00"),
           "varuint count, [varuint ...]": ("1 2", "020102"),
           "varuint count, [varuint length, bytes ...]": ("0xab 0x", "0201ab00"),
           "varuint count, [int16 (big-endian) ...]": ("end end", "0200000000")}
BLOCKS = {"intc": ("intcblock 1 2 3 4 5\n", "20050102030405"),
          "bytec": ("bytecblock 0x 0x 0x 0x 0x\n", "26050000000000")}


def plain_types(names: list[str]) -> str:
    return "".join("a" if name == "any" else "i" if name in ("uint64", "bool") else "b"
                   for name in names)


def plain_letters(letters: str) -> str:
    return letters.replace("t", "i").replace("h", "b")


def priced_costs() -> dict[str, list[list[int]]]:
    """Base, step and chunk for each field, from the table in opcodes.c."""
    text = (ROOT / "src" / "targets" / "teal" / "opcodes.c").read_text()
    return {name.lower(): [[int(number) for number in re.findall(r"\d+", entry)][:3]
                           for entry in entries.split("}")]
            for name, entries in re.findall(r"\[TEAL_(\w+)\] =\s*\{\{(.*?)\}\}", text, re.DOTALL)}


def costs_agree(spec: Any) -> bool:
    wanted = [[int(number) for number in re.findall(r"\d+", cost.split("=")[-1])]
              for cost in spec["DocCost"].split(";")]
    opcode = OPCODES[spec["Name"]]
    ours = priced_costs()[opcode.name] if "PRICED" in opcode.traits else [[opcode.cost]]
    return wanted in (ours, ours * len(wanted))


def table_faults(spec: Any) -> list[str]:
    opcode = OPCODES[spec["Name"]]
    code = bytes(spec["Opcode"] if isinstance(spec["Opcode"], list) else [spec["Opcode"]])
    modes = 2 if "APP" in opcode.traits else 1 if "SIG" in opcode.traits else 3
    types = plain_types(spec.get("Args", [])), plain_types(spec.get("Returns", []))
    checks = {"code": opcode.code == int.from_bytes(code), "cost": costs_agree(spec),
              "version": opcode.version == spec["IntroducedVersion"],
              "modes": modes == spec["Modes"],
              "types": "SHAPED" in opcode.traits
              or types == (plain_letters(opcode.arguments), plain_letters(opcode.results))}
    for detail in spec.get("ArgDetails", []):
        field = FIELDS[detail["Name"]]
        is_set = opcode.name in ("itxn_field", "app_params_set")
        version = field.set_version if is_set else field.version
        kind = detail.get("Type", "any").replace("address", "[32]byte")
        length = re.match(r"\[(\d+)\]", kind)
        checks[field.name] = (
            max(version, opcode.version) == max(detail.get("Version", 1), opcode.version)
            and plain_letters(field.type) == plain_types([kind])
            and (field.type == "t") == (kind == "bool")
            and field.length == (int(length[1]) if length else 0))
    return [f"{opcode.name}: wrong {what}" for what, holds in checks.items() if not holds]


def encoding_faults(spec: Any) -> list[str]:
    """Assembles the opcode once, or once with each of its fields."""
    name = spec["Name"]
    source, wanted = BLOCKS.get(name, ("", ""))
    for detail in spec.get("ArgDetails", [None]):
        source += name
        wanted += OPCODES[name].code.to_bytes(1 + (OPCODES[name].code > 255)).hex()
        for note in spec.get("ImmediateNote", []):
            text, encoded = ((detail["Name"], f"{detail['ByteEncoding']:02x}")
                             if "Reference" in note else SAMPLES[note["Encoding"]])
            source, wanted = f"{source} {text}", wanted + encoded
        source += "\n"
    finished = pinhole("compile", "--target=teal", "-", "-o", "-",
                       stdin=program(f"#pragma autosalt false\n{source}end:", 13))
    if finished.stdout.hex() == "0d" + wanted:
        return []
    return [f"{name}: wrong bytes {finished.stdout.hex()} {finished.stderr.decode()}"]


def main() -> None:
    require_folder(SHARED)
    specs = json.loads(next(SHARED.rglob("langspec_v13.json")).read_text())["Ops"]
    faults = [fault for spec in specs for fault in table_faults(spec) + encoding_faults(spec)]
    known = {spec["Name"] for spec in specs} | {
        detail["Name"] for spec in specs for detail in spec.get("ArgDetails", [])}
    faults += [f"{name} is not in the langspec"
               for name in sorted({*OPCODES, *FIELDS} - known - {"int", "byte", "addr", "method"})]
    finish(faults, f"{len(specs)} opcodes and {len(FIELDS)} fields")


if __name__ == "__main__":
    main()

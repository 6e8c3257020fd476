#!/usr/bin/env python3
"""Prints docs/reference.md, the list of every rule and pass.

usage: scripts/write_reference.py [PINHOLE] >docs/reference.md"""

import itertools
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HEADING = """\
# Every rule and pass

`scripts/write_reference.py` generates this page from `pinhole rules` and `pinhole passes`. Each
name, and each file's, is a flag: `-fNAME` or `-fno-NAME`. [Rules](rules.md) explains the notation,
and [Proofs](proofs.md#statuses) the statuses."""


def listing(pinhole: str, command: str) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = json.loads(
        subprocess.run([pinhole, command, "--json"], check=True, stdout=subprocess.PIPE).stdout)
    return entries


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def table(title: str, *columns: str) -> str:
    return f"\n## {title}\n\n{row(*columns)}\n{row(*['---'] * len(columns))}"


def lines(pinhole: str) -> Iterator[str]:
    yield HEADING
    passes = listing(pinhole, "passes")
    yield table("Passes on the IR", "Name", "What it does")
    for entry in passes:
        if entry["on_ir"]:
            yield row(f"`{entry['name']}`", entry["summary"])
    own = [use | {"name": entry["name"]} for entry in passes for use in entry["families"]]
    for family in dict.fromkeys(use["family"] for use in own):
        yield table(f"Passes for {family}", "Name", "What it does", "On")
        for use in own:
            if use["family"] == family:
                yield row(f"`{use['name']}`", use["summary"].replace("<", "&lt;"), use["on"])
    for file, rules in itertools.groupby(listing(pinhole, "rules"),
                                         lambda entry: str(entry["file"])):
        yield table(f"{file}.rules", "Name", "Rule", "Proof")
        for entry in rules:
            yield row(f"`{entry['name']}`", f"`{entry['rule']}`", entry["status"])


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[1] / "build" / "pinhole"
    print(*lines(sys.argv[1] if len(sys.argv) > 1 else str(default)), sep="\n")

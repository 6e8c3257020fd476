#!/usr/bin/env python3
"""Checks the layers of docs/architecture.md against the sources. Prints each breach."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each layer, and those that it may include besides what they may.
LAYERS: dict[str, list[str]] = {
    "base": [],
    "ir": ["base"],
    "rules": ["ir"],
    "prove": ["rules"],
    "passes": ["rules"],
    "targets": ["passes"],
    "driver": ["targets", "prove"],
    "library": ["driver"],
    "compat": ["targets"],
    "cli": ["driver", "compat"],
}
# Code for one family outside its own folder.
FAMILY_OF = {"compat": "spirv", "cli/spirv_opt": "spirv"}
LISTS_THE_FAMILIES = {"cli/commands.c", "cli/main.c"}
IS_A_PROGRAM = ("cli/", "rules/generator/")
PRINTS_OR_EXITS = re.compile(r"\b(?:_?exit|v?printf|puts|putchar|perror|signal|sigaction)\(|"
                             r"\bstd(?:out|err)\b")
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.S)
CHECKED_ONLY = re.compile(r"#ifdef PH_CHECKED\n.*?#e(?:lse|ndif)", re.S)


def below(layer: str) -> set[str]:
    return {layer}.union(*map(below, LAYERS[layer]))


def family_of(name: str, families: set[str]) -> str | None:
    layer, *rest = name.split("/")
    if layer in ("targets", "cli") and len(rest) > 1 and rest[0] in families:
        return rest[0]
    return next((family for folder, family in FAMILY_OF.items()
                 if name.startswith(folder + "/")), None)


def breaches(source: Path) -> Iterator[str]:
    families = {path.name for path in (source / "targets").iterdir() if path.is_dir()}
    for path in sorted(source.rglob("*")):
        if path.suffix not in (".c", ".h", ".def"):
            continue
        name, text = path.relative_to(source).as_posix(), path.read_text()
        layer = name.split("/")[0]
        if layer not in LAYERS:
            yield f"{path}: '{layer}' is not a layer"
            continue
        for included in re.findall(r'^#\s*include "([^"]+)"', text, re.M):
            other = included.split("/")[0]
            if ".." in included or (other in LAYERS and other not in below(layer)):
                yield f"{path}: {layer} may not include {included}"
            elif (family_of(included, families) not in (None, family_of(name, families))
                  and name not in LISTS_THE_FAMILIES):
                yield f"{path}: only that target's own code may include {included}"
        code = CHECKED_ONLY.sub("", COMMENT_OR_STRING.sub("", text))
        if not name.startswith(IS_A_PROGRAM) and (found := PRINTS_OR_EXITS.search(code)):
            yield f"{path}: only a program may use {found[0].rstrip('(')}"


def main() -> int:
    default = Path(__file__).resolve().parents[1] / "src"
    found = list(breaches(Path(sys.argv[1]) if len(sys.argv) > 1 else default))
    for breach in found:
        print(breach, file=sys.stderr)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())

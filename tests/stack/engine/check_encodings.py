#!/usr/bin/env python3
"""Has llvm-mc disassemble what the JIT's assembler encodes, and compares that with what was meant.

llvm-mc also reads the intended text and prints it again, so both are spelt its way.
"""

import re
import shutil
import subprocess
import sys

SKIPPED = 77


def llvm_mc(program: str, options: list[str], lines: list[str]) -> list[str]:
    result = subprocess.run([program, "--triple=x86_64", *options], input="\n".join(lines),
                            capture_output=True, text=True)
    if result.returncode or result.stderr:
        sys.exit(result.stderr[:2000])
    instructions = (line.partition("#")[0].split() for line in result.stdout.splitlines())
    return ["nop" if words[0].startswith("nop") else " ".join(words)
            for words in instructions if words and not words[0].startswith(".")]


def with_syntax(text: str) -> str:
    """Only AT&T's takes a number as the target of a jump."""
    is_jump = re.fullmatch(r"(j\w+|call) -?\d+", text)
    return f"{'.att_syntax' if is_jump else '.intel_syntax noprefix'}\n{text}"


def main() -> None:
    program = shutil.which("llvm-mc") or shutil.which("llvm-mc-14")
    if not program:
        print("skipped: llvm-mc is not on PATH")
        sys.exit(SKIPPED)
    listing = subprocess.run(sys.argv[1:], capture_output=True, text=True, check=True).stdout
    rows = [line.split("\t") for line in listing.splitlines()]
    found = llvm_mc(program, ["--disassemble"], [encoding for encoding, _ in rows])
    meant = llvm_mc(program, [], [with_syntax(text) for _, text in rows])
    for (encoding, _), actual, expected in zip(rows, found, meant, strict=True):
        if actual != expected:
            sys.exit(f"{encoding} is '{actual}', not '{expected}'")
    print(f"{len(rows)} encodings agree")


if __name__ == "__main__":
    main()

"""Runs programs in each of pinhole's engines. $PINHOLE names the one to test."""

import os
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path

import assemble
import support

SHARED = support.SHARED_ROOT / "stack"
# How many times the usual amount of work to do. It also brings in the slowest programs.
EFFORT = int(os.environ.get("PINHOLE_EFFORT", "1"))

# Short programs reach the compilers only if those do not wait for them to warm up.
ENGINES = (
    ("-O0",),
    (),
    ("--warm-up=0",),
    ("--warm-up=1",),
    ("--engine=interpreter", "--warm-up=0"),
)


@dataclass
class Result:
    output: bytes
    status: int
    message: str


def shared(folder: str = ".") -> Path:
    if not (SHARED / folder).is_dir():
        raise unittest.SkipTest(f"there is no {SHARED / folder}")
    return SHARED / folder


class Case(support.Case):
    def whitespace(self, text: str) -> str:
        return self.write("p.ws", assemble.whitespace(text))

    def eta(self, text: str) -> str:
        return self.write("p.eta", assemble.eta(text))

    def execute(self, *command: str | Path, stdin: bytes = b"") -> Result:
        finished = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True,
                                  timeout=support.HANG_SECONDS)
        return Result(finished.stdout, finished.returncode, finished.stderr.decode())

    def run_program(self, *arguments: str, stdin: bytes = b"") -> Result:
        return self.execute(support.PINHOLE, "run", *arguments, stdin=stdin)

    def build(self, *arguments: str) -> Path:
        """Through LLVM IR. clang takes its time to optimize that, so it is seldom asked to."""
        self.pinhole("compile", *arguments, "-o", "built.ll")
        built = self.execute(support.tool("clang"), "-O2" if EFFORT > 1 else "-O0", "-w",
                             "built.ll", "-o", "built")
        self.assertEqual(built.status, 0, built.message)
        return self.folder / "built"

    def listing(self, *arguments: str) -> str:
        """The optimized code, with semicolons between its instructions."""
        lines = self.optimized("--emit=il", *arguments).decode().splitlines()
        return "; ".join(line.strip() for line in lines)

"""Finds and runs the outside programs that the benchmarks need."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DEFAULT_PINHOLE = str(ROOT / "build" / "pinhole")

Command = Sequence[str | Path]


class ProgramError(Exception):
    """A program is missing or did not do its job."""


def find_program(name: str, *other_names: str) -> str:
    """Returns the path of the first of these names or paths that can be run."""
    for candidate in (name, *other_names):
        if path := shutil.which(candidate):
            return path
    raise ProgramError(f"cannot find the program {name}")


def first_complaint(output: str) -> str:
    """Picks the line of a failed program's output that best says what went wrong."""
    lines = [line for line in output.splitlines()
             if line.strip() and not line.startswith("remark:")]
    errors = [line for line in lines if "error" in line.lower()]
    return (errors or lines or ["no message"])[0]


def run_program(command: Command) -> str:
    """Returns the standard output of a command that must succeed."""
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            errors="replace")
    if result.returncode != 0:
        complaint = first_complaint(f"{result.stderr}\n{result.stdout}")
        raise ProgramError(f"{Path(command[0]).name}: {complaint}")
    return result.stdout

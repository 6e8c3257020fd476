"""Measures the CPU time and peak memory of one process."""

import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import Command, ProgramError, first_complaint, run_program


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_kib: int


def settled_cost(runs: Sequence[Cost]) -> Cost:
    """Combines repeats. Noise only adds time, but it moves peak memory either way."""
    peaks = sorted(run.peak_kib for run in runs)
    return Cost(min(run.cpu_seconds for run in runs), peaks[len(peaks) // 2])


class Meter:
    """Starts commands through launcher.c, which it first builds in the scratch folder."""

    def __init__(self, scratch: Path, timeout_seconds: int) -> None:
        self._launcher = scratch / "launcher"
        self._timeout_seconds = timeout_seconds
        compiler = shlex.split(os.environ.get("CC") or "cc")
        source = Path(__file__).with_name("launcher.c")
        run_program([*compiler, "-std=c17", "-O2", source, "-o", self._launcher])

    def measure(self, command: Command, stdin: Path = Path(os.devnull)) -> Cost:
        """Raises ProgramError unless the command exits with 0 before the timeout."""
        with stdin.open("rb") as source:
            result = subprocess.run([self._launcher, str(self._timeout_seconds), *command],
                                    stdin=source, capture_output=True, text=True, errors="replace")
        if result.returncode != 0:
            raise ProgramError(first_complaint(result.stderr))
        status, microseconds, peak_kib = map(int, result.stdout.split())
        if status == -signal.SIGALRM:
            raise ProgramError(f"timed out after {self._timeout_seconds} s")
        if status != 0:
            ending = f"exit {status}" if status > 0 else signal.strsignal(-status)
            raise ProgramError(f"{ending}: {first_complaint(result.stderr)}")
        return Cost(microseconds / 1e6, peak_kib)

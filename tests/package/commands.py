"""Runs other programs than pinhole."""

import os
import subprocess
from pathlib import Path

from support import HANG_SECONDS, tool


def run(*command: str | Path, cwd: Path | None = None, **environment: str) -> str:
    """What the command prints. It must succeed."""
    finished = subprocess.run([tool(str(command[0])), *command[1:]], cwd=cwd, text=True,
                              errors="replace", env=os.environ | environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=5 * HANG_SECONDS)
    if finished.returncode:
        raise AssertionError(f"{command} exited with {finished.returncode}:\n{finished.stdout}")
    return finished.stdout

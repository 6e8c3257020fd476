"""What the scripts that check many programs share."""

import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from support import HANG_SECONDS, PINHOLE, ROOT, SHARED_ROOT

SHARED = SHARED_ROOT / "p4"
P4C_FORMS = f"@{ROOT / 'share' / 'p4c.flags'}"


def attempt(*arguments: str | Path, text: str = "") -> subprocess.CompletedProcess[bytes]:
    finished = subprocess.run([PINHOLE, *arguments], input=text.encode(), capture_output=True,
                              timeout=10 * HANG_SECONDS)
    if finished.returncode not in (0, 1):
        sys.exit(f"status {finished.returncode}: {arguments}\n{finished.stderr.decode()}")
    return finished


def run(*arguments: str | Path, text: str = "") -> str:
    finished = attempt(*arguments, text=text)
    if finished.returncode:
        sys.exit(f"pinhole failed: {finished.stderr.decode()}")
    return finished.stdout.decode(errors="replace")


def optimize(text: str, *flags: str) -> str:
    return run("opt", "--target", "p4", "-", *flags, text=text)


def optimize_to_the_end(text: str, *flags: str) -> str:
    """Also requires that a second run accepts the output and changes nothing."""
    output = optimize(text, *flags)
    if patch := optimize(output, *flags, "--diff"):
        sys.exit(f"a second run with {flags} changes the output:\n{patch[:3000]}")
    return output


def sample_paths() -> list[Path]:
    folder = SHARED / "testdata" / "p4_16_samples"
    return sorted(path for path in folder.rglob("*.p4")
                  if "include" not in path.relative_to(folder).parts)


def first_of(sample: Path) -> Path:
    """Where p4c's print of a sample is, if there is one."""
    relative = sample.relative_to(SHARED / "testdata" / "p4_16_samples")
    return (SHARED / "testdata" / "p4_16_samples_outputs" / relative).with_stem(
        sample.stem + "-first")


def finish(problems: list[str]) -> NoReturn:
    print("\n".join(problems[:30]))
    sys.exit(f"{len(problems)} problems" if problems else 0)

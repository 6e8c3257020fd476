"""What the prover's tests share."""

import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def skip_without_solvers() -> None:
    missing = [name for name in ("z3", "cvc5") if not shutil.which(name)]
    if missing:
        print(f"skipped: there is no {' and no '.join(missing)}")
        sys.exit(77)

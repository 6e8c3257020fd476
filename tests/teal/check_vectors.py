"""Runs go-algorand's vectors: as they are, and after -O and -Os.

As they are, the bytes, verdict, cost and logs must match. Optimized, the verdict and logs must, and
after -O the cost may not be higher.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

from harness import SHARED, finish, output_of
from support import require_folder

VARIANTS = [["-O"], ["-O", "--keep-slots=none"], ["-Os"], ["-Os", "--keep-slots=none"]]


def agrees(vector: Any, path: Path, costs: range) -> bool:
    outcome = json.loads(output_of("run", "--json", path))
    return bool(outcome["approved"] == vector["approved"] and (
        not vector["approved"] or (outcome["logs"] == vector["logs"] and outcome["cost"] in costs)))


def main() -> None:
    require_folder(SHARED)
    vectors = [json.loads(line) for line in (SHARED / "vectors.jsonl").read_text().splitlines()]
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{n + 1}.teal") for n in range(len(vectors))]
        for vector, path in zip(vectors, paths):
            path.write_text(vector["source"])
            cost = vector.get("cost", 0)
            if output_of("compile", path, "-o", "-").hex() != vector["bytecode"]:
                faults.append(f"line {path.stem}: wrong bytes")
            if not agrees(vector, path, range(cost, cost + 1)):
                faults.append(f"line {path.stem}: wrong outcome")
        for variant in VARIANTS:
            optimized = Path(folder, "".join(variant))
            output_of("opt", *variant, *paths, "--out-dir", optimized)
            for vector, path in zip(vectors, paths):
                most = vector.get("cost", 0) if variant[0] == "-O" else 700
                if not agrees(vector, optimized / path.name, range(most + 1)):
                    faults.append(f"line {path.stem}: wrong outcome after {' '.join(variant)}")
    finish(faults, f"{len(vectors)} vectors")


if __name__ == "__main__":
    main()

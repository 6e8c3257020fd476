"""Damages the built-in rules, and checks that each survivor is explained in survivors.txt."""

import argparse
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from solvers import ROOT, skip_without_solvers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("damage_rules", help="the program build/damage-rules")
    parser.add_argument("files", nargs="*", help="names of rule files; by default, all")
    options = parser.parse_args()
    skip_without_solvers()

    def damage(file: str) -> list[list[str]]:
        output = subprocess.check_output([options.damage_rules, file], text=True)
        return [line.split(" ", 1) for line in output.splitlines()]

    files = options.files or sorted(path.stem for path in (ROOT / "rules").rglob("*.rules"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = [result for batch in pool.map(damage, files) for result in batch]

    explained = set((ROOT / "tests/prove/survivors.txt").read_text().splitlines())
    unexplained = [what for outcome, what in results
                   if outcome == "survived" and what not in explained]
    outdated = [what for outcome, what in results if outcome == "refuted" and what in explained]
    for outcome, count in Counter(outcome for outcome, _ in results).most_common():
        print(f"{count:5} {outcome}")
    for what in unexplained:
        print(f"survived, and is not in survivors.txt: {what}")
    for what in outdated:
        print(f"refuted, but is in survivors.txt: {what}")
    return 1 if unexplained or outdated or not results else 0


if __name__ == "__main__":
    sys.exit(main())

"""Assembles every public program, and compares a sample of them with their optimized selves.

A --count of 0 takes them all. It reports the coverage, and names the programs that are not checked.
"""

import hashlib
import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from harness import (SHARED, finish, output_of, pinhole, shared_programs, sweep_options,
                     template_options)
from support import require_folder

VARIANTS = [["-O", "--keep-slots=none"], ["-Os", "--keep-slots=none"], ["-O", "--keep-slots=all"],
            ["-Os", "--keep-slots=all"]]
FIGURES = ["branches", "branches_reached", "approvable_branches", "approvable_branches_approved"]


def assembly_faults() -> list[str]:
    rows = [line.split("\t") for line in (SHARED / "bytecode.tsv").read_text().splitlines()[1:]]
    print(f"{len(rows)} programs assembled")
    return [f"{name}: wrong bytes" for name, _, digest in rows
            if hashlib.sha256(output_of("compile", SHARED / name, "-o", "-")).hexdigest() != digest]


class Sweep:
    def __init__(self, output: Path, options: list[str]) -> None:
        self.output, self.options = output, options
        self.faults: list[str] = []
        self.unchecked: dict[str, str] = {}
        self.totals: dict[str, Counter[str]] = {"all": Counter(), "examples": Counter()}

    def check(self, path: Path, variant: list[str]) -> None:
        name, templates = str(path.relative_to(SHARED)), template_options(path.read_text())
        optimized = pinhole("opt", "-v", *variant, *templates, path, "-o", self.output)
        sizes = re.search(rb"(\d+) -> (\d+) bytes", optimized.stderr)
        if optimized.returncode != 0 or not sizes or int(sizes[2]) > int(sizes[1]):
            self.faults.append(f"{name}, {' '.join(variant)}: {optimized.stderr.decode()[:1000]}")
            return
        compared = pinhole("compare", "--json", *self.options, *templates, path, self.output,
                           *["--check-cost"] * (variant[0] == "-O"))
        report = json.loads(compared.stdout or "{}")
        if compared.returncode != 0:
            self.faults.append(f"{name}, {' '.join(variant)}: "
                               f"{report.get('difference', compared.stderr)}")
        elif not report["checked"]:
            self.unchecked[name] = report["programs"][0].get("not_checked", "no run finished")
        else:
            for group in ["all"] + ["examples"] * ("examples" in path.parts):
                self.totals[group].update({key: report["programs"][0][key] for key in FIGURES},
                                          comparisons=1, approving=report["approved"] > 0)

    def print_coverage(self) -> None:
        for name, reason in self.unchecked.items():
            print(f"not checked: {name}: {reason}")
        for group, total in self.totals.items():
            branches, reached, approvable, approved = (total[key] for key in FIGURES)
            print(f"{group}: {total['comparisons']} comparisons, {total['approving']} with an "
                  f"approving run; reached {reached} of {branches} branches; approving runs took "
                  f"{approved} of the {approvable} that may approve")


def main() -> None:
    parser = sweep_options(__doc__, 100)
    parser.add_argument("--scenarios", type=int, default=1000, help="0 for compare's own choice")
    parser.add_argument("--variants", type=int, default=1, help="how many sets of flags for each")
    options = parser.parse_args()
    require_folder(SHARED)
    faults = assembly_faults()
    paths = list({path.read_bytes(): path for path in shared_programs()}.values())
    if options.count:
        paths = random.Random(options.seed).sample(paths, options.count)
    with tempfile.TemporaryDirectory() as folder:
        sweep = Sweep(Path(folder, "optimized.teal"),
                      [f"--scenarios={options.scenarios}"] * (options.scenarios > 0))
        for n, path in enumerate(paths):
            for turn in range(options.variants):
                sweep.check(path, VARIANTS[(options.seed + n + turn) % len(VARIANTS)])
    sweep.print_coverage()
    total = sweep.totals["all"]
    if total["approvable_branches_approved"] < total["approvable_branches"] / 2:
        faults.append("the scenarios take too few of the branches to show much")
    finish(faults + sweep.faults, f"{len(paths)} programs optimized")


if __name__ == "__main__":
    main()

"""Optimizes random programs, and compares each result with its input.

It fails on a difference, on a program that has grown, and under -O on a run that costs more.
--show prints one program, and --reduce a small one that still has the fault.
"""

import json
import re
import tempfile
from pathlib import Path

from generator import generate
from harness import finish, pinhole, sweep_options

VARIANTS = [["-O", "--keep-slots=none"], ["-Os", "--keep-slots=none"], ["-O", "--keep-slots=all"],
            ["-Os", "--keep-slots=0,2"]]
SCENARIOS = "--scenarios=300"


class Checker:
    def __init__(self, folder: Path) -> None:
        self.before, self.after = folder / "before.teal", folder / "after.teal"
        self.approving = 0

    def fault(self, source: str, variant: list[str]) -> str | None:
        self.before.write_text(source)
        optimized = pinhole("opt", *variant, "-v", self.before, "-o", self.after)
        if optimized.returncode != 0:
            return f"opt exits {optimized.returncode}: {optimized.stderr.decode()[:2000]}"
        sizes = re.search(rb"(\d+) -> (\d+) bytes", optimized.stderr)
        # Salt may add three bytes or one, by chance.
        if not sizes or int(sizes[2]) > int(sizes[1]) + 3 * ("version 13" in source):
            return f"it grows: {optimized.stderr.decode()}"
        compared = pinhole("compare", "--json", SCENARIOS, self.before, self.after,
                           *["--check-cost"] * (variant[0] == "-O"))
        if not compared.stdout:
            return f"compare exits {compared.returncode}: {compared.stderr.decode()[:2000]}"
        report = json.loads(compared.stdout)
        self.approving += report["approved"] > 0
        return f"they differ: {report['difference']}" if report["differs"] else None

    def has_fault(self, lines: list[str], variant: list[str], kind: str) -> bool:
        source = "\n".join(lines) + "\n"
        return (pinhole("check", "--target=teal", "-", stdin=source).returncode == 0
                and (self.fault(source, variant) or "").startswith(kind))

    def reduce(self, source: str, variant: list[str], fault: str) -> str:
        lines, count = source.splitlines(), 0
        while count != len(lines):
            count = len(lines)
            for size in (64, 24, 8, 5, 4, 3, 2, 1):
                start = len(lines) - size
                while start >= 2:
                    shorter = lines[:start] + lines[start + size:]
                    if self.has_fault(shorter, variant, fault.split(":")[0]):
                        lines = shorter
                    start = min(start - max(1, size // 4), len(lines) - size)
        return "\n".join(lines)


def main() -> None:
    parser = sweep_options(__doc__, 150)
    parser.add_argument("--show", action="store_true", help="print the first program")
    parser.add_argument("--reduce", action="store_true", help="shrink each faulty program")
    options = parser.parse_args()
    faults, runs = [], 0
    with tempfile.TemporaryDirectory() as folder:
        checker = Checker(Path(folder))
        for seed in range(options.seed, options.seed + options.count):
            source = generate(seed, names_slots=seed % 10 >= 8)
            if options.show:
                print(source, end="")
                return
            for variant in VARIANTS[seed % 2 * 2:][:2]:
                runs += 1
                if fault := checker.fault(source, variant):
                    faults.append(f"seed {seed}, {' '.join(variant)}: {fault}")
                    if options.reduce:
                        faults[-1] += "\n" + checker.reduce(source, variant, fault)
                    break
    if options.count >= 50 and checker.approving < runs / 2:
        faults.append("too few of the programs can approve to show anything")
    finish(faults, f"{runs} optimizations, of which {checker.approving} had approving runs")


if __name__ == "__main__":
    main()

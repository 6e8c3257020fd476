"""Proves the built-in rules as they are recorded, on every core."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from solvers import ROOT, skip_without_solvers

RECORD = "rules/proofs.txt"


def git(*arguments: str) -> str | None:
    try:
        run = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, text=True)
    except FileNotFoundError:
        return None
    return run.stdout if run.returncode == 0 else None


def default_base() -> str:
    """Where this branch left the main one, or the last commit if it has not."""
    fork = git("merge-base", "HEAD", "origin/HEAD")
    return fork.strip() if fork and fork != git("rev-parse", "HEAD") else "HEAD~1"


def changed_rules(base: str) -> list[str]:
    before = git("show", f"{base}:{RECORD}")
    if before is None:
        print(f"skipped: git has no {RECORD} at {base} to compare with")
        sys.exit(77)
    lines = set((ROOT / RECORD).read_text().splitlines()) - set(before.splitlines())
    return sorted(line.split()[0] for line in lines if line and not line.startswith("#"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pinhole")
    parser.add_argument("--sweep-changed", action="store_true",
                        help="try every recorded width of the rules whose record has changed")
    parser.add_argument("--since", metavar="COMMIT", help="what to compare the record with")
    options = parser.parse_args()
    skip_without_solvers()

    listing = json.loads(subprocess.check_output([options.pinhole, "rules", "--json"]))
    if options.sweep_changed:
        names = changed_rules(options.since or default_base())
        jobs, wanted = [["--sweep", "--only", name] for name in names], set(names)
    else:
        jobs = [["--only", file] for file in sorted({rule["file"] for rule in listing})]
        wanted = {rule["name"] for rule in listing}

    def prove(job: list[str]) -> list[str]:
        run = subprocess.run([options.pinhole, "prove", "--json", *job], stdout=subprocess.PIPE)
        results = json.loads(run.stdout or "[]")
        return [rule["name"] for rule in results if rule["status"] not in ("wrong", "unproven")]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        proven = {name for names in pool.map(prove, jobs) for name in names}
    print(f"{len(proven)} of {len(wanted)} rules are proven", *sorted(wanted - proven), sep="\n  ")
    return 0 if proven == wanted else 1


if __name__ == "__main__":
    sys.exit(main())

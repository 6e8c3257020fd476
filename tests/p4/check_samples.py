"""Checks p4c's samples and its prints of them, rejects its error programs, and requires of each
sample's output that it keeps every comment, is accepted, and is left alone by a second run."""

import argparse
import re
import tempfile
from pathlib import Path

from notation import comments_of
from running import P4C_FORMS, SHARED, attempt, finish, first_of, sample_paths
from support import require_folder

INCLUDES = ("-I", SHARED / "p4include")
# docs/p4.md says why.
ACCEPTED_ERRORS = {"issue819.p4", "methodArgDontcare.p4"}
# p4c points at the start of a table, a switch or a statement where pinhole points inside it.
NEAR_LINES = 7


def check_errors() -> list[str]:
    problems = []
    rows = [line.split("\t") for line in (SHARED / "errors-front-end.txt").read_text().splitlines()
            if not line.startswith("#")]
    exact = 0
    for name, _, line in rows:
        finished = attempt("check", *INCLUDES, SHARED / "testdata" / "p4_16_errors" / name)
        lines = re.findall(rf"{re.escape(name)}:(\d+):\d+: error", finished.stderr.decode())
        exact += line in lines
        if (finished.returncode == 0) != (name in ACCEPTED_ERRORS):
            problems.append(f"{name}: status {finished.returncode}")
        elif lines and line != "-" and min(abs(int(n) - int(line)) for n in lines) > NEAR_LINES:
            problems.append(f"{name}: errors at lines {lines}, but p4c's is at {line}")
    print(f"{len(rows) - len(ACCEPTED_ERRORS)} of {len(rows)} error programs rejected, "
          f"{exact} with an error at p4c's line")
    for name in (SHARED / "errors-later.txt").read_text().splitlines():
        if not name.startswith("#"):
            attempt("check", *INCLUDES, SHARED / "testdata" / "p4_16_errors" / name)
    return problems


def check_output(sample: Path, scratch: Path, *flags: str) -> str | None:
    finished = attempt("opt", *INCLUDES, *flags, sample)
    before, after = sample.read_bytes(), finished.stdout
    if finished.returncode:
        return finished.stderr.decode()
    if after == before:
        return None
    if flags == ("-O0",):
        return "-O0 changes it"
    if not flags and comments_of(before.decode("latin-1")) != comments_of(after.decode("latin-1")):
        return "its comments change"
    scratch.write_bytes(after)
    again = attempt("opt", *INCLUDES, "-I", sample.parent, *flags, scratch)
    if again.returncode or again.stdout != after:
        return f"a second run fails or changes it: {again.stderr.decode()}"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each N-th sample")
    options = parser.parse_args()
    require_folder(SHARED)
    problems = check_errors()
    samples = sample_paths()[::options.every]
    prints = [first_of(sample) for sample in samples if first_of(sample).exists()]
    for path in prints:
        if (finished := attempt("check", *INCLUDES, path)).returncode:
            problems.append(finished.stderr.decode())
    with tempfile.TemporaryDirectory() as folder:
        for sample in samples:
            for flags in (("-O0",), (), (P4C_FORMS,), (P4C_FORMS, "--flatten")):
                if problem := check_output(sample, Path(folder, "output.p4"), *flags):
                    problems.append(f"{sample.name} {' '.join(flags)}: {problem}")
    print(f"{len(samples)} samples and {len(prints)} of p4c's prints")
    finish(problems)


if __name__ == "__main__":
    main()

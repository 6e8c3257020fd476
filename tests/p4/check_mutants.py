"""Changes a few tokens of valid programs, at random. Each result must be rejected with a message,
or give an output that is accepted and that a second run leaves alone.

Some changes are damage. Others keep the meaning, and put foldable expressions, comments, macros and
directives in every kind of place."""

import argparse
import random
import re
import tempfile
from pathlib import Path

from notation import TOKEN
from running import P4C_FORMS, SHARED, attempt, finish, sample_paths

LARGEST_SEED = 6000
PRELUDE = "#define SAME(x) x\n#define NOTHING\n"
AROUND_NUMBERS = ["({} + 0)", "({0} - {0} + {0})", "(true ? {0} : {0})", "{} * 1", "+{}", "-{}",
                  "0"]
AROUND_VALUES = ["({} + 0)", "({0} - {0})", "{} | 0", "!!{}", "({} && true)", "{} == true",
                 "(false ? {0} : {0})", "{}[0:0]", "{{{}}}[0]", "{} << 1 >> 1", "{} |+| 0"]
AROUND_ANY = ["SAME({})", "NOTHING {}", "/* a */ {}", "{} // b\n", "\n#if 1\n{}\n#endif\n"]
AROUND_STATEMENTS = ["; ;", "; if (false) {{ }}", "; {{ }}", "; if (true) ; else {{ }}"]


def mutant(text: str, generator: random.Random) -> str:
    code = [match for match in TOKEN.finditer(text)
            if not text[text.rfind("\n", 0, match.start()) + 1:].lstrip().startswith("#")]
    paths = list(re.finditer(r"(?<=[=(,] )[a-z]\w*(\.\w+)*(?= ?[;),=+&])", text))
    for _ in range(20):
        match = generator.choice(paths if paths and generator.random() < 0.3 else code)
        old, other = match[0], generator.choice(code)[0].replace("{", "{{").replace("}", "}}")
        templates = (AROUND_VALUES if match.re is not TOKEN else
                     AROUND_NUMBERS if old[0].isdigit() else
                     AROUND_STATEMENTS if old == ";" else
                     AROUND_ANY if generator.random() < 0.4 else ["", other, "{} " + other])
        if not old.startswith("/"):
            new = generator.choice(templates).format(old)
            return text[:match.start()] + new + text[match.end():]
    return text


def optimize_folder(inputs: Path, outputs: Path, *flags: str) -> str:
    outputs.mkdir()
    paths = sorted(inputs.iterdir())
    return attempt("opt", "-I", SHARED / "p4include", "-I", SHARED / "testdata" / "p4_16_samples",
                   *flags, *paths, "--out-dir", outputs).stderr.decode(errors="replace")


def check(inputs: Path, name: str, *flags: str) -> list[str]:
    first, second = inputs.with_name(name + "-once"), inputs.with_name(name + "-twice")
    optimize_folder(inputs, first, *flags)
    messages = optimize_folder(first, second, *flags)
    outputs = sorted(first.iterdir())
    print(f"{name}: {len(outputs)} accepted")
    problems = [f"{name}: {line}" for line in messages.splitlines() if ": error: " in line]
    return problems + [f"{name}: a second run changes {path.name}" for path in outputs
                       if (second / path.name).exists()
                       and (second / path.name).read_bytes() != path.read_bytes()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work there, and leave the files")
    options = parser.parse_args()
    own = sorted(Path(__file__).with_name("cases").glob("*.p4"))
    samples = [path for path in sample_paths() if path.stat().st_size < LARGEST_SEED]
    with tempfile.TemporaryDirectory() as folder:
        inputs = (options.keep or Path(folder)) / "inputs"
        inputs.mkdir(parents=True)
        for seed in range(options.seed, options.seed + options.count):
            generator = random.Random(seed)
            text = generator.choice(samples if samples and seed % 4 else own).read_text()
            for _ in range(generator.randint(1, 3)):
                text = mutant(text, generator)
            (inputs / f"{seed}.p4").write_text(PRELUDE + text)
        finish(check(inputs, "plain", "-DGIVEN=1") +
               check(inputs, "flat", "-DGIVEN=1", "--flatten", P4C_FORMS))


if __name__ == "__main__":
    main()

"""Has Z3 compare seeded random expressions with what pinhole makes of them: their types, their
values and their effects. Comments and line ends between the tokens must make no difference."""

import argparse
import random
import re
import shutil
import subprocess
import sys

from expressions import declarations_for, random_expression
from meaning import query_for_difference
from notation import comments_of, parse_expression, tokens_of
from running import P4C_FORMS, finish, optimize_to_the_end
from support import SKIPPED

# Z3's own count of work, so that the verdicts do not depend on the machine's speed.
EFFORT = 1_000_000
MOST_UNDECIDED = 0.03
LEAST_CHANGED = 0.4
PROGRAM = """extern T effect<T>(inout T variable);
extern void sink<T>(in T value);
control c() {{
{declarations}apply {{
{statements}}} }}
"""


def with_comments(text: str) -> str:
    generator = random.Random(text)
    gaps = [" "] * 6 + ["\n", "\n", " // line {}\n", " /* block {} */ "]
    return "".join(token + generator.choice(gaps).format(n)
                   for n, token in enumerate(tokens_of(text)))


def rewritten(expressions: list[str], *flags: str) -> list[str]:
    statements = "".join(f"sink({expression});\n" for expression in expressions)
    program = PROGRAM.format(declarations=declarations_for(statements), statements=statements)
    output = optimize_to_the_end(program, *flags)
    results = re.findall(r"^sink\((.*)\);$", output, re.M)
    assert len(results) == len(expressions)

    commented = PROGRAM.format(declarations=declarations_for(statements),
                               statements=with_comments(statements))
    commented_output = optimize_to_the_end(commented, *flags)
    assert tokens_of(commented_output) == tokens_of(output), "comments change the result"
    assert comments_of(commented_output) == comments_of(commented), "comments are lost or doubled"
    return results


def verdicts(pairs: list[tuple[str, str]]) -> list[str]:
    script = "".join(f"(reset)(set-option :rlimit {EFFORT})(set-logic QF_UFBV)\n" +
                     query_for_difference(parse_expression(before), parse_expression(after))
                     for before, after in pairs)
    answers = subprocess.run(["z3", "-in"], input=script, capture_output=True, text=True).stdout
    assert len(answers.split()) == len(pairs), answers[-2000:]
    return answers.split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not shutil.which("z3"):
        print("skipped: z3 is not on PATH")
        sys.exit(SKIPPED)

    wrong_pairs = [("u8a - 1", "u8a + 1"), ("effect(u8a) * 0", "8w0"), ("s8a & 0", "8w0"),
                   ("u8a + effect(u8a)", "effect(u8a) + u8a"), ("s8a >> 8", "8s0")]
    assert set(verdicts(wrong_pairs)) == {"sat"}, "the encoding misses a difference"

    expressions = [random_expression(options.seed + n) for n in range(options.count)]
    half = len(expressions) // 2
    results = (rewritten(expressions[:half]) +
               rewritten(expressions[half:], P4C_FORMS, "-fcast-to-slice"))
    changed = [pair for pair in zip(expressions, results)
               if tokens_of(pair[0]) != tokens_of(pair[1])]
    answers = verdicts(changed)
    undecided = answers.count("unknown")
    print(f"{len(expressions)} expressions, {len(changed)} changed, "
          f"{answers.count('unsat')} of those proven equal, {undecided} undecided")
    problems = [f"differ:\n  {before}\n  {after}"
                for (before, after), answer in zip(changed, answers) if answer == "sat"]
    if undecided > MOST_UNDECIDED * len(changed) or len(changed) < LEAST_CHANGED * len(expressions):
        problems.append("too few expressions were changed, or too few decided")
    finish(sorted(problems, key=len))


if __name__ == "__main__":
    main()

"""`pinhole prove` and --rules, as a user sees them.

usage: check_command.py PINHOLE
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from solvers import ROOT, skip_without_solvers

SHADER = """#version 450
layout(set = 0, binding = 0) buffer Data { uint x, y, out_value; };
void main() { uint a = x, b = y; out_value = (a | b) - (a & b); }
"""
GOOD = "or-minus-and: sub(or(x, y), and(x, y)) => xor(x, y) for wrap\n"

# Each rule, and what must be said of it.
WRONG = {
    "add(add(x, #a), #b) => add(x, #(a - b)) for wrap": "for 8-bit integers",
    "sub(add(x, y), y) => x for trap": "left side: fails",
    "udiv(x, x) => 1 for trap": "x = 0\n  left side: fails\n  right side: 1",
    "shl(0, x) => 0 for trap": "left side: fails",
    "sdiv(0, x) => 0 for int": "x = 0\n  left side: fails",
    "smod(x, y) => urem(x, y) for wrap": "right side",
    "smod(add(x, 0), y) => srem(x, y) for int": "for int",
    "slt(x, add(x, 1)) => true for wrap": "x = 127\n  left side: false\n  right side: true",
    "mul(x, #c) => 0 for wrap if c == 0x100000000": "for 64-bit integers",
    "sdiv(neg(x), #c) => sdiv(x, #-c) for wrap": "integers",
    "sdiv(x, #c) => ashr(x, #log2(c)) for wrap if pow2(c)": "c = ",
    "shl(shl(x, #a), #b) => shl(x, #(a + b)) for wrap": "right side: undefined",
    "and(shl(x, 8), 1) => 2 for wrap": "the 'shl' is undefined",
    "add(mul(y, 0), add(mul(y, 0), 1)) => udiv(y, y) for wrap": "undefined behaviour",
    "ult(x, #c) => true for wrap if ule(~zeros(x), c)": "zeros(x) = ",
    "eq(x, y) => true for wrap if zeros(x) == zeros(y)": "zeros(y) = ",
    "ult(r@neg(x), #c) => true for wrap if ule(~zeros(r), c)": "zeros(r) = ",
    "not(not(not(x))) => x for wrap": "left side",
    "fadd(x, 0.0) => x for float needs noflush": "x = -0.0\n  left side: 0.0\n  right side: -0.0",
    "fmul(x, 1.0) => x for float": "denormals flushed",
    "fsub(x, x) => 0.0 for float needs ninf": "x = nan",
    "not(folt(x, y)) => fole(y, x) for float": "nan",
    "is_inf(fadd(x, 1.0e3)) => is_inf(x) for float needs noflush": "16-bit floats",
    "fadd(fadd(x, #a), #b) => fadd(x, #(a + b)) for float": "floats",
    "fadd(fadd(x, #a), #b) => fadd(x, #(a + b)) for float needs arcp": "floats",
    "fsub(fsub(x, #a), #b) => fsub(x, #(a - b)) for float needs reassoc": "for real numbers",
    "fmul(x, 0.0) => 0.0 for float needs reassoc nsz": "left side: nan",
    "fsub(fmul(x, 3.0), fmul(x, 3.0)) => 0.0 for float needs reassoc": "left side: nan",
    "not(folt(x, 3.0)) => fole(3.0, x) for float needs reassoc": "x = nan",
    "fadd(fmul(x, 3.0), 0.0) => fmul(x, 3.0) for float needs reassoc": "right side: -0.0",
    "not(folt(x, #c)) => fole(c, x) for float needs reassoc if c == 3.0": "x = nan",
    "fmul(x, #c) => x for float needs reassoc nnan ninf noflush if c + 1.0 == c": "16-bit floats",
    "fconvert(fconvert(x)) => x for float needs noflush": "32-bit floats",
    "extract(insert(v, e, p), q) => extract(v, q) if !prefix(p, q)": ": e",
    "insert(insert(v, d, p), e, q) => insert(v, e, q) if prefix(p, q)": ": d",
    "shuffle(v, w, m) => w if identity(m)": "right side at",
    "extract(construct(a, b), p) => b": ": a",
    "extract_lane(insert_lane(v, e, i), j) => e": "left side: v[",
    "select(c, x, y) => y": "c = true",
}

STATUSES = {
    "add(x, 0) => x for wrap trap int": "all-widths",
    "and(x, or(x, y)) => x for wrap": "all-widths",
    "lshr(shl(x, #c), #c) => and(x, #lshr(~0, c)) for wrap": "widths",
    "fmul(x, 1.0) => x for float needs noflush": "ieee",
    "sin(fneg(fneg(x))) => sin(x) for float needs noflush": "ieee",
    "fmul(fmul(x, #a), #b) => fmul(x, #(a * b)) for float needs reassoc if normal(a * b)": "real",
    "fsub(fmul(x, 3.0), fmul(x, 3.0)) => 0.0 for float needs reassoc nnan": "real",
    "fsub(fadd(fadd(x, 4096.0), 1.0), 4096.0) => fadd(x, 1.0) for float needs reassoc": "real",
    "extract(insert(v, e, p), q) => extract(v, q) if disjoint(p, q)": "structural",
    "extract(shuffle(v, w, m), q) => extract(v, q) if identity(m) && below(m, v) && !empty(q)":
        "structural",
    "sin(fneg(x)) => cos(x) for float": "unproven",
    "dot(x, 0.0) => 0.0 for float": "unproven",
    "and(x, x) => x for int": "unproven",
    "add(x, #c) => x for wrap if c == 1 && c == 2": "unproven",
}


class Fixture(unittest.TestCase):
    pinhole = ""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.no_solver = {"PATH": str(self.folder)}

    def call(self, *arguments: str, env: dict[str, str] | None = None,
             status: int = 0) -> subprocess.CompletedProcess[str]:
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")} | (env or {})
        run = subprocess.run([self.pinhole, *arguments], cwd=self.folder, env=environment,
                             capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def write(self, text: str, name: str = "mine.rules") -> None:
        (self.folder / name).write_text(text)

    def prove_all(self, rules: list[str], status: int) -> list[dict[str, str]]:
        self.write("".join(f"r{n}: {rule}\n" for n, rule in enumerate(rules)))
        run = self.call("prove", "--json", "mine.rules", status=status)
        self.assertTrue(run.stdout, run.stderr)
        results: list[dict[str, str]] = json.loads(run.stdout)
        self.assertEqual(len(results), len(rules))
        return results

    def optimize(self, *options: str, env: dict[str, str] | None = None) -> str:
        if not shutil.which("glslangValidator"):
            self.skipTest("there is no glslangValidator")
        self.write(SHADER, "in.comp")
        subprocess.run(["glslangValidator", "--quiet", "-V", "in.comp", "-o", "in.spv"],
                       cwd=self.folder, check=True)
        return self.call("opt", "--emit=ir", "in.spv", "-o", "-", *options, env=env).stdout


class Commands(Fixture):
    def test_wrong_rules_are_refuted(self) -> None:
        for (rule, expected), result in zip(WRONG.items(), self.prove_all(list(WRONG), 1)):
            with self.subTest(rule):
                self.assertEqual(result["status"], "wrong", result["detail"])
                self.assertIn(expected, result["detail"])

    def test_statuses(self) -> None:
        for (rule, expected), result in zip(STATUSES.items(), self.prove_all(list(STATUSES), 1)):
            with self.subTest(rule):
                self.assertEqual(result["status"], expected, result["detail"])

    def test_counterexample_is_one(self) -> None:
        self.write("\n  bad: mul(x, #c) => add(x, c) for wrap\n")
        error = self.call("prove", "mine.rules", status=1).stderr
        self.assertIn("mine.rules:2:3: error: rule 'bad' is wrong for 8-bit integers", error)
        x, c, left, right = map(int, re.findall(r"(?:= |side: )(\d+)", error))
        self.assertEqual((left, right), (x * c % 256, (x + c) % 256))
        self.assertNotEqual(left, right)

    def test_rule_that_is_false_at_uncommon_widths(self) -> None:
        self.write("odd: and(x, #c) => x for wrap if ~c == 0 || width(x) == 3\n")
        self.assertIn("widths 1-2,4-64; false, and so not used, at 3",
                      self.call("prove", "--sweep", "mine.rules").stdout)

    def test_mistakes_show_a_caret(self) -> None:
        self.write("version 1\nr: ad(x, 0) => x for wrap\n")
        self.assertEqual(self.call("rules", "--rules", "mine.rules", status=1).stderr,
                         "mine.rules:2:4: error: unknown operator 'ad'; did you mean 'add'?\n"
                         "r: ad(x, 0) => x for wrap\n   ^\n")
        self.write("flip: add(x, y) => add(y, x) for wrap\n")
        self.assertIn("rule 'flip' may loop", self.call("prove", "mine.rules", status=1).stderr)

    def test_every_line_end_ends_a_comment(self) -> None:
        for end in ["\n", "\r\n", "\r"]:
            self.write(f"// mine{end}{end}r: add(x, 1) => x for wrap{end}")
            self.assertIn("mine.rules:3:1:", self.call("prove", "mine.rules", status=1).stderr)

    def test_names_that_are_taken(self) -> None:
        for text in ["a: add(x, 0) => x for wrap\n", "b: add(x, 0) => x for wrap\n" * 2]:
            self.write(text, "a.rules")
            run = self.call("rules", "--trust-rules", "--rules", "a.rules", status=1)
            self.assertIn("is already the name of a", run.stderr)

    def test_built_in_names_are_shared(self) -> None:
        rule = GOOD[GOOD.index(":"):]
        for name, file in [("inline", "a"), ("add-zero", "a"), ("shifts", "a"),
                           ("a", "inline"), ("a", "add-zero"), ("a", "shifts")]:
            with self.subTest(rule=name, file=file):
                self.write(name + rule, f"{file}.rules")
                flags = ["--trust-rules", "--rules", f"{file}.rules"]
                self.assertIn("xor", self.optimize(*flags))
                self.assertNotIn("xor", self.optimize(*flags, f"-fno-{name}"))
                self.assertNotIn("xor", self.optimize(*flags, f"-fno-{file}"))

    def test_names_that_would_be_other_flags(self) -> None:
        for name in ["opt-info", "opt-info-missed", "time-report", "no-zero"]:
            for rule, file in [(name, "a"), ("a", name)]:
                with self.subTest(rule=rule, file=file):
                    self.write(f"{rule}: add(x, 0) => x for wrap\n", f"{file}.rules")
                    run = self.call("rules", "--trust-rules", "--rules", f"{file}.rules", status=1)
                    self.assertRegex(run.stderr, f"'{name}' (is already the name|would read as)")

    def test_rule_fires_and_has_flags(self) -> None:
        self.write(GOOD)
        self.assertIn("xor", self.optimize("--rules", "mine.rules"))
        self.assertNotIn("xor", self.optimize("-fno-or-minus-and", "--rules=mine.rules"))
        self.assertNotIn("xor", self.optimize("--rules", "mine.rules", "-fno-mine"))

    def test_rule_makes_only_what_the_target_can_write(self) -> None:
        for name in ["umin", "floor_div", "uadd_sat", "sadd_sat", "usub_sat", "ssub_sat"]:
            with self.subTest(name):
                self.write(GOOD.replace("xor", name))
                code = self.optimize("--trust-rules", "--rules", "mine.rules")
                self.assertEqual(f"= {name} " in code, name == "umin")

    def test_wrong_rule_writes_nothing(self) -> None:
        self.optimize()
        self.write("bad: sub(x, y) => x for wrap\n")
        self.call("opt", "--rules", "mine.rules", "in.spv", "-o", "out.spv", status=1)
        self.assertFalse((self.folder / "out.spv").exists())

    def test_cache_is_by_content(self) -> None:
        self.write(GOOD)
        run = self.call("rules", "--rules", "mine.rules", env=self.no_solver, status=1)
        self.assertIn("--trust-rules", run.stderr)
        self.assertIn("xor", self.optimize("--rules", "mine.rules", "--trust-rules",
                                           env=self.no_solver))
        self.call("rules", "--rules", "mine.rules", env=self.no_solver, status=1)
        self.call("rules", "--rules", "mine.rules")
        self.call("rules", "--rules", "mine.rules", env=self.no_solver)
        self.write(GOOD.replace("=> xor", "=> or"))
        self.call("rules", "--rules", "mine.rules", env=self.no_solver, status=1)

    def test_cache_may_be_damaged_or_unwritable(self) -> None:
        self.write(GOOD)
        self.call("rules", "--rules", "mine.rules")
        entry, = (self.folder / "cache/pinhole/proofs").iterdir()
        entry.write_text(entry.read_text()[:-4])
        self.call("rules", "--rules", "mine.rules", env=self.no_solver, status=1)
        run = self.call("rules", "--rules", "mine.rules", env={"XDG_CACHE_HOME": str(entry)})
        self.assertEqual(run.stderr, "")

    def test_rule_fires_only_at_proven_widths(self) -> None:
        self.write(GOOD)
        self.assertIn("xor", self.optimize("--rules", "mine.rules"))
        entry, = (self.folder / "cache/pinhole/proofs").iterdir()
        entry.write_text(entry.read_text().replace(",32,64 16", ",64 16"))
        self.assertNotIn("xor", self.optimize("--rules", "mine.rules"))

    def test_failing_solver_proves_nothing(self) -> None:
        self.write(GOOD)
        for script in ["exit 1", "printf '(error \"x\")\\nunsat\\nend-of-reply\\n'",
                       "printf 'unknown\\nend-of-reply\\n'", "printf unsat"]:
            with self.subTest(script):
                self.write(f"#!/bin/sh\n{script}\n", "z3")
                (self.folder / "z3").chmod(0o755)
                run = self.call("prove", "mine.rules", env=self.no_solver, status=1)
                self.assertIn("could not be proven", run.stderr)

    def test_record_is_keyed_by_text(self) -> None:
        self.write("", "proofs.txt")
        self.write("a: add(x, 0) => x for wrap\nb: sub(x, 0) => x for wrap\n")
        command = ["prove", "--record", "proofs.txt", "mine.rules"]
        self.assertEqual(len(self.call(*command).stdout.splitlines()), 2)
        self.assertEqual(self.call(*command).stdout, "")
        self.write("a: add(x, 0) => x for wrap\nb: sub(x, 1) => x for wrap\n")
        self.call(*command, status=1)
        self.assertRegex((self.folder / "proofs.txt").read_text(),
                         r"\na [0-9a-f]{16} all-widths 1-64 16,32,64\n\Z")

    def test_record_keeps_the_lines_of_other_targets(self) -> None:
        record = (ROOT / "rules/proofs.txt").read_text()
        other = "elsewhere 0123456789abcdef widths 8 16,32,64\n"
        self.write(re.sub(r"(?m)^add-zero \w+", "add-zero 1", record) + other, "proofs.txt")
        self.assertEqual(self.call("prove", "--record", "proofs.txt").stdout,
                         "add-zero: proven at all widths\n")
        self.assertCountEqual((self.folder / "proofs.txt").read_text().splitlines(),
                              (record + other).splitlines())

    def test_bad_usage(self) -> None:
        self.assertIn("--record FILE", self.call("prove", "--help").stdout)
        self.assertIn("--only needs a value", self.call("prove", "--only", status=2).stderr)
        self.assertIn("'--sweep'", self.call("prove", "--swep", status=2).stderr)
        self.assertIn("'add-zero'", self.call("prove", "--only", "add-zer", status=2).stderr)
        self.assertIn("absent.rules: error", self.call("prove", "absent.rules", status=1).stderr)


if __name__ == "__main__":
    skip_without_solvers()
    Commands.pinhole = os.path.abspath(sys.argv.pop(1))
    unittest.main()

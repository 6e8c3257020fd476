"""Rules about windows of stack code. The prover is judged by a list used as a stack.

usage: check_windows.py PINHOLE
"""

import json
import os
import random
import re
import sys
import unittest
from collections.abc import Callable

from check_command import Fixture
from solvers import skip_without_solvers

STATUSES = {
    "[swap; swap] => [] if depth >= 2": "structural",
    "[push #c; pop] => []": "structural",
    "[dup; swap] => [dup]": "structural",
    "[swap; pop] => [bury 1]": "structural",
    "[cover 255; uncover 255] => [] if depth >= 255": "wrong",
    "[cover 254; uncover 254] => [] if depth >= 255": "structural",
    "[push #a; push #b; swap] => [push #b; push #a]": "structural",
    "[swap; add] => [add] for trap int": "all-widths",
    "[push 1; mul] => [] for trap if depth >= 1": "widths",
    "[push #a; push #b; add] => [push #(a + b)] for trap": "widths",
    "[push -1; mul] => [neg] for int": "all-widths",
    "[swap; xor] => [xor] for int": "unproven",
    "[push 0; push 1; sub] => [push #(0 - 1)] for trap": "unproven",
}

WRONG = {
    "[swap; swap] => []": r"depth = 0\n  stack = \[\]\n  left side: fails\n  right side: \[\]\n",
    "[swap; swap] => [] if depth >= 1": r"depth = 1\n.*\n  left side: fails",
    "[push 1; pop] => [dig 0]": r"left side: \[\]\n  right side: fails",
    "[push #a; push #b; bury 1] => [push #a]": r"a = (.*)\n  b = (.*)\n.*\[\2\]\n.*\[\1\]",
    "[pop; push 7; swap; swap] => [push 7; bury 1] if depth >= 2": "exceeds a stack limit of",
    "[add; pop] => [pop] for int": "for int",
    "[add; pop; push 0; pop] => [pop; pop] for trap": "left side: fails",
    "[swap; sub] => [sub] for int": "right side",
}


def truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


Operators = dict[str, Callable[[int, int], int]]
COMMON: Operators = {
    "add": lambda a, b: a + b, "sub": lambda a, b: a - b, "mul": lambda a, b: a * b,
    "eq": lambda a, b: a == b, "ne": lambda a, b: a != b,
}
OPERATORS: dict[str, Operators] = {
    "trap": {
        **COMMON,
        "udiv": lambda a, b: a // b, "urem": lambda a, b: a % b, "and": lambda a, b: a & b,
        "or": lambda a, b: a | b, "xor": lambda a, b: a ^ b, "ult": lambda a, b: a < b,
        "ule": lambda a, b: a <= b, "lshr": lambda a, b: a >> b if b < 64 else -1,
        "shl": lambda a, b: (a << b) % 2**64 if b < 64 else -1,
    },
    "int": {
        **COMMON,
        "sdiv": truncated, "srem": lambda a, b: a - b * truncated(a, b), "smod": lambda a, b: a % b,
        "slt": lambda a, b: a < b, "sle": lambda a, b: a <= b,
    },
}
OPERANDS = {"trap": [(7, 2), (2, 7), (5, 0), (2**64 - 1, 64), (3, 3)],
            "int": [(-7, 2), (7, -2), (5, 0), (3, 3)]}
MOVES = ["pop", "dup", "swap", "push 100", "push 101", "bury 1", "bury 2", "bury 3",
         *(f"{name} {n}" for name in ["dig", "cover", "uncover"] for n in range(4))]


def run(window: list[str], start: list[int]) -> tuple[list[int] | None, int]:
    """The stack that is left, or None after an underflow, and the greatest height."""
    stack, peak = list(start), len(start)
    for instruction in window:
        name, _, number = instruction.partition(" ")
        n = int(number or 0)
        try:
            if name == "push":
                stack.append(n)
            elif name == "pop":
                stack.pop()
            elif name == "swap":
                stack[-1], stack[-2] = stack[-2], stack[-1]
            elif name in ("dup", "dig"):
                stack.append(stack[-1 - n])
            elif name == "uncover":
                stack.append(stack.pop(-1 - n))
            elif name == "cover":
                stack[-1 - n], stack[len(stack) - n:] = stack[-1], stack[-1 - n:-1]
            else:
                stack[-1 - n] = stack[-1]
                stack.pop()
        except IndexError:
            return None, peak
        peak = max(peak, len(stack))
    return stack, peak


def agree(left: list[str], right: list[str], start: list[int]) -> bool:
    (left_stack, left_peak), (right_stack, right_peak) = run(left, start), run(right, start)
    return left_stack == right_stack and (left_stack is None or right_peak <= left_peak)


def text(window: list[str]) -> str:
    return f"[{'; '.join(window)}]"


class Windows(Fixture):
    def test_statuses(self) -> None:
        for (rule, expected), result in zip(STATUSES.items(), self.prove_all(list(STATUSES), 1)):
            with self.subTest(rule):
                self.assertEqual(result["status"], expected, result["detail"])

    def test_wrong_rules_are_refuted(self) -> None:
        for (rule, expected), result in zip(WRONG.items(), self.prove_all(list(WRONG), 1)):
            with self.subTest(rule):
                self.assertEqual(result["status"], "wrong", result["detail"])
                self.assertRegex(result["detail"], expected)

    def test_each_move_does_what_a_list_does(self) -> None:
        start, rules = [1, 2, 3, 4], []
        for move in MOVES:
            end, _ = run([move], start)
            assert end is not None
            left = [f"push {value}" for value in start] + [move, "swap", "swap"]
            rules.append(f"{text(left)} => {text([f'push {value}' for value in end])}")
        self.prove_all(rules, 0)

    def test_each_move_underflows_where_a_list_does(self) -> None:
        cases = [(move, depth) for move in MOVES for depth in range(5)
                 if run([move], [0] * depth)[0] is not None
                 and (depth == 0 or run([move], [0] * (depth - 1))[0] is None)]
        # The probe is harmless only if it needs no more than the move does.
        probes = [(move, n, n < depth) for move, depth in cases
                  for n in (depth - 1, depth) if n >= 0]
        rules = [f"[cover {n}; uncover {n}; {move}] => [{move}]" for move, n, _ in probes]
        for rule, probe, result in zip(rules, probes, self.prove_all(rules, 1)):
            self.assertEqual(result["status"], "structural" if probe[2] else "wrong", rule)

    def test_random_windows(self) -> None:
        chance = random.Random(1)
        cases: dict[bool, list[tuple[list[str], list[str], int]]] = {True: [], False: []}
        while min(map(len, cases.values())) < 20:
            left = chance.choices(MOVES, k=chance.randint(2, 4))
            right, least = chance.choices(MOVES, k=chance.randrange(len(left))), chance.randrange(5)
            holds = all(agree(left, right, list(range(depth))) for depth in range(least, 10))
            cases[holds].append((left, right, least))
        for holds, found in cases.items():
            rules = [f"{text(a)} => {text(b)} if depth >= {least}" for a, b, least in found[:20]]
            results = self.prove_all(rules, 0 if holds else 1)
            for rule, (left, right, least), result in zip(rules, found, results):
                self.assertEqual(result["status"], "structural" if holds else "wrong", rule)
                if not holds:
                    start, *ends = [None if shown == "fails" else json.loads(shown) for shown in
                                    re.findall(r"(?:stack =|side:) (.*)", result["detail"])]
                    assert start is not None
                    self.assertGreaterEqual(len(start), least)
                    self.assertEqual(ends, [run(left, start)[0], run(right, start)[0]], rule)
                    self.assertFalse(agree(left, right, start), rule)

    def test_operators(self) -> None:
        expected = {}
        for domain, operators in OPERATORS.items():
            for name, operator in operators.items():
                for a, b in OPERANDS[domain]:
                    try:
                        value = int(operator(a, b))
                        fails = domain == "trap" and not 0 <= value < 2**64
                    except ZeroDivisionError:
                        fails = True
                    expected[f"[push {a}; push {b}; {name}] => [] for {domain}"] = (
                        "fails" if fails else f"[{value}]")
        expected |= {"[push 5; not] => [] for trap": f"[{2**64 - 6}]",
                     "[push 5; neg] => [] for trap": "fails", "[push 5; neg] => [] for int": "[-5]"}
        for (rule, left), result in zip(expected.items(), self.prove_all(list(expected), 1)):
            self.assertIn(f"left side: {left}\n", result["detail"], rule)

    def test_loading(self) -> None:
        self.write("twice: [swap; swap] => [] if depth >= 2\n")
        self.call("rules", "--rules", "mine.rules", env=self.no_solver, status=1)
        self.call("rules", "--rules", "mine.rules")
        shown = self.call("rules", "--rules", "mine.rules", "twice", env=self.no_solver).stdout
        self.assertIn("twice: [swap; swap] => [] if depth >= 2\n", shown)
        self.assertIn("proven for every element type", shown)
        self.assertIn("targets: whitespace stn eta teal\n", shown)
        listed = self.call("rules", "--json", "--rules", "mine.rules", "twice").stdout
        self.assertEqual(json.loads(listed)[0]["targets"], ["whitespace", "stn", "eta", "teal"])
        self.write("twice: [swap; swap] => []\n")
        self.assertIn("mine.rules:1:1: error: rule 'twice' is wrong",
                      self.call("rules", "--rules", "mine.rules", status=1).stderr)

    def test_other_rules_are_not_disturbed(self) -> None:
        self.write("twice: [swap; swap] => [] if depth >= 2\n"
                   "or-minus-and: sub(or(x, y), and(x, y)) => xor(x, y) for wrap\n")
        options = ["--trust-rules", "--rules", "mine.rules"]
        self.assertIn("xor", self.optimize(*options, "-fno-twice"))
        self.assertEqual(self.optimize(*options, "-fno-mine", "-ftwice"), self.optimize())


if __name__ == "__main__":
    skip_without_solvers()
    Fixture.pinhole = os.path.abspath(sys.argv.pop(1))
    unittest.main()

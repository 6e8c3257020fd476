"""Random controls and parsers, and an interpreter for them that shares nothing with pinhole.

Their inputs are the booleans a, b and c and the bit<2> n. What they do is to call mark(value), and
test(value), which leaves a mark too and then returns whether an odd number have been left."""

import random
from dataclasses import dataclass, field

from notation import Reader, Tree, tokens_of

PRELUDE = "extern void mark(in bit<8> value);\nextern bool test(in bit<8> value);\n"
PARAMETERS = "(in bool a, in bool b, in bool c, in bit<2> n)"
CONDITIONS = ["a", "b", "!c", "!(a)", "true", "false", "1 == 2", "a && false", "b || true",
              "test(7)", "!test(8)", "false && test(9)", "test(6) || true", "n == 1", "v == 3"]


class Generator:
    def __init__(self, seed: int, is_parser: bool) -> None:
        self.random = random.Random(seed)
        self.is_parser = is_parser
        self.comments = 0

    def space(self, depth: int) -> str:
        self.comments += 1
        line = "\n" + "    " * depth
        return self.random.choice([" "] * 6 + [line] * 6 + [f" // c{self.comments}{line}",
                                                            f" /* c{self.comments} */ "])

    def block(self, depth: int) -> str:
        items = [self.statement(depth + 1) for _ in range(self.random.choice([0, 1, 1, 2, 3]))]
        if self.random.random() < 0.25:
            items.insert(self.random.randint(0, len(items)),
                         f"bit<8> v = v + {self.random.randrange(4)};")
        inside = "".join(self.space(depth + 1) + item for item in items)
        return "{" + inside + self.space(depth) + "}"

    def switch(self, depth: int) -> str:
        labels = self.random.sample(["0", "1", "1 + 1", "3"], self.random.randint(0, 3))
        cases = "".join(f"{self.space(depth + 1)}{label}: "
                        f"{self.block(depth + 1) if self.random.random() < 0.7 else ''}"
                        for label in labels + ["default"] * self.random.randrange(2))
        return f"switch ({self.random.choice(['n', '2w1', '2w1 + 1', 'n & 0'])}) {{{cases} }}"

    def statement(self, depth: int) -> str:
        kinds = ["mark", "mark", "assign", "empty"]
        if depth < 6:
            kinds += ["if", "if", "else", "else", "block", "block"]
            kinds += [] if self.is_parser else ["switch"]
        kind = self.random.choice(kinds)
        if kind in ("if", "else"):
            text = f"if ({self.random.choice(CONDITIONS)}){self.space(depth)}"
            text += self.statement(depth + 1)
            if kind == "else":
                text += f"{self.space(depth)}else{self.space(depth)}{self.statement(depth + 1)}"
            return text
        if kind in ("block", "switch"):
            return self.block(depth) if kind == "block" else self.switch(depth)
        number = self.random.randrange(100)
        return {"mark": f"mark(v + {number});", "assign": f"v = v + {number};", "empty": ";"}[kind]

    def transition(self) -> str:
        keys = self.random.choice(["n, n", "2w1, n", "2w1 + 1, 2w3", "n & 0, 2w1"])
        parts = ["0", "1", "2", "_", "1 .. 2", "1 .. 1", "2 &&& 2", "3 &&& 3"]
        pick = self.random.choice
        cases = "".join(f"{self.space(3)}({pick(parts)}, {pick(parts)}): "
                        f"{pick(['accept', 'reject', 'last'])};" for _ in range(3))
        return pick(["", "transition last;", f"transition select({keys}) {{{cases} }}"])

    def program(self, name: str) -> str:
        body = "".join(self.space(2) + self.statement(2) for _ in range(3))
        head = f"{name}{PARAMETERS} {{\n    bit<8> v = 1;\n"
        if not self.is_parser:
            return f"control {head}    apply {{{body}\n    }}\n}}\n"
        return (f"parser {head}    state start {{{body}\n        {self.transition()}\n    }}\n"
                "    state last { mark(v); transition accept; }\n}\n")


class Parser(Reader):
    def parenthesized(self) -> list[Tree]:
        self.take("(")
        return self.items(")")

    def cases(self) -> list[Tree]:
        self.take("{")
        found: list[Tree] = []
        while not self.accept("}"):
            label = self.expression()
            self.take(":")
            has_body = self.peek() == "{" or (self.peek() != "}" and self.peek(1) == ";")
            found.append((label, self.statement() if has_body else None))
        return found

    def statement(self) -> Tree:
        token = self.take()
        if token == "{":
            items = []
            while not self.accept("}"):
                items.append(self.statement())
            return ("block", *items)
        if token == "if":
            condition, then = self.parenthesized()[0], self.statement()
            return ("if", condition, then, self.statement() if self.accept("else") else (";",))
        if token in ("switch", "select"):
            return (token, self.parenthesized(), self.cases())
        if token in ("transition", "apply"):
            return self.statement()
        if token == "state":
            return ("state", self.take(), self.statement())
        return (";",) if token == ";" else self.simple(token)

    def simple(self, token: str) -> Tree:
        if token == "bit":
            self.at += 3
            tree: Tree = ("declare", self.take(), self.expression() if self.accept("=") else None)
        elif token == "mark":
            tree = ("mark", *self.parenthesized())
        else:
            tree = ("assign", token, self.expression()) if self.accept("=") else ("goto", token)
        self.take(";")
        return tree


def parse_bodies(text: str) -> list[Tree]:
    reader, bodies = Parser(tokens_of(text)), []
    while reader.peek():
        if reader.take() in ("control", "parser"):
            reader.take()
            reader.until_closed("(", ")")
            bodies.append(reader.statement())
    return bodies


@dataclass
class Machine:
    scopes: list[dict[str, int]]
    marks: list[object] = field(default_factory=list)

    def scope_of(self, name: str) -> dict[str, int]:
        return next(scope for scope in reversed(self.scopes) if name in scope)

    def value(self, tree: Tree) -> int:
        kind = tree[0]
        if kind == "literal":
            return int(tree[1])
        if kind == "name":
            return self.scope_of(tree[1])[tree[1]]
        if kind == "call":
            self.marks.append(self.value(tree[2]))
            return len(self.marks) % 2
        left = self.value(tree[1])
        if kind == "prefix!":
            return not left
        if kind in ("&&", "||"):
            return left if bool(left) == (kind == "||") else self.value(tree[2])
        right = self.value(tree[2])
        return {"+": (left + right) % 256, "&": left & right, "==": left == right}[kind]

    def matches(self, label: Tree, keys: list[int]) -> bool:
        if label[0] == "list":
            return all(self.matches(part, [key]) for part, key in zip(label[1:], keys))
        if label[0] == "..":
            return self.value(label[1]) <= keys[0] <= self.value(label[2])
        if label[0] == "&&&":
            return not (self.value(label[1]) ^ keys[0]) & self.value(label[2])
        return label in (("name", "_"), ("name", "default")) or self.value(label) == keys[0]

    def choose(self, tree: Tree) -> str | None:
        keys, has_matched = [self.value(key) for key in tree[1]], False
        for label, body in tree[2]:
            has_matched |= self.matches(label, keys)
            if has_matched and body:
                return self.execute(body)
        return "no match" if tree[0] == "select" else None

    def execute(self, tree: Tree) -> str | None:
        """Returns the state that it goes to, if any."""
        kind = tree[0]
        if kind == "block":
            self.scopes.append({})
            targets = [self.execute(item) for item in tree[1:]]
            self.scopes.pop()
            return targets[-1] if targets else None
        if kind == "if":
            return self.execute(tree[2] if self.value(tree[1]) else tree[3])
        if kind in ("switch", "select"):
            return self.choose(tree)
        if kind == "mark":
            self.marks.append(self.value(tree[1]))
        elif kind == "declare":
            self.scopes[-1][tree[1]] = self.value(tree[2]) if tree[2] else -1
        elif kind == "assign":
            self.scope_of(tree[1])[tree[1]] = self.value(tree[2])
        return tree[1] if kind == "goto" else None


def behaviour(body: Tree, inputs: int) -> list[object]:
    """The marks that it leaves, and a parser's last state. `inputs` has 5 bits."""
    machine = Machine([{"a": inputs & 1, "b": inputs >> 1 & 1, "c": inputs >> 2 & 1,
                        "n": inputs >> 3, "true": 1, "false": 0}])
    for item in body[1:]:
        machine.execute(item)
    states = {item[1]: item[2] for item in body[1:] if item[0] == "state"}
    state = "start"
    while state in states:
        state = machine.execute(states[state]) or "reject"
    return [*machine.marks, state]

"""What a P4 expression means, as SMT-LIB, written from the specification.

Variables are named for their types: u8a is a bit<8>, s8a an int<8> and b0a a bool. `effect(v)`
returns anything, changes v to anything and leaves a mark on the world, all as functions of v and
of the calls before it."""

import operator
import re
from dataclasses import dataclass

from notation import Tree

# "u" or "s" and a width, or "b" or "int" and 0.
Type = tuple[str, int]
BOOL: Type = ("b", 0)
INT: Type = ("int", 0)
WORLD = "(_ BitVec 16)"

ON_INTS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv,
           "%": operator.mod, "<<": operator.lshift, ">>": operator.rshift, "&": operator.and_,
           "|": operator.or_, "^": operator.xor}
ON_BITS = {"+": "bvadd", "-": "bvsub", "*": "bvmul", "&": "bvand", "|": "bvor", "^": "bvxor"}
ORDERS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


@dataclass
class Value:
    type: Type
    term: str = ""
    number: int = 0  # of an int


def sort_of(type_: Type) -> str:
    return "Bool" if type_ == BOOL else f"(_ BitVec {type_[1]})"


def type_of_name(name: str) -> Type:
    return name[0], int(name[1:-1])


def bits(number: int, width: int) -> str:
    return f"(_ bv{number % (1 << width)} {width})"


def converted(value: Value, type_: Type) -> Value:
    if value.type == INT and type_[0] in "us":
        return Value(type_, bits(value.number, type_[1]))
    assert value.type == type_, (value, type_)
    return value


def balanced(a: Value, b: Value) -> tuple[Value, Value]:
    type_ = b.type if a.type == INT else a.type
    return converted(a, type_), converted(b, type_)


def resized(value: Value, width: int) -> str:
    sign, own = value.type
    if width <= own:
        return f"((_ extract {width - 1} 0) {value.term})"
    return f"((_ {'sign' if sign == 's' else 'zero'}_extend {width - own}) {value.term})"


def cast(value: Value, name: str) -> Value:
    if name == "bool":
        return value if value.type == BOOL else Value(BOOL, f"(= {value.term} #b1)")
    match = re.fullmatch(r"(bit|int)<(\d+)>", name)
    assert match, name
    type_ = ("u" if match[1] == "bit" else "s", int(match[2]))
    if value.type == BOOL:
        assert type_ == ("u", 1)
        return Value(type_, f"(ite {value.term} #b1 #b0)")
    if value.type == INT:
        return converted(value, type_)
    assert value.type[0] == type_[0] or value.type[1] == type_[1]
    return Value(type_, resized(value, type_[1]))


def shifted(symbol: str, value: Value, amount: Value) -> Value:
    sign, width = value.type
    if amount.type == INT:
        amount = converted(Value(INT, number=min(amount.number, width)), ("u", 16))
    room = max(width, amount.type[1])
    function = "bvshl" if symbol == "<<" else "bvashr" if sign == "s" else "bvlshr"
    result = f"({function} {resized(value, room)} {resized(amount, room)})"
    return Value(value.type, f"((_ extract {width - 1} 0) {result})")


def clamped(symbol: str, a: Value, b: Value) -> Value:
    sign, width = a.type
    room = width + 2
    least, greatest = ((-(1 << width - 1), (1 << width - 1) - 1) if sign == "s"
                       else (0, (1 << width) - 1))
    exact = f"({ON_BITS[symbol[1]]} {resized(a, room)} {resized(b, room)})"
    return Value(a.type, f"(ite (bvslt {exact} {bits(least, room)}) {bits(least, width)} "
                         f"(ite (bvsgt {exact} {bits(greatest, room)}) {bits(greatest, width)} "
                         f"((_ extract {width - 1} 0) {exact})))")


def binary(symbol: str, a: Value, b: Value) -> Value:
    if a.type == b.type == INT:
        return Value(INT, number=ON_INTS[symbol](a.number, b.number))
    if symbol in ("<<", ">>"):
        return shifted(symbol, a, b)
    if symbol == "++":
        return Value((a.type[0], a.type[1] + b.type[1]), f"(concat {a.term} {b.term})")
    a, b = balanced(a, b)
    if symbol in ("==", "!="):
        return Value(BOOL, f"({'=' if symbol == '==' else 'distinct'} {a.term} {b.term})")
    if symbol in ORDERS:
        return Value(BOOL, f"(bv{a.type[0]}{ORDERS[symbol]} {a.term} {b.term})")
    if symbol in ("|+|", "|-|"):
        return clamped(symbol, a, b)
    if symbol in "/%":
        assert a.type[0] == "u"
        return Value(a.type, f"({'bvudiv' if symbol == '/' else 'bvurem'} {a.term} {b.term})")
    return Value(a.type, f"({ON_BITS[symbol]} {a.term} {b.term})")


def prefixed(symbol: str, value: Value) -> Value:
    if symbol == "+":
        return value
    if value.type == INT:
        assert symbol == "-"
        return Value(INT, number=-value.number)
    function = {"!": "not", "~": "bvnot", "-": "bvneg"}[symbol]
    return Value(value.type, f"({function} {value.term})")


class Script:
    """The declarations and definitions of one query."""

    def __init__(self) -> None:
        self.lines = [f"(declare-const world {WORLD})"]
        self.declared: set[str] = set()

    def declare(self, line: str) -> None:
        if line not in self.declared:
            self.declared.add(line)
            self.lines.append(line)

    def define(self, term: str, sort: str) -> str:
        name = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {sort} {term})")
        return name


class Evaluation:
    """One expression, evaluated from left to right. `state` has what it has changed."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.state: dict[str, str] = {}

    def read(self, name: str) -> Value:
        if name in ("true", "false"):
            return Value(BOOL, name)
        type_ = type_of_name(name)
        self.script.declare(f"(declare-const {name} {sort_of(type_)})")
        return Value(type_, self.state.get(name, name))

    def call(self, name: str) -> Value:
        argument, world = self.read(name), self.state.get("world", "world")
        sort = sort_of(argument.type)
        results = []
        for role, result in (("returns", sort), ("leaves", sort), ("marks", WORLD)):
            self.script.declare(f"(declare-fun {role}_{name} ({WORLD} {sort}) {result})")
            results.append(self.script.define(f"({role}_{name} {world} {argument.term})", result))
        self.state |= {name: results[1], "world": results[2]}
        return Value(argument.type, results[0])

    def choose(self, condition: Value, then: Tree, otherwise: Tree) -> Value:
        before = self.state
        self.state = dict(before)
        first, if_true = self.value(then), self.state
        self.state = dict(before)
        second, if_false = self.value(otherwise), self.state
        self.state = {}
        for name in sorted(if_true | if_false):
            self.state[name] = self.script.define(
                f"(ite {condition.term} {if_true.get(name, name)} {if_false.get(name, name)})",
                WORLD if name == "world" else sort_of(type_of_name(name)))
        first, second = balanced(first, second)
        return Value(first.type, f"(ite {condition.term} {first.term} {second.term})")

    def compute(self, kind: str, *parts: Tree) -> Value:
        if kind == "&&":
            return self.choose(self.value(parts[0]), parts[1], ("name", "false"))
        if kind == "||":
            return self.choose(self.value(parts[0]), ("name", "true"), parts[1])
        if kind == "?":
            return self.choose(self.value(parts[0]), parts[1], parts[2])
        values = [self.value(part) for part in parts]
        if kind.startswith("prefix"):
            return prefixed(kind[-1], values[0])
        if kind == ":":
            high, low = values[1].number, values[2].number
            return Value(("u", high - low + 1), f"((_ extract {high} {low}) {values[0].term})")
        if kind == "+:":
            width = values[2].number
            return Value(("u", width), resized(shifted(">>", values[0], values[1]), width))
        return binary(kind, *values)

    def value(self, tree: Tree) -> Value:
        if tree[0] == "literal":
            number = Value(INT, number=tree[1])
            return converted(number, ("s" if tree[3] else "u", tree[2])) if tree[2] else number
        if tree[0] == "name":
            return self.read(tree[1])
        if tree[0] == "call":
            return self.call(tree[2][1])
        result = cast(self.value(tree[2]), tree[1]) if tree[0] == "cast" else self.compute(*tree)
        if result.type != INT:
            result = Value(result.type, self.script.define(result.term, sort_of(result.type)))
        return result


def query_for_difference(before: Tree, after: Tree) -> str:
    """Is unsatisfiable if the two have one type, one value and the same effects."""
    script = Script()
    first, second = Evaluation(script), Evaluation(script)
    a, b = first.value(before), second.value(after)
    if a.type != b.type:
        return "(check-sat)\n"
    pairs = [(a.term, b.term)] + [(first.state.get(name, name), second.state.get(name, name))
                                  for name in sorted(first.state | second.state)]
    equalities = " ".join(f"(= {x} {y})" for x, y in pairs)
    return "\n".join([*script.lines, f"(assert (not (and {equalities})))", "(check-sat)\n"])

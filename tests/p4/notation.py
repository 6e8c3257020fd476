"""Reads P4's tokens and expressions, sharing nothing with pinhole's own parser."""

import re
from collections.abc import Container
from typing import Any

# An operator or a kind, and then its operands.
Tree = tuple[Any, ...]

COMMENT = r"//[^\r\n]*|/\*.*?\*/"
TOKEN = re.compile(COMMENT + r'|"(?:\\.|[^"\\])*"|\w+|\|[+-]\||&&&|\.\.\.?|\{#\}|\+\+|&&|\|\|'
                   r"|<<|>>|[<>=!]=|\S", re.S)
LEVELS = [["&&&", ".."], ["?"], ["||"], ["&&"], ["==", "!="], ["<", ">", "<=", ">="], ["|"], ["^"],
          ["&"], ["<<", ">>"], ["++", "+", "-", "|+|", "|-|"], ["*", "/", "%"]]
LEVEL_OF = {operator: level for level, operators in enumerate(LEVELS) for operator in operators}
TYPE_KEYWORDS = {"bit", "int", "bool", "varbit", "tuple", "list", "void", "string", "error"}
BASES = {"x": 16, "o": 8, "b": 2, "d": 10}


def is_comment(token: str) -> bool:
    return token.startswith(("//", "/*"))


def tokens_of(text: str) -> list[str]:
    return [token for token in TOKEN.findall(text) if not is_comment(token)]


def comments_of(text: str) -> list[str]:
    """Without the indentation inside them, which moves with the code."""
    return sorted(" ".join(token.split()) for token in TOKEN.findall(text) if is_comment(token))


def literal(token: str) -> Tree:
    """("literal", value, width, is_signed), where the width of an `int` is None."""
    match = re.fullmatch(r"(?:(\d+)([ws]))?(?:0([xXoObBdD]))?(\w+)", token)
    assert match, token
    width, sign, base, digits = match.groups()
    value = int(digits.replace("_", ""), BASES[base.lower()] if base else 10)
    if width is None:
        return ("literal", value, None, False)
    return ("literal", value % (1 << int(width)), int(width), sign == "s")


class Reader:
    def __init__(self, tokens: list[str], type_names: Container[str] = ()) -> None:
        self.tokens, self.type_names, self.at = tokens, type_names, 0

    def peek(self, distance: int = 0) -> str:
        return self.tokens[self.at + distance] if self.at + distance < len(self.tokens) else ""

    def take(self, *expected: str) -> str:
        token = self.peek()
        if not token or (expected and token not in expected):
            raise SyntaxError(" ".join(self.tokens[max(self.at - 9, 0):self.at + 3]))
        self.at += 1
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def starts_type(self, distance: int) -> bool:
        word = self.peek(distance)
        return ((word in TYPE_KEYWORDS or word in self.type_names)
                and self.peek(distance + 1) not in (".", "("))

    def until_closed(self, opening: str, closing: str) -> str:
        start, depth = self.at, 0
        while self.at == start or depth:
            token = self.take()
            depth += token.count(opening) - token.count(closing)
        return "".join(self.tokens[start + 1:self.at - 1])

    def items(self, closing: str) -> list[Tree]:
        found = []
        while not self.accept(closing):
            if self.peek(1) == "=":
                self.at += 2
            found.append(self.expression())
            self.accept(",")
        return found

    def primary(self) -> Tree:
        token = self.take()
        if token == "(":
            inner = self.items(")")
            return inner[0] if len(inner) == 1 else ("list", *inner)
        if token == "{":
            return ("list", *self.items("}"))
        if token == ".":
            token = self.take()
        return literal(token) if token[0].isdigit() else ("name", token)

    def subscript(self, operand: Tree) -> Tree:
        first = self.expression()
        if self.accept("]"):
            return ("index", operand, first)
        kind = "+:" if self.accept("+") else ":"
        self.take(":")
        return (kind, operand, first, *self.items("]"))

    def operand(self) -> Tree:
        if self.peek() in ("!", "~", "-", "+"):
            return ("prefix" + self.take(), self.operand())
        if self.peek() == "(" and self.starts_type(1):
            return ("cast", self.until_closed("(", ")"), self.operand())
        tree = self.primary()
        while True:
            if self.accept("."):
                tree = ("member", tree, self.take())
            elif self.accept("["):
                tree = self.subscript(tree)
            elif self.peek() == "<" and (self.starts_type(1) or self.peek(1) == "_"):
                self.until_closed("<", ">")
            elif self.accept("("):
                tree = ("call", tree, *self.items(")"))
            else:
                return tree

    def expression(self, loosest: int = 0) -> Tree:
        tree = self.operand()
        while LEVEL_OF.get(self.peek(), -1) >= loosest and self.peek(1) != ":":
            operator = self.take()
            if operator == "?":
                then = self.expression()
                self.take(":")
                tree = ("?", tree, then, self.expression(LEVEL_OF["?"]))
            else:
                tree = (operator, tree, self.expression(LEVEL_OF[operator] + 1))
        return tree


def parse_expression(text: str) -> Tree:
    reader = Reader(tokens_of(text))
    tree = reader.expression()
    if reader.peek():
        raise SyntaxError(text)
    return tree

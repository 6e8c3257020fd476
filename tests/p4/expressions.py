"""Random well-typed expressions, which repeat their parts and favour constants at the edges so that
rewrites apply. The variables are those of meaning.py."""

import random
import re

from meaning import BOOL, Type, type_of_name

MOST_WIDTH = 128


def type_text(type_: Type) -> str:
    return "bool" if type_ == BOOL else f"{'bit' if type_[0] == 'u' else 'int'}<{type_[1]}>"


def declarations_for(text: str) -> str:
    names = sorted(set(re.findall(r"\b[usb]\d+[abc]\b", text)))
    return "".join(f"{type_text(type_of_name(name))} {name};\n" for name in names)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.made: dict[Type, list[str]] = {}
        self.effect_rate = self.random.choice([0, 0, 0.1, 0.3])
        self.usual_width = self.width()

    def width(self) -> int:
        return self.random.choice([1, 2, 3, 4, 8, 8, 16, 32, 64, 65, MOST_WIDTH,
                                   self.random.randint(1, MOST_WIDTH)])

    def any_type(self) -> Type:
        return self.random.choice("uus"), self.random.choice([self.usual_width, self.width()])

    def number(self, width: int) -> int:
        top = 1 << width
        power = 1 << self.random.randrange(width)
        return self.random.choice([0, 1, 1, 2, 3, top - 1, top // 2, top // 2 - 1, power, power - 1,
                                   top - power, self.random.randrange(top)]) % top

    def literal(self, type_: Type) -> str:
        if type_ == BOOL:
            return self.random.choice(["true", "false"])
        digits = format(self.number(type_[1]), self.random.choice(["d", "#x"]))
        return f"{type_[1]}{'w' if type_[0] == 'u' else 's'}{digits}"

    def unsized(self, width: int) -> str:
        number = self.number(width)
        return self.random.choice([f"{number}"] * 6 + [f"(-{number})", f"({number} + {1 << width})",
                                                       f"({number} - 1)"])

    def leaf(self, type_: Type) -> str:
        name = f"{type_[0]}{type_[1]}{self.random.choice('aabc')}"
        if self.random.random() < self.effect_rate:
            return f"effect({name})"
        return name if self.random.random() < 0.8 else self.literal(type_)

    def pair(self, type_: Type, depth: int) -> list[str]:
        """Two operands, of which at least one has the type by itself."""
        chance = self.random.random()
        first = self.expression(type_, depth)
        second = (self.expression(type_, depth) if chance < 0.5 else
                  self.literal(type_) if chance < 0.7 or type_ == BOOL else self.unsized(type_[1]))
        return [first, second] if self.random.random() < 0.7 else [second, first]

    def shift(self, type_: Type, depth: int) -> str:
        width = type_[1]
        amount = self.random.choice([0, 1, 2, width - 1, width, width + 1, 256,
                                     self.random.randrange(width), self.random.randrange(width),
                                     self.expression(("u", self.random.choice([1, 3, 8])), 1)])
        return f"({self.expression(type_, depth)} {self.random.choice(['<<', '>>'])} {amount})"

    def cast(self, type_: Type, depth: int) -> str:
        sources = [type_, (type_[0], self.width()), (type_[0], self.usual_width),
                   ("s" if type_[0] == "u" else "u", type_[1])] + [BOOL] * 2 * (type_ == ("u", 1))
        return f"(({type_text(type_)}){self.expression(self.random.choice(sources), depth)})"

    def slice(self, width: int, depth: int) -> str:
        whole = min(width + self.random.choice([0, 1, 4, 8, width]), MOST_WIDTH)
        low = self.random.choice([0, whole - width, self.random.randint(0, whole - width)])
        sign = self.random.choice("uus")
        bounds = self.random.choice([f"{low + width - 1}:{low}"] * 4 + [f"{low} +: {width}"] +
                                    [f"u3a +: {width}"] * (sign == "u"))
        return f"({self.expression((sign, whole), depth)})[{bounds}]"

    def integer(self, type_: Type, depth: int) -> str:
        sign, width = type_
        kinds = ["binary"] * 8 + ["prefix", "prefix", "shift", "shift", "cast", "cast", "choice"]
        kind = self.random.choice(kinds + ["join"] * (width > 1) +
                                  ["slice", "slice", "divide"] * (sign == "u"))
        if kind == "binary":
            symbol = self.random.choice("+ + + - - - * & & | ^ |+| |-|".split())
            return "({} {symbol} {})".format(*self.pair(type_, depth), symbol=symbol)
        if kind == "prefix":
            return f"({self.random.choice('--~~+')}{self.expression(type_, depth)})"
        if kind == "choice":
            return "({} ? {} : {})".format(self.expression(BOOL, depth), *self.pair(type_, depth))
        if kind == "join":
            low = self.random.randint(1, width - 1)
            return (f"({self.expression((sign, width - low), depth)} ++ "
                    f"{self.expression((self.random.choice('us'), low), depth)})")
        if kind == "divide":
            divisor = self.number(width) or 1
            return f"({self.expression(type_, depth)} {self.random.choice('/%')} {divisor})"
        if kind == "slice":
            return self.slice(width, depth)
        return self.shift(type_, depth) if kind == "shift" else self.cast(type_, depth)

    def boolean(self, depth: int) -> str:
        symbol = self.random.choice("&& && || || ! ! ? == != == != < <= > >= is cast".split())
        if symbol == "!":
            return f"(!{self.expression(BOOL, depth)})"
        if symbol == "?":
            return "({} ? {} : {})".format(self.expression(BOOL, depth), *self.pair(BOOL, depth))
        if symbol == "cast":
            return f"((bool){self.expression(('u', 1), depth)})"
        operands = self.pair(BOOL if symbol in ("&&", "||", "is") else self.any_type(), depth)
        symbol = self.random.choice(["==", "!="]) if symbol == "is" else symbol
        return "({} {symbol} {})".format(*operands, symbol=symbol)

    def expression(self, type_: Type, depth: int) -> str:
        made = self.made.setdefault(type_, [])
        if made and self.random.random() < 0.2:
            return self.random.choice(made)
        if depth == 0 or self.random.random() < 0.15:
            return self.leaf(type_)
        made.append(self.boolean(depth - 1) if type_ == BOOL else self.integer(type_, depth - 1))
        return made[-1]


def random_expression(seed: int) -> str:
    generator = Generator(seed)
    type_ = BOOL if generator.random.random() < 0.3 else generator.any_type()
    return generator.expression(type_, generator.random.randint(2, 4))

"""Seeded random programs, made of the idioms that the optimizer looks for and of noise."""

import random
from collections.abc import Callable
from dataclasses import dataclass

import assemble
from reference import Options

BOUNDARIES = (24, 30, 31, 32, 61, 62, 63, 64, 127, 128, 192)
INPUT_LINES = (b"12", b" -7 ", b"0x1F", b"0o17", b"((4611686018427387904))", b"-" + b"9" * 70,
               b"(- 4611686018427387904)", b"007\r", b"0", b"3", "é€😀".encode(), b"(1", b"\xff")


@dataclass
class Sample:
    language: str
    source: bytes
    stdin: bytes
    options: Options


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0
        # Forward labels that have been jumped to, and the routines that may be called.
        self.pending: list[str] = []
        self.routines: list[str] = []
        # How readily it writes what is likely to fail.
        self.recklessness = self.random.choice((0, 0, 0.02, 0.15))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self) -> str:
        self.names += 1
        return f"l{self.names}"

    def forward(self) -> str:
        if not self.pending or self.chance(0.6):
            self.pending.append(self.name())
        return self.random.choice(self.pending)

    def small(self) -> int:
        return self.random.choice((0, 0, 1, 1, -1, 2, 3, -3, 7, 10, 65, 256))

    def number(self) -> int:
        if self.chance(0.7):
            return self.small()
        near: int = 2 ** self.random.choice(BOUNDARIES) + self.random.randint(-2, 2)
        return self.random.choice((near, -near, near, self.random.randrange(near)))

    def divisor(self) -> int:
        return self.number() or (0 if self.chance(self.recklessness) else 5)

    def depth(self) -> int:
        return self.random.choice((9, 20, 40)) if self.chance(0.03) else self.random.randint(0, 3)

    def piece(self, nesting: int) -> str:
        raise NotImplementedError

    def body(self, most: int, nesting: int = 0) -> str:
        return ";".join(self.piece(nesting) for _ in range(self.random.randint(1, most)))


class Whitespace(Generator):
    def address(self) -> int:
        return self.number() if self.chance(0.2) else self.random.choice((0, 1, 2, 33))

    def value(self) -> str:
        return self.random.choice((f"push {self.number()}", "dup", f"copy {self.depth()}",
                                   f"push {self.address()};load"))

    def expression(self, nesting: int = 0) -> str:
        if nesting > 2 or self.chance(0.4):
            return self.value()
        if self.chance(0.25):
            operator = self.random.choice(("div", "mod"))
            return f"{self.expression(nesting + 1)};push {self.divisor()};{operator}"
        operator = self.random.choice(("add", "sub", "mul", "swap;sub", "swap;add"))
        return f"{self.expression(nesting + 1)};{self.expression(nesting + 1)};{operator}"

    def comparison(self) -> str:
        true, join = self.name(), self.name()
        return (f"{self.value()};{self.value()};sub;{self.test()} {true};push 0;jmp {join};"
                f"label {true};push {self.small()};label {join};{self.test()} {self.forward()}")

    def test(self) -> str:
        return self.random.choice(("jz", "jn"))

    def loop(self, nesting: int) -> str:
        top, done, counter = self.name(), self.name(), 100 + nesting
        return (f"push {counter};push {self.random.randint(0, 5)};store;label {top};"
                f"{self.body(5, nesting + 1)};push {counter};push {counter};load;push 1;sub;store;"
                f"push {counter};load;jn {done};jmp {top};label {done}")

    def adding_loop(self) -> str:
        top, done = self.name(), self.name()
        step = f"push {self.random.choice((1, 1, 2, 3, -1))};sub"
        term = self.random.choice(("copy 2", "copy 3", "copy 11", "dup", f"push {self.number()}"))
        add = f"swap;{term};add;swap"
        start = f"{self.value()};push {self.random.randint(-2, 30)};label {top}"
        if self.chance(0.3):
            return f"{start};{add};{step};push 0;copy 1;sub;jn {top}"
        return f"{start};dup;{self.test()} {done};{step};{add};jmp {top};label {done}"

    def masked(self) -> str:
        modulus = self.random.choice((2**24, 2**24, 256, 10, 7, -8, 2**64))
        term = self.random.choice((1, modulus - 1, modulus, self.number()))
        return (f"push {term};{self.random.choice(('add', 'sub'))};push {modulus};add;"
                f"push {modulus};mod")

    def risk(self) -> str:
        return self.random.choice((
            "div", "mod", "outc", "ret", "end", "jz nowhere", "copy -1", "raw SSL", "slide 99",
            "drop;drop;drop", "raw TLL", "slide -1", f"copy {2**64 + 1}", "label l1", "store"))

    def piece(self, nesting: int) -> str:
        if self.chance(self.recklessness):
            return self.risk()
        if self.pending and self.chance(0.25):
            return f"label {self.pending.pop(self.random.randrange(len(self.pending)))}"
        pick = self.random.choice
        makers: tuple[Callable[[], str], ...] = (
            self.value, self.value, self.expression, self.expression, self.masked,
            self.comparison, self.adding_loop,
            lambda: pick(("swap", "drop", "add", "sub", "dup", "load", "slide 1", "slide 0")),
            lambda: pick(("swap;swap", "dup;drop", "swap;drop", "copy 1;drop", "slide 1;slide 2")),
            lambda: f"{self.value()};{pick(('add', 'sub', 'mul', 'swap;sub', 'swap;store'))}",
            lambda: f"{self.expression()};outi;push 32;outc",
            lambda: f"push {pick((65, 233, 200))};push {self.number()};outi;outc",
            lambda: f"push {self.address()};{self.expression()};store",
            lambda: f"{self.expression()};{self.test()} {self.forward()}",
            lambda: f"jmp {self.forward()}" if self.chance(0.3) else "dup",
            lambda: f"push {self.address()};{pick(('readc', 'readi'))}" if self.chance(0.3) else "",
            lambda: f"call {pick(self.routines)}" if self.routines else "",
            lambda: self.loop(nesting) if nesting < 2 else "",
        )
        return pick(makers)()

    def soup(self) -> bytes:
        """Short and dense, so that unrelated instructions meet."""
        words = [f"push {n}" for n in (0, 0, 1, 1, 2, -1, 4)] + [
            f"{name} {label}" for name in ("label", "label", "jz", "jn", "jmp", "call")
            for label in self.random.choices("abc", k=1)]
        words += ["dup", "dup", "swap", "swap", "drop", "copy 1", "copy 2", "slide 1", "add", "sub",
                  "mul", "div", "mod", "load", "store", "outi", "dup;outi", "ret"]
        start = "push 0;readc;push 0;load;push 3;push 1;load;" * self.random.randint(0, 2)
        chosen = self.random.choices(words, k=self.random.randint(2, 20))
        return assemble.whitespace(f"{start}{';'.join(chosen)};outi;outi;end")

    def closed_body(self, most: int) -> str:
        body = self.body(most)
        labels, self.pending = self.pending, []
        return body + "".join(f";label {label}" for label in labels)

    def source(self) -> bytes:
        routines = ""
        for _ in range(self.random.randint(0, 2)):
            name = self.name()
            routines += f";label {name};{self.closed_body(6)};ret"
            self.routines.append(name)
        items = 0 if self.chance(0.1) else self.random.choice((3, 6, 45))
        start = "".join(f"push {self.number()};" for _ in range(items))
        # A mark that stays hides what is on the stack.
        start += "label again;push 77;load;jn again;" * self.chance(0.8)
        finish = "outi;push 10;outc;" * 4 + "push 0;load;outi;push 1;load;outi;end"
        source = assemble.whitespace(f"{start}{self.closed_body(25)};{finish}{routines}")
        if self.chance(0.1):
            source = source[:self.random.randrange(len(source))]
        if self.chance(0.2) and b"\n" in source:
            comments = (b"", b"", b"", b"x", b"\r", "é".encode())
            source = b"".join(self.random.choice(comments) + bytes([byte]) for byte in source)
        return source


class Eta(Generator):
    DROP = "0 1 H T"
    SHOW = f"0 H 61 E -126 S O {DROP}"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.computes_addresses = self.chance(0.4)

    def value(self) -> str:
        return self.random.choice((str(self.number()), f"{-self.depth()} H", "0 H", "I"))

    def jump(self) -> str:
        target = f"@{self.forward()}"
        if self.computes_addresses and self.chance(0.5):
            target += self.random.choice((" I 2 E 1 H 0 1 H T S", " 0 H S", " -1 H 0 H S S"))
        condition = self.random.choice(("1", "A", "0", self.value(), f"{self.value()} 1 S"))
        return self.random.choice((f"{condition} {target} T", f"{condition} {target} T",
                                   f"{target} {self.random.choice(('1', '0', 'I'))} 1 H T",
                                   f"{target} 0 H {self.SHOW} {self.DROP} 1 1 H T"))

    def multiplication(self) -> str:
        top, done = self.name(), self.name()
        steps = [f"{self.random.choice((1, 1, 1, 2, -1))} S",
                 f"1 H 0 {self.random.choice((-3, -3, -4, -1))} H S S 1 H"]
        self.random.shuffle(steps)
        start = f"{self.value()} {self.value()} {self.random.randint(0, 20)};{top}:"
        if self.chance(0.3):
            return f"{start} {';'.join(steps)} 0 H @{top} T"
        return (f"{start} 0 H A -1 S T;1 @{done} T;{';'.join(steps)};1 @{top} T;"
                f"{done}: {self.random.choice(('S', self.DROP))}")

    def loop(self) -> str:
        top = self.name()
        return f"{self.random.randint(1, 5)};{top}: {self.SHOW} 1 S;0 H @{top} T"

    def string(self) -> str:
        top, done = self.name(), self.name()
        return (f"0 {self.value()} 10 E -48 S 1 H {self.DROP} 72;{top}: 0 H A -1 S T;"
                f"S 1 @{done} T;O 1 @{top} T;{done}:")

    def risk(self) -> str:
        letters = "".join(self.random.choices("ETAOINSH", k=self.random.randint(1, 5)))
        return self.random.choice((letters, letters, "E", "O", "H", "T", "1 0 T", "1 999 T",
                                   "1 -1 T", f"{self.value()} H", "S S S"))

    def piece(self, nesting: int) -> str:
        if self.chance(self.recklessness):
            return self.risk()
        if self.pending and self.chance(0.25):
            return f"{self.pending.pop(self.random.randrange(len(self.pending)))}:"
        pick = self.random.choice
        makers: tuple[Callable[[], str], ...] = (
            self.value, self.value, self.jump, self.jump, self.multiplication, self.loop,
            self.string,
            lambda: f"{self.value()} {self.value()} {pick(('S', '0 1 H S S', '1 H S', '2 H'))}",
            lambda: pick(("S", self.DROP, "1 H", "2 H 2 H", "1 H 1 H", f"{self.depth()} H")),
            lambda: f"{self.divisor()} E {pick(('', self.DROP, f'1 H {self.DROP}'))}",
            lambda: f"{self.small()} S 256 E 1 H {self.DROP}",
            lambda: self.SHOW, lambda: self.SHOW, lambda: "105 72 O O",
            lambda: pick(("Nt;ae", "N;Ns;e")) if self.chance(0.2) else "A",
            lambda: f"{self.value()} A 1 @{pick(self.routines)} T" if self.routines else "",
        )
        return pick(makers)()

    def soup(self) -> bytes:
        words = ["0", "0", "1", "1", "2", "3", "4", "5", "10", "A", "A", "I", "0 H", "0 H", "0 H",
                 "1 H", "1 H", "2 H", "-1 H", "H", "S", "S", "E", "T", "T", "O", "0 H O", "A T",
                 "3 T", "1 1 H T", self.DROP, "A -1 S T", ";x", ";x", ";x", ";x"]
        start = "I 2 3 " * self.random.randint(0, 3)
        chosen = self.random.choices(words, k=self.random.randint(2, 25))
        return assemble.eta(start + " ".join(chosen))

    def routine(self) -> str:
        """Each takes one item and leaves one."""
        name, base = self.name(), self.name()
        self.routines.append(name)
        if self.chance(0.3):
            return (f"{name}: 1 H 5 E 1 H 0 H A -1 S T;S 1 @{base} T;A 1 @{name} T;"
                    f"{self.SHOW} S;{base}: 1 2 H T")
        return f"{name}: 1 H {self.SHOW} {self.number()} S;1 2 H T"

    def source(self) -> bytes:
        routines = [self.routine() for _ in range(self.random.randint(0, 2))]
        items = 0 if self.chance(0.1) else self.random.choice((3, 6, 45))
        lines = [" ".join(str(self.number()) for _ in range(items)), self.body(20)]
        lines += [f"{label}:" for label in self.pending]
        lines += [f"{self.SHOW} {self.DROP}"] * 3 + ["1 0 T"] * bool(routines) + routines
        source = assemble.eta(";".join(lines))
        if self.chance(0.2):
            source = source[:-1] + self.random.choice((b"", b"\n\n\n", b"\nxyz", b"\nNt"))
        return source.replace(b"\n", self.random.choice((b"\n", b"\n", b" \r\n", b"\r", b"\n\r")))


def sample(seed: int) -> Sample:
    language = "eta" if seed % 2 else "ws"
    generator: Eta | Whitespace = Eta(seed) if language == "eta" else Whitespace(seed)
    options, choice = Options.of(language), generator.random.choice
    if generator.chance(0.3):
        options = Options(choice((True, False)), choice((True, False)), choice((None, -1, 0)))
    lines = generator.random.choices(INPUT_LINES, k=generator.random.randint(0, 12))
    source = generator.soup() if generator.chance(0.3) else generator.source()
    return Sample(language, source, b"\n".join(lines), options)

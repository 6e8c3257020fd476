"""Seeded programs that loop long enough to be compiled, and then break what the compiler assumed.

Counters and inputs make values cross the limits of a word, addresses stray onto variables, stacks
change their depth and jumps find new targets, each only after some rounds.
"""

from collections.abc import Callable
from random import Random

from whitespace_assembler import assemble

EDGES = [sign * ((1 << bits) + step) for bits in (24, 30, 31, 32, 61, 62, 63, 64)
         for step in (-2, -1, 0, 1) for sign in (1, -1)]
DIVISORS = [1, 2, 3, 7, 8, 10, -1, -2, -7, 1000003, 2 ** 24, 2 ** 31 - 1, 2 ** 40, 2 ** 62 - 1]
VARIABLES = 26
COUNTERS = 5000
ARRAYS = [0, 20, 100, -50, 2 ** 24 - 8, 2 ** 40, 10 ** 30]


class Writer:
    """Keeps count of the items that the present routine has put on the stack."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.words: list[str] = []
        self.depth = 0
        self.names = 0
        # Most programs stay within words for a while, and some for good.
        self.wildness = self.random.choice([0, 0, 0.02, 0.2])

    def say(self, text: object, change: int = 0) -> None:
        self.words.append(str(text))
        self.depth += change

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self) -> str:
        self.names += 1
        return f"l{self.names}"

    def constant(self) -> int:
        if self.chance(self.wildness):
            return self.random.choice(EDGES)
        return self.random.choice([0, 1, 1, 2, 3, -1, -5, 17, 255, self.random.randrange(10 ** 6)])


class WhitespaceWriter(Writer):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.variables = self.random.choice([2, 6, VARIABLES])
        self.arrays = self.random.sample(ARRAYS if self.chance(0.3) else ARRAYS[1:5], 2)
        self.modulus = self.random.choice([2 ** 24, 2 ** 24, 0, 0, 0, 2 ** 62 + 9])
        self.counters: list[int] = []
        self.routines: list[str] = []

    def address(self, size: int) -> None:
        if self.chance(0.7):
            self.say(self.random.randrange(self.variables), 1)
            return
        self.expression(size)
        self.say(f"{self.random.choice([2, 16, 64])} mod {self.random.choice(self.arrays)} add")

    def leaf(self, size: int) -> None:
        kind = self.random.randrange(5)
        if kind == 0 and self.depth:
            self.say(f"copy {self.random.randrange(self.depth)}", 1)
        elif kind == 1 and self.counters:
            self.say(f"{self.random.choice(self.counters)} load", 1)
        elif kind <= 3 and size >= 0:
            self.address(size - 1)
            self.say("load")
        else:
            self.say(self.constant(), 1)

    def division(self, size: int) -> None:
        if self.chance(0.6):
            self.say(self.random.choice(DIVISORS), 1)
        else:
            self.expression(size)
            self.say("" if self.chance(0.02) else "2 mul 1 add")
        self.say(self.random.choice(["div", "mod"]), -1)

    def truth(self, size: int) -> None:
        yes, done = self.name(), self.name()
        self.expression(size)
        self.say(f"sub {self.random.choice(['jz', 'jn'])} {yes} 0 jmp {done} {yes}: 1 {done}:", -1)

    def expression(self, size: int) -> None:
        if size <= 0 or self.chance(0.25):
            self.leaf(size)
            return
        self.expression(size - 1)
        kind = self.random.randrange(8)
        if kind <= 3:
            self.expression(size - 1)
            self.say(self.random.choice(["add", "sub", "swap sub"]), -1)
        elif kind == 4:
            self.expression(size - 1)
            self.say(f"mul {self.modulus or self.random.choice([1000003, 2 ** 70 + 1])} mod", -1)
        elif kind == 5:
            self.division(size - 1)
        elif kind == 6 and self.routines:
            self.say(f"call {self.random.choice(self.routines)}")
        else:
            self.truth(size - 1)

    def assignment(self, _: int) -> None:
        self.address(1)
        self.expression(self.random.randrange(5))
        self.say(f"{self.modulus} mod store" if self.modulus else "store", -2)

    def output(self, _: int) -> None:
        self.expression(2)
        self.say(self.random.choice(["outi 32 outc", "300 mod outc"]), -1)

    def read(self, _: int) -> None:
        self.address(1)
        self.say("readi" if self.chance(0.9) else "readc", -1)

    def choice(self, size: int) -> None:
        other, done = self.name(), self.name()
        self.expression(3)
        self.say(f"{self.random.choice(['jz', 'jn', '3 mod jz', '37 mod jz'])} {other}", -1)
        self.block(size - 1)
        self.say(f"jmp {done} {other}:")
        self.block(size - 1)
        self.say(f"{done}:")

    def loop(self, size: int) -> None:
        again, done = self.name(), self.name()
        counter = COUNTERS + self.names
        rounds = self.random.choice([2, 5] if self.counters or size < 3 else [20, 90, 250])
        self.say(f"{counter} {rounds} store {again}: {counter} load jz {done}")
        self.counters.append(counter)
        self.block(size - 1)
        self.counters.pop()
        self.say(f"{counter} dup load 1 sub store jmp {again} {done}:")

    def locals(self, size: int) -> None:
        count = self.random.choice([1, 2, 3, 12, 20])
        for _ in range(count):
            self.expression(1)
        self.block(size - 1)
        self.say(self.random.choice([f"slide {count - 1}", "add " * (count - 1)]), 1 - count)
        self.say(f"{self.random.randrange(self.variables)} swap store", -1)

    def shuffle(self, _: int) -> None:
        if self.depth:
            self.expression(2)
            self.say(self.random.choice(["add", "slide 1"]), -1)
        self.say("swap" if self.depth > 1 else "")

    def heap_up(self, _: int) -> None:
        """Pushes a number of items that varies, and adds them up again."""
        push, pop, done = self.name(), self.name(), self.name()
        self.expression(1)
        self.say(f"40 mod -1 swap {push}: dup jz {pop} dup 1 sub jmp {push} "
                 f"{pop}: copy 1 jn {done} add jmp {pop} {done}: outi drop", -1)

    def search(self, low: int, high: int, size: int, done: str) -> None:
        if low + 1 == high:
            self.say("drop")
            self.block(size if self.chance(0.2) else -1)
            self.say(f"{low} outi jmp {done}")
            return
        below, middle = self.name(), (low + high) // 2
        self.say(f"dup {middle} sub jn {below}")
        self.search(middle, high, size, done)
        self.say(f"{below}:")
        self.search(low, middle, size, done)

    def dispatch(self, _: int) -> None:
        root, done = self.name(), self.name()
        self.expression(2)
        self.say(f"{self.random.choice([3, 16, 20])} mod jmp {root} end {root}:", -1)
        self.search(0, 16, 0, done)
        self.say(f"{done}:")

    def mistake(self, _: int) -> None:
        """Something that may fail, in one round of a loop."""
        if not self.counters:
            return
        now, done = self.name(), self.name()
        action = self.random.choice(["drop", "slide 30", "copy 25 outi", "-1 outc", "ret", "7",
                                     f"0 {self.random.choice(EDGES)} store"])
        self.say(f"{self.counters[0]} load {self.random.choice([1, 3, 11])} sub jz {now} "
                 f"jmp {done} {now}: {action if action != 'ret' or not self.depth else ''} {done}:")

    def block(self, size: int) -> None:
        kinds: list[Callable[[int], None]] = [self.assignment for _ in range(8)]
        kinds += [self.output, self.shuffle] * 2
        if size > 0:
            kinds += [self.choice, self.loop, self.locals] * 3
            kinds += [self.heap_up, self.dispatch, self.read, self.mistake]
        for _ in range(self.random.randrange(1, 5) if size >= 0 else 0):
            self.random.choice(kinds)(size)

    def routine(self) -> None:
        """It turns one item into another, perhaps by calling itself."""
        name, inner, base = self.name(), self.name(), self.name()
        self.depth = 1
        self.say(f"{name}:")
        if self.chance(0.3):
            self.say(f"5 mod {inner}: dup 1 sub jn {base} dup 1 sub call {inner} "
                     f"swap 2 sub call {inner} sub 3 add {base}: ret")
        else:
            self.block(self.random.randrange(-1, 2))
            self.expression(2)
            self.say("add ret")
        self.routines.append(name)

    def program(self) -> str:
        self.say("jmp main")
        for _ in range(self.random.randrange(4)):
            self.routine()
        self.depth = 0
        self.say("main:")
        for _ in range(self.random.choice([0, 2, 5])):
            self.say(self.constant(), 1)
        for _ in range(2):
            self.loop(3)
        for variable in range(self.variables):
            self.say(f"{variable} load outi 32 outc")
        self.say("outi " * self.depth + "end")
        return assemble(" ".join(self.words))


class EtaWriter(Writer):
    """Words are ETA's letters, numbers, `name:` to start a line and `&name` for its address."""

    def push(self, number: int) -> None:
        self.say(number if number >= 0 else f"0 {-number} S", 1)

    def remainder(self, modulus: int) -> None:
        """Makes the top item a number from 0 to modulus - 1, whichever way division rounds."""
        self.say(f"{modulus} E 0 {modulus} S S {modulus} E 1 H 0 1 H T 1 H 0 1 H T")

    def expression(self, size: int) -> None:
        kind = self.random.randrange(6) if size > 0 else self.random.randrange(2)
        if kind == 0 and self.chance(0.1):
            self.say("I", 1)
        elif kind == 0:
            self.push(self.constant())
        elif kind == 1:
            self.say(f"0 {self.random.randrange(self.depth)} S H", 1)
        elif kind == 2:
            self.expression(size - 1)
            self.push(self.random.choice(DIVISORS))
            self.say("E S", -1)
        elif kind == 3:
            back = self.name()
            self.expression(size - 1)
            self.say(f"&{back} 1 &halve T {back}:")
        else:
            self.expression(size - 1)
            self.expression(size - 1)
            self.say("S", -1)

    def statement(self) -> None:
        kind = self.random.randrange(6)
        if kind == 0:
            self.say(f"{self.random.randrange(1, self.depth)} H")
            return
        self.expression(3)
        if kind == 1:
            self.remainder(256)
            self.say("O", -1)
        elif kind == 2:
            self.remainder(self.depth - 2)
            self.say("0 1 H S H S" if self.chance(0.5) else "0 1 S S H", -1)
        elif kind == 3:
            lines = [self.name() for _ in range(4)]
            self.remainder(3)
            self.say(f"0 &{lines[0]} S S")
            self.expression(1)
            self.say("1 H T " + "".join(f"{line}: 5 S " for line in lines), -2)
        else:
            self.say("S", -1)

    def program(self) -> str:
        """The counter of rounds lies under all the other items."""
        self.say(self.random.choice([30, 200]))
        for _ in range(self.random.choice([2, 4, 22])):
            self.push(self.constant())
        self.say("again:")
        for _ in range(self.random.randrange(2, 12)):
            self.statement()
        self.say(f"{self.depth} H 1 S 0 H" + f" {self.depth + 1} H 1 H" * self.depth + " &again T")
        self.say("1 0 T halve: 1 H 2 E S 1 2 H T")
        return self.spell(" ".join(self.words).split())

    @staticmethod
    def spell(words: list[str]) -> str:
        labels = [word[:-1] for word in words if word.endswith(":")]
        lines = {f"&{label}": line for line, label in enumerate(labels, 2)}

        def letters(word: str) -> str:
            if word.isalpha() or word.endswith(":"):
                return word if word.isalpha() else "\n"
            digits, number = "", lines[word] if word in lines else int(word)
            while number:
                number, digit = divmod(number, 7)
                digits = "htaoins"[digit] + digits
            return f"N{digits}e"

        return " ".join(map(letters, words)) + "\n"


def make_input(seed: int) -> bytes:
    writer = Writer(seed)
    return "".join(f"{writer.constant()}\n" for _ in range(600)).encode()

"""Writes random loop nests in C, whose unsigned indices come near 2^31 and 2^32.

Each nest has a twin with only its loops, which the driver runs first to see that they end.
"""

import random
from dataclasses import dataclass

PARAMETERS = "unsigned n, unsigned m, unsigned o, unsigned s, unsigned t"
ARRAYS = {"b": "uint8_t", "h": "uint16_t", "w": "uint32_t"}
HEADER = """#include <stdint.h>
uint32_t visit(const void *);
#define LIMITED if (--fuel < 0) return 0;
"""


@dataclass(frozen=True)
class Code:
    real: str
    twin: str = ""

    def __add__(self, other: "Code") -> "Code":
        return Code(self.real + other.real, self.twin + other.twin)


def both(text: str) -> Code:
    return Code(text, text)


class Nest:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.arrays = chance.sample(list(ARRAYS), chance.choice([1, 1, 2, 2, 3]))
        self.is_wild = chance.random() < 0.4

    def pick(self, *choices: str) -> str:
        return self.chance.choice(choices)

    def constant(self) -> str:
        if self.is_wild and self.chance.random() < 0.3:
            return self.pick("0x7ffffffdu", "0x80000002u", "0xfffffffcu", "0x3fffffffu", "2047",
                             "600")
        return self.pick("1", "1", "2", "3", "7")

    def loop(self, i: str, outer: list[str]) -> tuple[str, str]:
        """What goes before the body's statements, and what goes after them."""
        count = self.pick("n", "n", "m", "m", "5", *outer[-1:])
        first = self.pick("0", "0", "0", "1", "o", *outer[-1:], *(f"{j} + 1" for j in outer[-1:]))
        end = f"{first} + {count}" if first == "o" or self.chance.random() < 0.2 else count
        step = self.pick("2", "3", "4", "s")
        plain = f"for ({i} = {first}; {i} < {end}; {i}++) {{"
        if self.chance.random() < 0.05:
            return f"{i} = {first}; do {{", f"}} while (++{i} {self.pick('<', '!=')} {end});"
        return self.pick(
            plain, plain, plain, plain, plain,
            f"for ({i} = {first}; {i} != {end}; {i}++) {{",
            f"for ({i} = {first}; {i} <= {end}; {i}++) {{",
            f"for ({i} = {first}; {i} < {end}; {i} += {step}) {{",
            f"for ({i} = {first}; {i} + {step} <= {end}; {i} += {step}) {{",
            f"for ({i} = {first}; {i} != {first} + {count} * {step}; {i} += {step}) {{",
            f"for ({i} = {end}; {i}-- > {first};) {{",
            f"for ({i} = {end}; {i} > {first}; {i} -= {self.pick('1', '1', step)}) {{",
            f"for ({i} = {first}; (int){i} < (int)({end}); {i}++) {{"), "}"

    def index(self, counters: list[str]) -> str:
        if self.chance.random() < 0.1:
            return "x"
        terms = [self.pick("0", "0", "o", "t", self.constant())]
        for i in counters:
            if i != counters[-1] and self.chance.random() < 0.2:
                continue
            factor = self.pick("1", "1", "1", "2", "s", "n") if i == counters[-1] else \
                self.pick("n", "m", "s", "1", "16", "n * m")
            if self.is_wild and self.chance.random() < 0.2:
                factor = self.pick(self.constant(), *counters)
            terms.append(self.pick(*[f"{i} * {factor}"] * 7, f"(n - 1 - {i}) * {factor}",
                                   f"-{i} * {factor}", f"({i} - 1) * {factor}"))
        return " + ".join(terms)

    def statement(self, counters: list[str]) -> Code:
        array, index = self.pick(*self.arrays), self.index(counters)
        element, i = f"{array}[{index}]", counters[-1]
        common = [f"sum = sum * 3 + {element};", f"{element} += sum;",
                  f"sum ^= {element} + {array}[{index} {self.pick('+', '-')} {self.constant()}];",
                  f"{element} = {self.pick(*self.arrays)}[{self.index(counters)}] + 1;"]
        return Code(self.pick(
            *common * 5,
            f"sum += {element} * {i};",
            f"if (sum & 4) sum += {element}; else sum++;",
            f"if ({i} {self.pick('> 0', '!= m', '< t', '>= 2')}) sum += {element};",
            f"if ({element} % 8 == 1) {self.pick('break', 'continue', 'goto out')};",
            f"if ({element} % 16 == 1) return sum + {self.index(counters)};",
            f"sum += visit(&{element});",
            f"last = &{element};",
            f"x += {self.pick('1', '1', 's', '-1', i)}; sum += {array}[x];",
            "sum += *p++;") + "\n")

    def loops(self, outer: list[str], depth: int) -> Code:
        counters = [*outer, "ijkl"[len(outer)]]
        opening, closing = self.loop(counters[-1], outer)
        body = Code(opening + "\n", opening + " LIMITED\n")
        parts = [self.statement(counters) for _ in
                 range(self.chance.choice([1, 1, 2, 3] if depth == 1 else [0, 0, 1]))]
        if depth > 1:
            siblings = self.chance.choice([1, 1, 1, 1, 1, 2])
            parts += [self.loops(counters, depth - 1) for _ in range(siblings)]
        self.chance.shuffle(parts)
        return sum(parts, body) + both(closing + "\n")

    def bounds(self) -> str:
        """Sometimes enough to prove that nothing wraps, and sometimes not quite."""
        return self.pick(
            "", "", "", "", "n &= 15; m &= 15; o &= 0xffff; s &= 255; t &= 0xfff;",
            "if (n > 1000 || m > 1000 || o > 1000 || s > 1000 || t > 1000) return 1;",
            "n &= 7; m &= 7; o &= 0x7fffffff; s &= 0xfffffff; t >>= 1;", "t -= o; s = -s;",
            "if ((int)n <= 0 || (int)o > 100) return 1;")

    def functions(self, name: str) -> Code:
        start = both(f"unsigned i = 0, j = 0, k = 0, l = 0, x = t; {self.bounds()}\n")
        pointers = "".join(f"{ARRAYS[array]} *{array} = (void *)(memory + {8 * n * n});"
                           for n, array in enumerate(self.arrays))
        code = Code(f"uint64_t {name}({PARAMETERS}, char *memory) {{\n{pointers}\n"
                    "uint32_t sum = 1, *p = (void *)memory; void *last = memory;\n",
                    f"static int ends_{name}({PARAMETERS}) {{ int fuel = 600;\n") + start
        for _ in range(self.chance.choice([1, 1, 1, 2])):
            code += self.loops([], self.chance.choice([1, 2, 2, 2, 2, 3, 3, 4]))
        left = self.pick("0", "0", "i", "j", "x", "(uint64_t)j + k", "(char *)p - memory")
        return code + Code(f"out: return sum + ({left}) + ((char *)last - memory);\n}}\n",
                           "return 1;\n}\n")


def generate(seed: int, count: int) -> tuple[str, str]:
    """The nests, and the table of them that nest_driver.c includes."""
    names = [f"nest{n}" for n in range(count)]
    code = sum((Nest(random.Random(f"{seed} {name}")).functions(name) for name in names),
               both(HEADER))
    declarations = "".join(f"nest {name};\n" for name in names)
    rows = "".join(f"{{{name}, ends_{name}}},\n" for name in names)
    return code.real, f"{code.twin}{declarations}const row rows[] = {{\n{rows}}};\n"

"""Seeded shaders, as assembly, with valid structured control flow that GLSL compilers never write:
bare conditional exits, early exits from selections, blocks that play several parts, and rich
continue constructs."""

import random
from dataclasses import dataclass, replace

from harness import assembly

DEEPEST = 4
VARIABLES = 3


@dataclass(frozen=True)
class Exits:
    """Where a block may branch without a merge instruction."""
    selection: str | None = None
    switch: str | None = None
    loop: tuple[str, ...] = ()
    may_return: bool = True

    def labels(self) -> list[str]:
        return [label for label in (self.selection, self.switch, *self.loop) if label]


class FunctionWriter:
    def __init__(self, rng: random.Random, number: int) -> None:
        self.rng = rng
        self.number = number
        self.name = f"f{number}"
        self.variables = [f"%{self.name}_v{n}" for n in range(VARIABLES)]
        self.declared = list(self.variables)
        self.lines: list[str] = []
        self.serial = 0

    def fresh(self) -> str:
        self.serial += 1
        return f"%{self.name}_{self.serial}"

    def emit(self, *lines: str) -> None:
        self.lines += lines

    def value(self, instruction: str) -> str:
        result = self.fresh()
        self.emit(f"{result} = {instruction}")
        return result

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def operand(self, known: list[str]) -> str:
        if self.chance(0.25):
            return f"%u{self.rng.randrange(8)}"
        if self.chance(0.5):
            return self.rng.choice(known[-4:])
        return self.value(f"OpLoad %uint {self.rng.choice(self.variables)}")

    def condition(self, known: list[str]) -> str:
        bits = self.value(f"OpBitwiseAnd %uint {self.operand(known)} %u{self.rng.randrange(1, 5)}")
        return self.value(f"{self.rng.choice(['OpIEqual', 'OpINotEqual'])} %bool {bits} %u0")

    def branch(self, condition: str, first: str, second: str) -> None:
        targets = self.rng.sample([first, second], 2)
        self.emit(f"OpBranchConditional {condition} {targets[0]} {targets[1]}")

    def compute(self, known: list[str]) -> None:
        left = self.operand(known)
        if self.number and self.chance(0.25):
            result = self.value(f"OpFunctionCall %uint %f{self.rng.randrange(self.number)} {left}")
        else:
            opcode = self.rng.choice(["OpIAdd", "OpBitwiseXor"])
            result = self.value(f"{opcode} %uint {left} {self.operand(known)}")
        known.append(result)
        if self.chance(0.6):
            self.emit(f"OpStore {self.rng.choice(self.variables)} {result}")
        if self.chance(0.3):
            pointer = self.value("OpAccessChain %pointer %output %u0 %u0")
            self.emit(f"OpStore {pointer} {result}")

    def statements(self, known: list[str], exits: Exits, depth: int) -> None:
        for _ in range(self.rng.randrange(4 if depth else 6)):
            pick = self.rng.random()
            if pick < 0.15 and exits.labels():
                onward = self.fresh()
                self.branch(self.condition(known), self.rng.choice(exits.labels()), onward)
                self.emit(f"{onward} = OpLabel")
            elif pick < 0.55 or depth >= DEEPEST:
                self.compute(known)
            else:
                constructs = [self.selection, self.selection, self.switch, self.loop]
                self.rng.choice(constructs)(known, exits, depth + 1)

    def arm(self, label: str, known: list[str], exits: Exits, depth: int, end: str) -> None:
        known = list(known)
        self.emit(f"{label} = OpLabel")
        self.statements(known, exits, depth)
        if exits.may_return and self.chance(0.15):
            self.emit(f"OpReturnValue {self.operand(known)}")
        elif exits.labels() and self.chance(0.3):
            others = [label for label in exits.labels() if label != end]
            if others and self.chance(0.4):
                self.branch(self.condition(known), self.rng.choice(others), end)
            else:
                self.emit(f"OpBranch {self.rng.choice(exits.labels())}")
        else:
            self.emit(f"OpBranch {end}")

    def selection(self, known: list[str], exits: Exits, depth: int) -> None:
        merge, first = self.fresh(), self.fresh()
        inner = replace(exits, selection=merge)
        has_else = self.chance(0.5)
        second = self.fresh() if has_else else self.rng.choice(inner.labels())
        condition = self.condition(known)
        self.emit(f"OpSelectionMerge {merge} None")
        self.branch(condition, first, second)
        for label in (first, second) if has_else else (first,):
            self.arm(label, known, inner, depth, merge)
        self.emit(f"{merge} = OpLabel")

    def switch(self, known: list[str], exits: Exits, depth: int) -> None:
        merge = self.fresh()
        cases = [self.fresh() for _ in range(self.rng.randint(1, 3))]
        selector = self.value(f"OpBitwiseAnd %uint {self.operand(known)} %u3")
        has_default = self.chance(0.6)
        listed = " ".join(f"{n} {label}" for n, label in enumerate(cases[has_default:]))
        self.emit(f"OpSelectionMerge {merge} None",
                  f"OpSwitch {selector} {cases[0] if has_default else merge} {listed}")
        for label, following in zip(cases, [*cases[1:], merge]):
            self.arm(label, known, replace(exits, selection=None, switch=merge), depth,
                     following if self.chance(0.3) else merge)
        self.emit(f"{merge} = OpLabel")

    def count_trip(self, counter: str) -> str:
        count = self.value(f"OpIAdd %uint {self.value(f'OpLoad %uint {counter}')} %u1")
        self.emit(f"OpStore {counter} {count}")
        return self.value(f"OpULessThan %bool {count} %u{self.rng.randrange(4)}")

    def loop(self, known: list[str], exits: Exits, depth: int) -> None:
        header, body, target, merge, counter = (self.fresh() for _ in range(5))
        self.declared.append(counter)
        self.emit(f"OpStore {counter} %u0", f"OpBranch {header}", f"{header} = OpLabel")
        self.compute(known)
        hint = self.rng.choice(["None", "Unroll"])
        shape = self.rng.choice(["while", "while", "do", "do", "once", "one block"])
        if shape in ("while", "one block"):
            more = self.count_trip(counter)
            target, body = (target, body) if shape == "while" else (header, header)
            self.emit(f"OpLoopMerge {merge} {target} {hint}",
                      f"OpBranchConditional {more} {body} {merge}")
        else:
            self.emit(f"OpLoopMerge {merge} {target} {hint}", f"OpBranch {body}")
        if shape != "one block":
            self.arm(body, known, Exits(loop=(merge, target), may_return=exits.may_return), depth,
                     merge if shape == "once" else target)
            self.emit(f"{target} = OpLabel")
            self.statements(list(known), Exits(may_return=False), depth + 1)
            self.emit(f"OpBranch {header}" if shape == "while" else
                      f"OpBranchConditional {self.count_trip(counter)} {header} {merge}")
        self.emit(f"{merge} = OpLabel")

    def write(self) -> str:
        known = [f"%{self.name}_x"]
        self.emit(*(f"OpStore {variable} {known[0]}" for variable in self.variables))
        self.statements(known, Exits(), 0)
        self.emit(f"OpReturnValue {self.operand(known)}")
        declarations = [f"{name} = OpVariable %local_pointer Function" for name in self.declared]
        return assembly.unary_function(self.name, "\n".join(declarations + self.lines))


def generate_control_flow(seed: int) -> str:
    rng = random.Random(seed)
    count = rng.randint(1, 3)
    return assembly.shader(f"%result = OpFunctionCall %uint %f{count - 1} %x\nOpStore %out %result",
                           "".join(FunctionWriter(rng, number).write() for number in range(count)))

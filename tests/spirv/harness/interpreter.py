"""Runs the few unsigned scalar instructions of generator/control_flow.py, and what they become."""

import operator
from collections.abc import Callable

from .binary import WORD_MASK
from .listing import Instruction
from .script import Failure

MOST_STEPS = 2_000_000
# Any value would do; this one is unlikely to be right by chance.
UNDEFINED = 0xDEADBEEF

OPERATIONS: dict[str, Callable[..., int]] = {
    "OpIAdd": operator.add, "OpISub": operator.sub, "OpIMul": operator.mul,
    "OpBitwiseAnd": operator.and_, "OpBitwiseOr": operator.or_, "OpBitwiseXor": operator.xor,
    "OpShiftLeftLogical": operator.lshift, "OpNot": operator.invert,
    "OpIEqual": operator.eq, "OpINotEqual": operator.ne,
    "OpULessThan": operator.lt, "OpULessThanEqual": operator.le,
    "OpUGreaterThan": operator.gt, "OpUGreaterThanEqual": operator.ge,
    "OpLogicalAnd": operator.and_, "OpLogicalOr": operator.or_, "OpLogicalNot": operator.not_,
    "OpLogicalEqual": operator.eq, "OpLogicalNotEqual": operator.ne,
    "OpSelect": lambda condition, if_true, if_false: int(if_true if condition else if_false),
}
CONSTANTS = {"OpConstantTrue": 1, "OpConstantFalse": 0, "OpConstantNull": 0, "OpUndef": UNDEFINED}


class Interpreter:
    """Every load from a buffer gives the input, and every store to one is recorded."""

    def __init__(self, module: list[Instruction]) -> None:
        self.module = module
        self.places = {each.result: at for at, each in enumerate(module)}
        self.constants = {each.result: int(each.operands[1]) if each.opcode == "OpConstant"
                          else CONSTANTS[each.opcode]
                          for each in module if each.opcode in ("OpConstant", *CONSTANTS)}
        self.main = next(each.operands[1] for each in module if each.opcode == "OpEntryPoint")

    def run(self, word: int) -> list[int]:
        self.input = word
        self.stored: list[int] = []
        self.steps = 0
        self.call(self.main, [])
        return self.stored

    def call(self, function: str, arguments: list[int]) -> int:
        values = dict(self.constants)
        variables: dict[str, int] = {}
        at, block = self.places[function], ""
        while self.steps < MOST_STEPS:
            self.steps += 1
            at += 1
            result, opcode, operands = self.module[at]
            if opcode.startswith("OpReturn"):
                return values[operands[0]] if operands else 0
            if opcode == "OpFunctionParameter":
                values[result] = arguments.pop(0)
            elif opcode == "OpLabel":
                block = result
            elif opcode in ("OpBranch", "OpBranchConditional", "OpSwitch"):
                target = successor(opcode, operands, values)
                at, block = self.enter(target, block, values), target
            elif opcode not in ("OpLoopMerge", "OpSelectionMerge", "OpAccessChain"):
                self.execute(self.module[at], values, variables)
        raise Failure("the shader does not end")

    def enter(self, block: str, previous: str, values: dict[str, int]) -> int:
        """Sets the block's phis, all at once, and returns the place of the last."""
        at = self.places[block]
        chosen = {}
        while (phi := self.module[at + 1]).opcode == "OpPhi":
            chosen[phi.result] = values[phi.operands[phi.operands.index(previous) - 1]]
            at += 1
        values.update(chosen)
        return at

    def execute(self, instruction: Instruction, values: dict[str, int],
                variables: dict[str, int]) -> None:
        result, opcode, operands = instruction
        if opcode == "OpVariable":
            variables[result] = values[operands[2]] if operands[2:] else UNDEFINED
        elif opcode == "OpLoad":
            values[result] = variables.get(operands[1], self.input)
        elif opcode == "OpStore" and operands[0] in variables:
            variables[operands[0]] = values[operands[1]]
        elif opcode == "OpStore":
            self.stored.append(values[operands[1]])
        elif opcode == "OpFunctionCall":
            values[result] = self.call(operands[1], [values[id] for id in operands[2:]])
        elif opcode in OPERATIONS:
            values[result] = OPERATIONS[opcode](*(values[id] for id in operands[1:])) & WORD_MASK
        elif opcode != "OpUndef":
            raise Failure(f"cannot run {opcode}")


def successor(opcode: str, operands: list[str], values: dict[str, int]) -> str:
    if opcode == "OpBranch":
        return operands[0]
    tested = values[operands[0]]
    if opcode == "OpBranchConditional":
        return operands[1 if tested else 2]
    return dict(zip(map(int, operands[2::2]), operands[3::2])).get(tested, operands[1])

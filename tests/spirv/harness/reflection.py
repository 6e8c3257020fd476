"""Checks that what an application can learn of a module by reflection survives optimizing.

Things are compared by description, not by id, so renumbering is no fault."""

from collections import Counter

from .listing import Instruction, decorations_by_id
from .script import Failure

SPEC_SCALARS = ("OpSpecConstant", "OpSpecConstantTrue", "OpSpecConstantFalse")
VARIABLES = ("OpVariable", "OpUntypedVariableKHR")
NAMED = (*VARIABLES, *SPEC_SCALARS, "OpTypeStruct")
INTERNAL_STORAGE = ("Function", "Private")


class Reflection:
    def __init__(self, listing: list[Instruction]) -> None:
        self.listing = listing
        self.definitions = {each.result: each for each in listing if each.result}
        self.decorations = decorations_by_id(listing)
        self.names: dict[str, set[str]] = {}
        for _, opcode, operands in listing:
            if opcode in ("OpName", "OpMemberName"):
                self.names.setdefault(operands[0], set()).add(" ".join(operands[1:]))
        self._described: dict[str, str] = {}

    def describe(self, operand: str) -> str:
        if operand not in self.definitions:
            return operand
        if operand not in self._described:
            # Stands in while it is being described: a decoration may lead back to it.
            self._described[operand] = "itself"
            self._described[operand] = self._describe_definition(self.definitions[operand])
        return self._described[operand]

    def describe_all(self, operands: list[str]) -> str:
        return " ".join(map(self.describe, operands))

    def _describe_definition(self, definition: Instruction) -> str:
        result, opcode, operands = definition
        if opcode == "OpVariable":
            operands = operands[:2]  # The initializer is code, not interface.
        elif opcode == "OpTypePointer" and operands[0] == "PhysicalStorageBuffer":
            operands = operands[:1]  # These form cycles; the pointee is checked by itself.
        # RelaxedPrecision is a permission, which may be dropped.
        notes = {self.describe_all(decoration) for decoration in self.decorations.get(result, [])
                 if "RelaxedPrecision" not in decoration}
        if opcode in NAMED:
            notes |= self.names.get(result, set())
        return f"{opcode}({self.describe_all(operands)}){sorted(notes) or ''}".replace("\\", "")

    def storage_of(self, result: str) -> str:
        definition = self.definitions[result]
        return definition.operands[1] if definition.opcode in VARIABLES else ""

    def visible(self) -> dict[str, str]:
        """Variables that the outside sees, structs and specialization constants, by id."""
        return {result: self.describe(result) for result, each in self.definitions.items()
                if each.opcode in NAMED and self.storage_of(result) not in INTERNAL_STORAGE}

    def entry_points(self) -> dict[str, list[str]]:
        """The interface of each, by its stage, name and execution modes."""
        found = {}
        for _, opcode, operands in self.listing:
            if opcode == "OpEntryPoint":
                model, function, name, *interface = operands
                modes = {self.describe_all(mode.operands[1:]) for mode in self.listing
                         if mode.opcode.startswith("OpExecutionMode")
                         and mode.operands[0] == function}
                found[f"{model} {name} {sorted(modes)}"] = interface
        return found

    def interface(self, variables: list[str], *storage: str) -> set[str]:
        return {self.describe(each) for each in variables if self.storage_of(each) in storage}

    def workgroup_sizes(self) -> set[str]:
        return {self.describe(result) for result, decorations in self.decorations.items()
                if ["BuiltIn", "WorkgroupSize"] in decorations and not self.storage_of(result)}


def check_entry_points(before: Reflection, after: Reflection) -> None:
    old, new = before.entry_points(), after.entry_points()
    if old.keys() != new.keys():
        raise Failure(f"entry points or their modes changed: {sorted(old)} became {sorted(new)}")
    for entry in old:
        # An unused input may go. An output may not, as the next stage may declare it.
        if changed := (before.interface(old[entry], "Output")
                       ^ after.interface(new[entry], "Output")
                       | after.interface(new[entry], "Input")
                       - before.interface(old[entry], "Input")):
            raise Failure(f"the interface of {entry} changed at {min(changed)[:1000]}")
    if before.workgroup_sizes() != after.workgroup_sizes():
        raise Failure("the WorkgroupSize constant changed")


def check_internal_names(before: Reflection, after: Reflection) -> None:
    """Only its id tells which function or private variable survived."""
    if not after.visible().items() <= before.visible().items():
        return  # The module was renumbered.
    for result, each in after.definitions.items():
        old = before.definitions.get(result)
        if (old and old.opcode == each.opcode
                and (each.opcode == "OpFunction" or after.storage_of(result) == "Private")
                and before.names.get(result) != after.names.get(result)):
            raise Failure(f"{result} lost its name {before.names.get(result)}")


def check_reflection(original: list[Instruction], optimized: list[Instruction]) -> None:
    before, after = Reflection(original), Reflection(optimized)
    check_entry_points(before, after)
    if new := Counter(after.visible().values()) - Counter(before.visible().values()):
        raise Failure("the input has nothing with these names and decorations: "
                      + min(new, key=len)[:1000])
    check_internal_names(before, after)

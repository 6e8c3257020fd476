"""Folds random graphs of OpSpecConstantOp, and compares the values with those that a Vulkan driver
computes from the same graph. spirv-as writes the values that pinhole is asked to set."""

import random
import tempfile
from pathlib import Path

from harness import tools
from harness.device import BUFFER_WORDS, Device, require_same
from harness.script import Failure, option_parser, positive, run_test

PREAMBLE = """OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %words ArrayStride 4
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %Buffer BufferBlock
OpDecorate %output DescriptorSet 0
OpDecorate %output Binding 1
"""
TYPES = """%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%s32 = OpTypeInt 32 1
%s8 = OpTypeInt 8 1
%s16 = OpTypeInt 16 1
%s64 = OpTypeInt 64 1
%pair = OpTypeVector %u32 2
%action = OpTypeFunction %void
%words = OpTypeRuntimeArray %u32
%Buffer = OpTypeStruct %words
%to_buffer = OpTypePointer Uniform %Buffer
%to_word = OpTypePointer Uniform %u32
%output = OpVariable %to_buffer Uniform
%zero = OpConstant %u32 0
"""
INTEGERS = ("u32", "s32", "s8", "s16", "s64")
ARITHMETIC = ("IAdd", "ISub", "IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor")
COMPARISONS = ("IEqual", "INotEqual", "ULessThan", "SLessThan", "UGreaterThan", "SGreaterThan",
               "ULessThanEqual", "SLessThanEqual", "UGreaterThanEqual", "SGreaterThanEqual")
SHIFTS = ("ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic")
LOGIC = ("LogicalAnd", "LogicalOr", "LogicalEqual", "LogicalNotEqual")


class Graph:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.values: dict[str, list[str]] = {kind: [] for kind in (*INTEGERS, "bool", "pair")}
        self.settings = [(kind, self.number(kind)) for kind in INTEGERS * 2]
        self.settings.append(("bool", "true"))
        for spec_id, (kind, _) in enumerate(self.settings):
            self.values[kind].append(f"%spec{spec_id}")
        self.add("pair", f"OpSpecConstantComposite %pair {self.any('u32')} {self.any('u32')}")
        for _ in range(60):
            self.grow()

    def number(self, kind: str) -> str:
        span = 1 << int(kind[1:])
        lowest = -span // 2 if kind[0] == "s" else 0
        return str(self.random.choice([lowest, lowest + span - 1, self.random.randrange(9),
                                       lowest + self.random.randrange(span)]))

    def any(self, kind: str) -> str:
        return self.random.choice(self.values[kind])

    def add(self, kind: str, definition: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {definition}")
        self.values[kind].append(name)
        return name

    def operate(self, kind: str, *words: object) -> None:
        self.add(kind, f"OpSpecConstantOp %{kind} {' '.join(map(str, words))}")

    def grow(self) -> None:
        choose = self.random.choice
        kind, other = choose(INTEGERS), choose(INTEGERS)
        a, b = self.any(kind), self.any(kind)
        small = self.add(kind, f"OpConstant %{kind} {self.random.randrange(1, 8)}")
        pair, lane = self.any("pair"), self.random.randrange(2)
        choices: list[tuple[object, ...]] = [
            (kind, choose(ARITHMETIC), a, b),
            (kind, choose(("Not", "SNegate")), a),
            (kind, choose(SHIFTS), a, small),
            (kind, choose(("UDiv", "UMod")) if kind == "u32" else "SDiv", a, small),
            (kind, "Select", self.any("bool"), a, b),
            ("bool", choose(COMPARISONS), a, b),
            ("bool", choose(LOGIC), self.any("bool"), self.any("bool")),
            ("pair", choose(ARITHMETIC), pair, self.any("pair")),
            ("pair", "VectorShuffle", pair, self.any("pair"), lane + 2, self.random.randrange(4)),
            ("pair", "CompositeInsert", self.any("u32"), pair, lane),
            ("u32", "CompositeExtract", pair, lane)]
        if kind[1:] != other[1:]:
            choices.append((other, "SConvert", a))
        result, *words = choose(choices)
        self.operate(str(result), *words)

    def stores(self) -> tuple[list[str], list[str]]:
        indices, code = [], []
        for n, (kind, name) in enumerate((kind, name) for kind, names in self.values.items()
                                         for name in names):
            word = {"bool": f"OpSelect %u32 {name} %index1 %zero",
                    "pair": f"OpCompositeExtract %u32 {name} 1",
                    "u32": f"OpCopyObject %u32 {name}",
                    "s32": f"OpBitcast %u32 {name}"}.get(kind, f"OpSConvert %u32 {name}")
            indices.append(f"%index{n} = OpConstant %u32 {n}")
            code += [f"%word{n} = {word}",
                     f"%at{n} = OpAccessChain %to_word %output %zero %index{n}",
                     f"OpStore %at{n} %word{n}"]
        return indices, code

    def text(self, is_set: bool) -> str:
        decorations, constants = [], []
        for n, (kind, value) in enumerate(self.settings):
            decorations.append(f"OpDecorate %spec{n} SpecId {n}\n")
            constants.append(f"%spec{n} = OpSpecConstant{is_set} %bool" if kind == "bool" else
                             f"%spec{n} = OpSpecConstant %{kind} {value if is_set else 1}")
        indices, code = self.stores()
        return PREAMBLE + "".join(decorations) + TYPES + "\n".join([
            *constants, *self.lines, *indices, "%main = OpFunction %void None %action",
            "%entry = OpLabel", *code, "OpReturn", "OpFunctionEnd\n"])


def check_graph(pinhole: Path, device: Device, graph: Graph, folder: Path) -> None:
    for name in "set", "unset":
        (folder / f"{name}.spvasm").write_text(graph.text(name == "set"))
        tools.build(folder / f"{name}.spvasm", "vulkan1.1", folder / f"{name}.spv")
    values = " ".join(f"{n}:{value}" for n, (_, value) in enumerate(graph.settings))
    result = folder / "result.spv"
    command: list[str | Path] = [pinhole, folder / "unset.spv", "-o", result,
                                 "--set-spec-const-default-value", values]
    tools.run_checked(command)
    if result.read_bytes() != (folder / "set.spv").read_bytes():
        raise Failure(f"the values {values} were not set as spirv-as sets them")

    expected = device.run(folder / "set.spv", [[0]], BUFFER_WORDS)
    for flags in ["--fold-spec-const-op-composite"], ["-Os"]:
        tools.run_checked([*command, "--freeze-spec-const", *flags])
        tools.validate(result, ["--target-env", "vulkan1.1"])
        if "Spec" in tools.disassemble(result):
            raise Failure("something is still specializable")
        require_same(expected, device.run(result, [[0]], BUFFER_WORDS))


def main() -> None:
    parser = option_parser(__doc__, runs_shaders=True)
    parser.add_argument("--count", type=positive, default=12)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Device(options.runner) as device:
        for seed in range(options.count):
            try:
                check_graph(options.pinhole, device, Graph(seed), Path(folder))
            except Failure as failure:
                raise Failure(f"seed {seed}: {failure}") from None


if __name__ == "__main__":
    run_test(main)

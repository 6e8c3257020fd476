"""The limits of SPIR-V, and shapes of module that have none."""

import subprocess

from harness import binary
from harness.assembly import shader, unary_function
from harness.explosions import CALL_FIRST, cycle, doubling_calls, nested_calls, nested_loops
from limits import Limit, NoLimit, Rows, Run, repeat
from support import tool

STORE = "OpStore %out %x"
TEST = "%less = OpULessThan %bool %x %u7\n"


def assembled(text: str) -> bytes:
    return subprocess.run([tool("spirv-as"), "--target-env", "spv1.3", "-", "-o", "-"],
                          input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def optimize(module: str | bytes, flags: str = "-o /dev/null") -> Run:
    return Run(f"opt in.spv {flags}",
               {"in.spv": assembled(module) if isinstance(module, str) else module})


def decorations(count: int) -> Run:
    """The shader has 7, and the group's own count too."""
    uses, rest = divmod(count - 7, 2048)
    return optimize(shader(STORE, annotations=(
        "OpDecorate %group Restrict\n" * 2048 + "%group = OpDecorationGroup\n" +
        f"OpGroupDecorate %group{' %input' * (uses - 1)}\n" +
        "OpDecorate %input Restrict\n" * rest)))


def many_ids(bound: int) -> Run:
    """With something unfamiliar in the module, the new constant's id comes after all others."""
    words = binary.to_words(assembled(shader("%y = OpIMul %uint %u7 %u7\nOpStore %out %y")))
    words[binary.BOUND_AT] = bound - 1
    words[binary.HEADER_WORDS:binary.HEADER_WORDS] = [binary.first_word(17, 2), 0xFFFFF]
    return optimize(binary.to_bytes(words))


def returns(count: int) -> Run:
    early = repeat("""%v{n} = OpLoad %uint %shared Volatile
        %c{n} = OpULessThan %bool %v{n} %u7
        OpSelectionMerge %m{n} None
        OpBranchConditional %c{n} %t{n} %m{n}
        %t{n} = OpLabel
        OpReturnValue %v{n}
        %m{n} = OpLabel""", count - 1)
    return optimize(shader(CALL_FIRST, unary_function("f0", early + "OpReturnValue %f0_x"),
                           definitions="%p = OpTypePointer Workgroup %uint\n"
                                       "%shared = OpVariable %p Workgroup"),
                    "-o /dev/null -fopt-info-missed")


def nested_types(depth: int) -> Run:
    """The extraction folds only if the type is looked into."""
    types = "%t0 = OpTypeInt 32 1\n%k0 = OpConstant %t0 7\n" + repeat(
        "%t{m} = OpTypeStruct %t{n}\n%k{m} = OpConstantComposite %t{m} %k{n}", depth)
    return optimize(shader(f"%y = OpCompositeExtract %t{depth - 1} %k{depth} 0\n"
                           "OpStore %shared %y", definitions=types +
                           f"%p = OpTypePointer Workgroup %t{depth - 1}\n"
                           "%shared = OpVariable %p Workgroup"), "-o - --emit=ir")


def nested_selections(depth: int) -> Run:
    ends = repeat("\nOpBranch %m{n}\n%m{n} = OpLabel", depth, backwards=True)
    return optimize(shader(TEST + repeat("""OpSelectionMerge %m{n} None
        OpBranchConditional %less %t{n} %m{n}
        %t{n} = OpLabel""", depth) + STORE + ends))


def loop_with_two_entries(length: int) -> Run:
    return optimize(shader(
        f"{TEST}OpBranchConditional %less %b0 %b{length}\n%b0 = OpLabel\nOpBranch %b1\n" +
        "".join(f"%b{n} = OpLabel\nOpBranchConditional %less %b{n - 1} %b{n + 1}\n"
                for n in range(1, length + 1)) + f"%b{length + 1} = OpLabel"))


def many_phis(count: int) -> Run:
    """The multiplications sink below the phis, and each result then needs a change of sign."""
    def arm(name: str) -> str:
        return f"%{name} = OpLabel\n" + repeat(
            f"%{name}{{n}} = OpLoad %uint %shared\n%{name}_7_{{n}} = OpIMul %uint %{name}{{n}} %u7",
            count) + "OpBranch %merge\n"

    return optimize(shader(
        f"{TEST}OpSelectionMerge %merge None\nOpBranchConditional %less %a %b\n" +
        arm("a") + arm("b") + "%merge = OpLabel\n" +
        repeat("%p{n} = OpPhi %uint %a_7_{n} %a %b_7_{n} %b", count) +
        repeat("%q{n} = OpPhi %uint %a{n} %a %b{n} %b", count) +
        repeat("OpStore %shared %p{n}\n%i{n} = OpBitcast %int %q{n}\nOpStore %signed %i{n}", count),
        definitions="""%int = OpTypeInt 32 1
            %p = OpTypePointer Workgroup %uint
            %shared = OpVariable %p Workgroup
            %q = OpTypePointer Workgroup %int
            %signed = OpVariable %q Workgroup"""))


def recursion(length: int) -> Run:
    return optimize(cycle(length // 10))


def specializations(length: int) -> Run:
    chain = repeat("%s{m} = OpSpecConstantOp %uint IMul %s{n} %s{n}", length)
    return optimize(shader(f"OpStore %out %s{length}",
                           definitions=f"%s0 = OpSpecConstant %uint 1\n{chain}"),
                    "-o /dev/null --freeze-spec-const")


def modes_and_outputs(count: int) -> Run:
    return optimize(shader(STORE, annotations="OpExecutionMode %main Xfb\n" * count,
                           definitions=repeat("%p{n} = OpTypePointer Output %uint", count))
                    .replace("GLCompute", "Vertex"))


ROWS: dict[str, Rows] = {
    "SPIR-V": {
        "Decorations, counting each use of a group": Limit(decorations, "4194304 decorations"),
        "The id bound, if the input is within this": Limit(many_ids, "more ids than the limit"),
        "Instructions that inlining and unrolling add": Limit(
            lambda count: optimize(doubling_calls(count.bit_length() - 2)), "limit of 50",
            status=0, within=200000, beyond=1000000, far=1 << 60),
        "Trips of an unrolled loop": Limit(
            lambda trips: optimize(nested_loops(1, trips)), "4096 trips", status=0, far=1 << 31),
        "Nesting of control flow by inlining": Limit(
            lambda depth: optimize(nested_calls(depth)), "nest deeper", status=0, within=1022),
        "Rounds of passes on a function": Limit(
            lambda depth: optimize(nested_loops(depth, 1)), "32 rounds", status=0, within=25),
        "Returns merged in one function": Limit(returns, "cannot be merged", status=0),
        "Nesting of types": Limit(nested_types, "opaque", status=0, far=20000),
        "Nesting in the input, recursion, and chains of anything": NoLimit(100000, [
            nested_selections, loop_with_two_entries, many_phis, recursion, specializations,
            modes_and_outputs]),
    },
}

"""Shaders that inlining or unrolling would blow up."""

from .assembly import shader, unary_function

CALL_FIRST = "%result = OpFunctionCall %uint %f0 %x\nOpStore %out %result"


def guarded_call(name: str, callee: str) -> str:
    """Each inlined copy nests one level deeper."""
    return unary_function(name, f"""
        %{name}_more = OpULessThan %bool %{name}_x %u7
        OpSelectionMerge %{name}_end None
        OpBranchConditional %{name}_more %{name}_then %{name}_end
        %{name}_then = OpLabel
        %{name}_in = OpAccessChain %pointer %input %u0 %{name}_x
        %{name}_y = OpLoad %uint %{name}_in
        %{name}_r = OpFunctionCall %uint %{callee} %{name}_y
        OpStore %{name}_in %{name}_r
        OpBranch %{name}_end
        %{name}_end = OpLabel
        OpReturnValue %{name}_x
    """)


def cycle(length: int) -> str:
    return shader(CALL_FIRST,
                  "".join(guarded_call(f"f{n}", f"f{(n + 1) % length}") for n in range(length)))


def leaf(number: int) -> str:
    return unary_function(f"f{number}", f"%r = OpBitReverse %uint %f{number}_x\n"
                                        f"%s = OpIMul %uint %r %f{number}_x\nOpReturnValue %s")


def nested_calls(depth: int) -> str:
    return shader(CALL_FIRST,
                  "".join(guarded_call(f"f{n}", f"f{n + 1}") for n in range(depth)) + leaf(depth))


def doubling_calls(depth: int) -> str:
    return shader(CALL_FIRST, "".join(unary_function(f"f{n}", f"""
        %f{n}_a = OpFunctionCall %uint %f{n + 1} %f{n}_x
        %f{n}_b = OpFunctionCall %uint %f{n + 1} %f{n}_a
        OpReturnValue %f{n}_b""") for n in range(depth)) + leaf(depth))


def nested_loops(depth: int, trips: int) -> str:
    text = "OpStore %out %x"
    for n in reversed(range(depth)):
        text = f"""
            OpBranch %before{n}
            %before{n} = OpLabel
            OpBranch %loop{n}
            %loop{n} = OpLabel
            %i{n} = OpPhi %uint %u0 %before{n} %next{n} %continue{n}
            %more{n} = OpULessThan %bool %i{n} %trips
            OpLoopMerge %end{n} %continue{n} Unroll
            OpBranchConditional %more{n} %body{n} %end{n}
            %body{n} = OpLabel
            {text}
            OpBranch %continue{n}
            %continue{n} = OpLabel
            %next{n} = OpIAdd %uint %i{n} %u1
            OpBranch %loop{n}
            %end{n} = OpLabel"""
    return shader(text, definitions=f"%trips = OpConstant %uint {trips}")

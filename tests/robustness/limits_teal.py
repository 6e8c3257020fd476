"""The limits of TEAL and of scenarios."""

from limits import Limit, NoLimit, Rows, Run, repeat


def teal(text: str, command: str = "opt in.teal -o /dev/null") -> Run:
    return Run(command, {"in.teal": f"#pragma version 10\n{text}\n"})


def scenario(text: str) -> Run:
    return Run("run in.teal --scenario in.json",
               {"in.teal": "#pragma version 10\nint 1\n", "in.json": text})


def nested_json(depth: int) -> Run:
    return scenario('{"group": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}")


def tokens(count: int) -> Run:
    """Each macro is twice the one before."""
    doublings = count.bit_length() - 3
    return teal("#define m0 ; ;\n" + repeat("#define m{m} m{n} m{n}", doublings) +
                f"int 1 m{doublings}", "check in.teal")


def long_branch(distance: int) -> Run:
    return teal("txn Fee; dup; bz end\n" + "!\n" * distance + "end:", "check in.teal")


def live_slots(count: int) -> Run:
    return teal(repeat("txn Fee; store @s{n}", count) + "int 0\n" +
                repeat("load @s{n}; ^", count), "opt -O0 --keep-slots=none in.teal -o /dev/null")


def strings(size: int) -> Run:
    text = f"int {size // 32768}; loop: {'int 4096; bzero; pop; ' * 8}int 1; -; dup; bnz loop; !"
    return Run("run in.teal --scenario in.json", {"in.teal": f"#pragma version 10\n{text}\n",
                                                  "in.json": '{"budget": 320000}'})


def chain_of_macros(length: int) -> Run:
    return teal("#define m0 int 1\n" + repeat("#define m{m} m{n}", length) + f"m{length}")


def nested_subroutines(depth: int) -> Run:
    return teal("callsub f0; return\n" + repeat("f{n}: callsub f{m}; retsub", depth) +
                f"f{depth}: txn Fee; retsub")


def long_expression(length: int) -> Run:
    return teal("txn Fee\n" + "txn Amount; ^; ~\n" * length)


def deep_stack(depth: int) -> Run:
    return teal("txn Fee\n" * depth + "^\n" * (depth - 1))


def many_branches(count: int) -> Run:
    return teal(repeat("txn Fee; pushint {n}; ==; bz l{n}; pushint {n}; store 1; l{n}:", count) +
                "pushint 1")


ROWS: dict[str, Rows] = {
    "TEAL": {
        "Tokens, with macros expanded": Limit(tokens, "4194304 tokens", within=1 << 21,
                                              beyond=1 << 24, far=1 << 200),
        "Bytes in a literal": Limit(lambda size: teal(f"byte 0x{'00' * size}; len"), "is 4096",
                                    far=10000000),
        "Labels in a `switch` or `match`": Limit(
            lambda count: teal(f"txn Fee; switch{' end' * count}\nend: int 1"), "255 labels"),
        "Distinct constants of one type that the assembler pools": Limit(
            lambda count: teal("txn Fee\n" + repeat("int {n}; ^", count)), "pools 256"),
        "Bytes that a branch crosses, before version 13": Limit(long_branch, "too far"),
        "Slots whose values are needed at once": Limit(live_slots, "no slot is free"),
        "Bytes of the strings and boxes that one run makes": Limit(
            strings, "256 MiB", within=100 << 20, beyond=300 << 20),
        "Macros, calls, branches and expressions": NoLimit(30000, [
            chain_of_macros, nested_subroutines, long_expression, deep_stack, many_branches]),
    },
    "Scenarios": {
        "Budget": Limit(lambda budget: scenario(f'{{"budget": {budget}}}'), "320000"),
        "Transactions": Limit(
            lambda count: scenario(f'{{"group": [{", ".join(["{}"] * count)}]}}'), "16 elements"),
        "Nesting of JSON": Limit(nested_json, "maximum parsing depth", within=2, far=1000000),
    },
}

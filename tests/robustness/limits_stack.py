"""The limits of Whitespace and ETA."""

from limits import Limit, NoLimit, Rows, Run


def whitespace(tokens: str) -> str:
    return tokens.translate(str.maketrans("STL", " \t\n"))


def number(value: int) -> str:
    return f"{value:b}".translate(str.maketrans("01", "ST")) + "L"


def nested_literals(times: int) -> Run:
    """A literal that starts on each line, and ends after the last."""
    return Run("check in.eta", {"in.eta": "N\n" * times + "x" * (1 << 22) + "e"})


def deep_stack(size: int) -> Run:
    """It counts down, and leaves each number behind. Half of the memory is for the stacks."""
    loop = f"SSS{number(size // 16 * 3 // 4)} LSSSL SLS SSSTL TSST SLS LTSTL LSLSL LSSTL LLL"
    return Run("run in.ws --max-memory=16M", {"in.ws": whitespace(loop.replace(" ", ""))})


def endless_big_numbers(bits: int) -> Run:
    loop = f"SSS{number(1 << bits)} LSSSL SLS SSSTL TSSS LSLSL"
    return Run("run in.ws", {"in.ws": whitespace(loop.replace(" ", ""))})


def long_number(digits: int) -> Run:
    return Run("opt in.ws -o /dev/null", {"in.ws": whitespace(f"SSS{'TS' * digits}LSLSTSSLLLL")})


def long_eta_number(digits: int) -> Run:
    return Run("opt in.eta -o /dev/null", {"in.eta": f"N{'sa' * digits}eO"})


def chain_of_jumps(length: int) -> Run:
    tokens = "".join(f"LSS{number(n)}LSL{number(n - 1)}" for n in range(1, length + 1))
    return Run("opt in.ws -o /dev/null", {"in.ws": whitespace(f"LSL{number(length)}{tokens}")})


def nested_calls(depth: int) -> Run:
    tokens = "".join(f"LSS{number(n)}LST{number(n + 1)}LTL" for n in range(1, depth))
    return Run("run in.ws", {"in.ws": whitespace(f"LSTTLLLL{tokens}LSS{number(depth)}LTL")})


def computed_jumps(lines: int) -> Run:
    return Run("opt in.eta -o /dev/null", {"in.eta": "I I T\n" * lines})


def long_expression(length: int) -> Run:
    return Run("compile in.eta -o out.ll", {"in.eta": "I" + " NeH S Nte S" * length + " O"})


def text_joined_backwards(length: int) -> Run:
    """Once the dead code between them has gone, each drop lets one more character join the rest."""
    write = "SSSTLTLSS"
    pieces = "".join(f"{write}LSL{number(n)}{write}LSS{number(n)}SSSTL" for n in range(length))
    return Run("opt --emit=il in.ws -o /dev/null",
               {"in.ws": whitespace(f"{pieces}{'SLL' * length}LLL")})


ROWS: dict[str, Rows] = {
    "Whitespace, ETA": {
        "A file": Limit(lambda size: Run("opt -O0 in.ws -o /dev/null", {"in.ws": size}),
                        "than 256 MiB", memory=2 << 30),
        "Times that ETA is read as literals, once for each line that starts one": Limit(
            nested_literals, "inside another", far=1000000),
        "Memory of a run": Limit(deep_stack, "--max-memory", within=16 << 20, beyond=32 << 20),
        "Numbers, labels, lines and calls": NoLimit(100000, [
            long_number, long_eta_number, chain_of_jumps, nested_calls, computed_jumps,
            long_expression, text_joined_backwards]),
    },
}

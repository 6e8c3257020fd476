"""The limits of RISC-V assembly."""

from limits import Limit, NoLimit, Rows, Run, repeat


def assembly(text: str) -> Run:
    return Run("opt in.s -o /dev/null", {"in.s": text})


def function(body: str) -> Run:
    return assembly(f"\t.text\n\t.type f, @function\nf:\n{body}\tret\n\t.size f, .-f\n")


def pushes(depth: int) -> list[Run]:
    return [assembly(f"{push}\n" * depth + f"{pop}\n" * depth) for push, pop in (
        (".option push", ".option pop"), (".pushsection .data", ".popsection"))]


def nested_response_files(depth: int) -> Run:
    return Run("cc true @1", {str(n): f"@{n + 1}" for n in range(1, depth)} | {str(depth): "-E"})


def many_response_files(count: int) -> Run:
    return Run("cc true @all", {"all": "@one\n" * (count - 1), "one": "-E"})


def long_block(length: int) -> Run:
    return function("\taddiw a0,a0,1\n\tslli a1,a0,32\n\tsrli a1,a1,30\n\tsw a0,0(a1)\n" * length)


def chain_of_jumps(length: int) -> Run:
    return function(f"\tj .L{length}\n" + repeat(".L{m}:\n\tj .L{n}", length) + ".L0:\n")


def nested_loops(depth: int) -> Run:
    return function(repeat(".L{n}:\n\tlw a1,0(a0)", depth) +
                    repeat("\taddiw a2,a2,1\n\tbne a1,a2,.L{n}", depth, backwards=True))


def loop_with_two_entries(length: int) -> Run:
    return function(f"\tbeqz a0,.L{length}\n.L0:\n" +
                    repeat(".L{m}:\n\tlw a0,0(a0)\n\tbnez a0,.L{n}", length))


def many_functions(count: int) -> Run:
    each = "\t.type f{n}, @function\nf{n}:\n\ttail f{m}\n\t.size f{n}, .-f{n}"
    return assembly(repeat(each, count))


def nested_expression(depth: int) -> Run:
    return function(f"\tli a0,{'(' * depth}{'-' * depth}1{')' * depth}\n")


ROWS: dict[str, Rows] = {
    "RISC-V": {
        "Nesting of `.option push`, and of `.pushsection`": Limit(pushes, "left alone", status=0,
                                                                  far=100000),
        "Nesting of a compiler's response files": Limit(nested_response_files, "nest", status=2),
        "Response files read": Limit(many_response_files, "in all", status=2),
        "Functions, blocks, loops and expressions": NoLimit(30000, [
            long_block, chain_of_jumps, nested_loops, loop_with_two_entries, many_functions,
            nested_expression]),
    },
}

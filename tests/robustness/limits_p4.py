"""The limits of P4."""

from collections.abc import Callable

from limits import Limit, NoLimit, Rows, Run, repeat

OPTIMIZE = "opt --flatten in.p4 -o /dev/null"


def p4(text: str) -> Run:
    return Run(OPTIMIZE, {"in.p4": text})


def limit(text: Callable[[int], str], sign: str, within: int | None = None,
          beyond: int | None = None, far: int | None = None) -> Limit:
    return Limit(lambda size: p4(text(size)), sign, within=within, beyond=beyond, far=far)


def nestings(depth: int) -> list[Run]:
    return [p4(f"void f(inout bit<8> x, in bool b) {{ {body} }}") for body in (
        f"x = {'(' * depth}x + 0{')' * depth};", f"x = {'~' * depth}x;", f"x = x{' + 1' * depth};",
        f"x = x{'[7:0]' * depth};", f"x = {'b ? x : ' * depth}x;",
        f"{'{' * depth}x = 1;{'}' * depth}", f"{'if (b) x = 1; else ' * depth};")]


def doubling_tuples(parts: int) -> str:
    return "typedef bit t0;" + repeat("typedef tuple<t{n}, t{n}> t{m};", parts.bit_length() - 2)


def doubling_specializations(count: int) -> str:
    return "struct s0<T> { T f; }" + repeat("struct s{m}<T> {{ s{n}<T[1]> f; s{n}<T[2]> g; }}",
                                            count.bit_length())


def large_numbers(size: int) -> str:
    return "const int a = 1 << 65000;" + repeat("const bool c{n} = a + {n} == 0;", size // 8000)


def nested_includes(depth: int) -> Run:
    files = {f"{n}.p4": f'#include "{n + 1}.p4"\n' for n in range(1, depth)}
    return Run(OPTIMIZE, files | {"in.p4": '#include "1.p4"\n', f"{depth}.p4": ""})


def many_includes(count: int, text: str = "") -> Run:
    return Run(OPTIMIZE, {"in.p4": '#include "a.p4"\n' * count, "a.p4": text})


def much_text(size: int) -> Run:
    return many_includes(size >> 20, "/*" + " " * ((1 << 20) - 4) + "*/")


def macro_nestings(depth: int) -> list[Run]:
    return [p4(f"#define I(a) a\n{'I(' * depth};{')' * depth}"),
            p4(f"#if {'(' * (depth - 1)}1{')' * (depth - 1)}\n#endif")]


def expansions(tokens: int) -> list[Run]:
    times = tokens.bit_length()
    return [p4("#define M0 ;\n" + repeat("#define M{m} M{n} M{n}", times) + f"M{times}"),
            p4("#define C(a) D(a)\n#define D(a) a##a\n"
               f"const bit {'C(' * times}x{')' * times} = 0;")]


def chain_of_constants(length: int) -> Run:
    return p4("const int c0 = 0;\n#define M0 1\n" +
              repeat("const int c{m} = c{n} + 1;\n#define M{m} M{n}", length) +
              f"const bit<(c{length} + M{length})> last = {length + 1}w0;")


def nested_conditionals(depth: int) -> Run:
    return p4("#if 1\n" * depth + "#endif\n" * depth)


def nested_guards(depth: int) -> Run:
    return p4(repeat("#ifndef G{n}\n#define G{n}", depth) + ";" * (10 * depth) +
              "\n#else\n#endif" * depth)


def many_statements(count: int) -> Run:
    return p4(f"void f(inout bit<8> x) {{ {repeat('bit<8> v{n} = x + 0; x = v{n};', count)} }}")


ROWS: dict[str, Rows] = {
    "P4": {
        "Nesting of expressions, statements and types, counting each operator of a chain": Limit(
            nestings, "nested more than 2000 deep", within=1990, far=100000),
        "Nesting of named types": limit(
            lambda n: "struct s0 {}" + repeat("struct s{m} {{ s{n} f; }}", n), "more than 200"),
        "Parts of one type, with its arguments": limit(doubling_tuples, "parts", beyond=200000,
                                                       far=1 << 100),
        "Types and fields, with each specialization": limit(
            doubling_specializations, "types and fields", within=1000, beyond=1 << 40),
        "Width": limit(lambda n: f"typedef bit<({n})> t;", "from 0 to 1048576", far=1 << 70),
        "Bits in a number that is computed": limit(
            lambda n: f"typedef bit<((1 << {n - 1}) >> {n - 1})> t;", "at most 65536 bits",
            far=1 << 40),
        "All the numbers that are computed": limit(large_numbers, "more than 256 MiB",
                                                   within=32 << 20, beyond=280 << 20),
        "Elements of an array": limit(lambda n: f"typedef bit[{n}] t;", "from 0 to 2147483647"),
        "Overloads of one name": limit(lambda n: repeat("extern void f(bit p{n});", n),
                                       "more than 100 overloads"),
        "Parameters": limit(lambda n: f"extern void f({repeat('bit p{n},', n - 1)}bit q);",
                            "parameters"),
        "Nesting of `#include`": Limit(nested_includes, "more than 200 deep", within=199),
        "Files included": Limit(many_includes, "more than 10000 files"),
        "Text, with each inclusion": Limit(much_text, "larger than 64 MiB", within=63 << 20),
        "Nesting of macro calls in arguments, and of the expression of an `#if`": Limit(
            macro_nestings, "nested more than 200"),
        "Tokens that macros take and give": Limit(expansions, "expand", within=1000,
                                                  beyond=1 << 60),
        "Errors": Limit(lambda count: p4(repeat("const bit a{n} = b;", count)), "stopping after",
                        status_within=1),
        "Declarations, statements, macros and conditionals": NoLimit(30000, [
            chain_of_constants, nested_conditionals, nested_guards, many_statements]),
    },
}

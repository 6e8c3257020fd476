"""The limits of any input, of option files and of rules."""

from limits import Limit, Rows, Run

OPTIMIZE = "opt shader.spv -o /dev/null"


def large_file(size: int) -> Run:
    return Run("opt shader.spv -o /dev/null --trust-rules --rules big", {"big": size}
               if size > 1 << 20 else {"big": " " * size})


def nested_option_files(depth: int) -> Run:
    files = {str(n): f"@{n + 1}" for n in range(1, depth)} | {str(depth): "-Os"}
    return Run(f"{OPTIMIZE} @1", files)


def many_option_files(count: int) -> Run:
    return Run(f"{OPTIMIZE} @all", {"all": "@one\n" * (count - 1), "one": "-Os"})


def rules(text: str) -> Run:
    return Run(f"{OPTIMIZE} --trust-rules --rules mine.rules", {"mine.rules": text})


def nest(template: str, depth: int, inner: str = "x") -> str:
    before, after = template.split("_")
    return before * depth + inner + after * depth


def many_rules(count: int) -> Run:
    return rules("".join(f"r{n}: udiv(x, {n}) => x for wrap\n" for n in range(count)))


def long_rule(length: int) -> Run:
    """Only its own text counts, without its name."""
    start, end = "neg(neg(x)) => x for", " wrap"
    return rules(f"a: {start}{end * ((length - len(start)) // len(end))}")


def many_nodes(count: int) -> Run:
    """The guard's sum is grouped, to stay shallow."""
    terms = ["c"] * (count - 4)
    while len(terms) > 1:
        terms = terms[2:] + [f"({terms[0]} + {terms[1]})"]
    return rules(f"a: udiv(x, #c) => x for wrap if {terms[0]} == 1")


def large_result(count: int) -> Run:
    return rules(f"a: {nest('udiv(_, y)', 12)} => {nest('neg(_)', count)} for wrap")


ROWS: dict[str, Rows] = {
    "Any": {
        "A file": Limit(large_file, "larger than the limit of 1 GiB", within=1000, far=1 << 40),
    },
    "Option files": {
        "Nesting": Limit(nested_option_files, "may nest 8 deep", status=2),
        "Files read": Limit(many_option_files, "1000 in all", status=2),
    },
    "Rules": {
        "A file": Limit(lambda size: rules(" " * size), "at most 16 MiB"),
        "Rules, with the built-in ones": Limit(many_rules, "at most 65535 rules", within=60000),
        "Characters in a name or a number": Limit(
            lambda length: rules(f"{'a' * length}: neg(neg(x)) => x for wrap"), "63 characters",
            far=1000000),
        "Characters in a rule": Limit(long_rule, "2000 characters", beyond=2005, far=1000000),
        "Operators, names and literals in a rule": Limit(many_nodes, "at most 64 operators"),
        "Nesting": Limit(lambda depth: rules(f"a: {nest('neg(_)', depth)} => x for wrap"),
                         "nest at most 16", far=1000000),
        "Listed operands of one operator": Limit(
            lambda count: rules(f"a: extract(construct({', '.join('x' * count)}), p) => x"),
            "at most 4 operands"),
        "Operators that commute, in a pattern": Limit(
            lambda count: rules(f"a: {nest('add(_, y)', count)} => x for wrap"), "6 operators"),
        "Instructions in a result": Limit(large_result, "at most 8 operators"),
        "The N of a stack instruction": Limit(
            lambda depth: rules(f"a: [dig {depth}; pop] => []"), "255", far=1 << 40),
    },
}

"""Compares pinhole's expressions, under share/p4c.flags and --flatten, with p4c's.

Within each top-level declaration, the sides of assignments, initializers, conditions, returned
values, selects and calls are paired in order. A pair counts if p4c's expression is not one that
the sample has, once its literals have their widths."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from notation import Reader, Tree, tokens_of
from running import P4C_FORMS, SHARED, finish, first_of, run, sample_paths
from support import require_folder

LEAST_SHARE = 0.95
BODIES = ("control", "parser", "action")
Site = tuple[str, Tree]


def type_names_in(text: str) -> set[str]:
    patterns = [r"\b(?:struct|header|header_union) (\w+)", r"\benum [^{]*?(\w+) \{",
                r"\bextern (\w+) (?:< [\w ,]+ > )?\{",
                r"\b(?:typedef|type) [^;]*?(\w+) ;"]
    return {name for pattern in patterns for name in re.findall(pattern, text)}


def normalized(tree: Tree) -> Tree:
    """Without the casts that p4c puts on values in braces, or the endings that it gives to the
    names of instances, and with a negation in its literal."""
    tree = tuple(normalized(part) if isinstance(part, tuple) else part for part in tree)
    if tree[0] == "cast" and (tree[2][0] == "list" or tree[2] == ("name", "{#}")):
        return tuple(tree[2])
    if tree[0] == "name":
        return ("name", re.sub(r"(_inst)?(_\d+)?$", "", tree[1]))
    if tree[0] == "cast":
        return ("cast", tree[2])
    if tree[0] == "prefix-" and tree[1][0] == "literal" and (tree[1][3] or tree[1][2] is None):
        _, value, width, is_signed = tree[1]
        return ("literal", -value if width is None else -value % (1 << width), width, is_signed)
    return tree


def without_annotations(tokens: list[str]) -> list[str]:
    reader, kept = Reader(tokens), []
    while reader.peek():
        if not reader.accept("@"):
            kept.append(reader.take())
        elif reader.take() and reader.peek() in ("(", "["):
            reader.until_closed(reader.peek(), ")" if reader.peek() == "(" else "]")
    return kept


def declarations(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    start = depth = 0
    for at, token in enumerate(tokens):
        depth += (token == "{") - (token == "}")
        if depth == 0 and (token == ";" or (token == "}" and tokens[at + 1:at + 2] != [";"])):
            own, start = tokens[start:at + 1], at + 1
            ends = [n for n, each in enumerate(own) if each in ("(", "=") and own[n - 1] != "<"]
            if ends and own[0] not in ("extern", "package", "struct", "header", "typedef"):
                yield own[1] if own[0] in BODIES else own[ends[0] - 1], own


def sites_at(reader: Reader) -> list[Site]:
    """Those of the statement that starts here, if one does."""
    if reader.peek() in ("if", "select", "switch"):
        kind = reader.take()
        reader.take("(")
        trees = reader.items(")")
        # p4c swaps the branches of `if (!p)` even where there is no else.
        return [(kind, tree[1] if kind == "if" and tree[0] == "prefix!" else tree)
                for tree in trees]
    if reader.accept("return") and reader.peek() != ";":
        return [("return", reader.expression())]
    if reader.peek() == "=" and reader.peek(1) == "{" and reader.tokens[reader.at - 2] == ")":
        return []  # the methods of an instance
    if reader.accept("="):
        return [("=", reader.expression())]
    if reader.tokens[reader.at - 1] not in (";", "{", "}", ")", "else") or reader.starts_type(0):
        return []
    target = reader.operand()
    if target[0] == "call" and reader.peek() == ";":
        return [("call", target)]
    return [("target", target)] if reader.peek() == "=" else []


def sites_in(tokens: list[str], type_names: set[str]) -> list[Site]:
    reader, found = Reader(tokens, type_names), []
    while reader.peek():
        start = reader.at
        if reader.peek() in ("key", "actions", "entries") and reader.peek(1) == "=":
            reader.at += 2
            reader.until_closed("{", "}")
            continue
        if reader.peek() == "default_action":
            reader.at = tokens.index(";", start)
            continue
        try:
            new = sites_at(reader) if re.match(r"[\w=.]", reader.peek()) else []
        except SyntaxError:
            new = []
        found += [(kind, normalized(tree)) for kind, tree in new]
        reader.at = reader.at if new else start + 1
    return found


def sites_of(path: Path, *flags: str) -> dict[str, list[Site]]:
    text = run("opt", "-I", SHARED / "p4include", "--flatten", *flags, path)
    tokens = without_annotations(tokens_of(re.sub(r"@pragma.*", "", text)))
    type_names = type_names_in(" ".join(tokens))
    return {name: sites_in(own, type_names) for name, own in declarations(tokens)}


def size(tree: Tree) -> int:
    own = 0 if tree[0] == "literal" else 1
    return own + sum(size(part) for part in tree if isinstance(part, tuple))


def text_of(tree: Tree) -> str:
    if tree[0] == "literal":
        return f"{tree[2]}{'s' if tree[3] else 'w'}{tree[1]}" if tree[2] else str(tree[1])
    parts = [text_of(part) if isinstance(part, tuple) else part for part in tree[1:]]
    if tree[0] in ("name", "member"):
        return ".".join(parts)
    return f"({' '.join([tree[0], *parts])})"


def compare(sample: Path, tally: Counter[str]) -> Iterator[str]:
    written, ours = sites_of(sample, "-O0", "-fsized-literals"), sites_of(sample, P4C_FORMS)
    for name, theirs in sites_of(first_of(sample), "-O0", "-fsized-literals").items():
        own, originals = ours.get(name, []), {tree for _, tree in written.get(name, [])}
        changed = [n for n, (_, tree) in enumerate(theirs) if tree not in originals]
        if [kind for kind, _ in own] != [kind for kind, _ in theirs]:
            tally["not paired"] += len(changed)
            if changed:
                yield f"{sample.name}: '{name}' does not pair up"
            continue
        for mine, other in ((own[n][1], theirs[n][1]) for n in changed):
            verdict = ("same" if mine == other else
                       "simpler" if size(mine) < size(other) else "other")
            tally[verdict] += 1
            if verdict != "same":
                yield f"{sample.name}: {verdict}: {text_of(mine)}  p4c: {text_of(other)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="not only those of fold-samples.txt")
    parser.add_argument("--list", action="store_true", help="show each pair that differs")
    options = parser.parse_args()
    require_folder(SHARED)
    listed = set((SHARED / "fold-samples.txt").read_text().replace("/", " ").split())
    tally: Counter[str] = Counter()
    for sample in sample_paths():
        if (options.all or sample.name in listed) and first_of(sample).exists():
            for line in compare(sample, tally):
                if options.list:
                    print(line)
    paired = tally.total() - tally["not paired"]
    share = (tally["same"] + tally["simpler"]) / paired
    print(f"{dict(tally)}: {share:.1%} of {paired} pairs match or are simpler")
    finish([] if share >= LEAST_SHARE else [f"that is less than {LEAST_SHARE:.0%}"])


if __name__ == "__main__":
    main()

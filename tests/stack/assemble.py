"""Spells Whitespace and ETA from mnemonics, which are separated by semicolons or line ends."""

import re

WHITESPACE = {
    "push": "SS", "dup": "SLS", "copy": "STS", "swap": "SLT", "drop": "SLL", "slide": "STL",
    "add": "TSSS", "sub": "TSST", "mul": "TSSL", "div": "TSTS", "mod": "TSTT",
    "store": "TTS", "load": "TTT",
    "label": "LSS", "call": "LST", "jmp": "LSL", "jz": "LTS", "jn": "LTT", "ret": "LTL",
    "end": "LLL", "outc": "TLSS", "outi": "TLST", "readc": "TLTS", "readi": "TLTT",
}
TAKES_NUMBER = ("push", "copy", "slide")
TAKES_LABEL = ("label", "call", "jmp", "jz", "jn")
ETA_DIGITS = "htaoins"


def statements(text: str) -> list[list[str]]:
    return [part.split() for part in re.split(r"[;\n]", text) if part.strip()]


def binary(number: int) -> str:
    return f"{number:b}".translate(str.maketrans("01", "ST")) if number else ""


def whitespace(text: str) -> bytes:
    """`raw SSL` stands for those tokens."""
    labels: dict[str, int] = {}
    tokens = []
    for name, *argument in statements(text):
        tokens.append(argument[0] if name == "raw" else WHITESPACE[name])
        if name in TAKES_NUMBER:
            number = int(argument[0], 0)
            tokens += ["T" if number < 0 else "S", binary(abs(number)), "L"]
        elif name in TAKES_LABEL:
            tokens += [binary(labels.setdefault(argument[0], len(labels) + 1)), "L"]
    return "".join(tokens).translate(str.maketrans("STL", " \t\n")).encode()


def visible(source: bytes) -> bytes:
    """Whitespace with the letters S, T and N."""
    return source.translate(bytes.maketrans(b" \t\n", b"STN"))


def eta_literal(number: int) -> str:
    if number < 0:
        return f"Ne{eta_literal(-number)}S"
    digits = ""
    while number:
        number, digit = divmod(number, 7)
        digits = ETA_DIGITS[digit] + digits
    return f"N{digits}e"


def eta(text: str) -> bytes:
    """Each statement is a line. A word is `name:`, the address `@name`, a number, or letters."""
    lines = statements(text)
    addresses = {word[:-1]: number for number, line in enumerate(lines, 1)
                 for word in line if word.endswith(":")}

    def spell(word: str) -> str:
        if word.startswith("@"):
            return eta_literal(addresses[word[1:]])
        if word.endswith(":"):
            return ""
        return word if word.isalpha() else eta_literal(int(word, 0))

    return "".join("".join(map(spell, line)) + "\n" for line in lines).encode()

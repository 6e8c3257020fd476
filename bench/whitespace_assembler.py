"""Assembles Whitespace from words.

A number pushes itself, `name:` is a label and `#` starts a comment. `@name` loads a variable and
`!name` pops into one; variables get the cells from 0 up. The other words are the instructions.
"""

PLAIN = {"dup": "SLS", "swap": "SLT", "drop": "SLL", "add": "TSSS", "sub": "TSST", "mul": "TSSL",
         "div": "TSTS", "mod": "TSTT", "store": "TTS", "load": "TTT", "ret": "LTL", "end": "LLL",
         "outc": "TLSS", "outi": "TLST", "readc": "TLTS", "readi": "TLTT"}
WITH_NUMBER = {"copy": "STS", "slide": "STL"}
WITH_LABEL = {"call": "LST", "jmp": "LSL", "jz": "LTS", "jn": "LTT"}


def number(value: int) -> str:
    return ("T" if value < 0 else "S") + f"{abs(value):b}".replace("0", "S").replace("1", "T") + "L"


def assemble(source: str) -> str:
    labels: dict[str, int] = {}
    cells: dict[str, int] = {}
    words = (word for line in source.splitlines() for word in line.partition("#")[0].split())
    letters = []
    for word in words:
        if word in PLAIN:
            letters.append(PLAIN[word])
        elif word in WITH_NUMBER:
            letters.append(WITH_NUMBER[word] + number(int(next(words))))
        elif word in WITH_LABEL:
            letters.append(WITH_LABEL[word] + number(labels.setdefault(next(words), len(labels))))
        elif word.endswith(":"):
            letters.append("LSS" + number(labels.setdefault(word[:-1], len(labels))))
        elif word[0] in "@!":
            access = PLAIN["load"] if word[0] == "@" else PLAIN["swap"] + PLAIN["store"]
            letters.append("SS" + number(cells.setdefault(word[1:], len(cells))) + access)
        else:
            letters.append("SS" + number(int(word)))
    return "".join(letters).translate(str.maketrans("STL", " \t\n"))

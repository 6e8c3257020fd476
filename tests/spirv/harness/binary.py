"""SPIR-V modules as words."""

from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path

HEADER_WORDS = 5
BOUND_AT = 3
WORD_MASK = 0xFFFFFFFF


def to_bytes(words: Sequence[int]) -> bytes:
    return array("I", words).tobytes()


def to_words(data: bytes) -> list[int]:
    return array("I", data).tolist()


def read_words(module: Path) -> list[int]:
    return to_words(module.read_bytes())


def swap_bytes(data: bytes) -> bytes:
    words = array("I", data)
    words.byteswap()
    return words.tobytes()


def first_word(opcode: int, length: int) -> int:
    return length << 16 | opcode


def instruction_spans(words: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """The offset, opcode and length of each instruction of a well-formed module."""
    at = HEADER_WORDS
    while at < len(words):
        length = words[at] >> 16
        if length == 0:
            raise ValueError(f"word {at}: an instruction of no words")
        yield at, words[at] & 0xFFFF, length
        at += length

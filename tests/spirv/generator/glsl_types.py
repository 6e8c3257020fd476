"""The GLSL types that generated shaders use. str() of a type is its GLSL name."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    vector_prefix: str
    kind: str  # "bool", "int", "uint" or "float".
    width: int
    feature: str = ""  # What the device needs for it.

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def largest(self) -> int:
        return (1 << self.width - (self.kind == "int")) - 1


BOOL = Scalar("bool", "b", "bool", 1)
INT = Scalar("int", "i", "int", 32)
UINT = Scalar("uint", "u", "uint", 32)
FLOAT = Scalar("float", "", "float", 32)
OPTIONAL_SCALARS = (
    *(Scalar(f"{kind}{width}_t", f"{kind[0]}{width}", kind, width, f"int{width}")
      for width in (8, 16, 64) for kind in ("int", "uint")),
    Scalar("float16_t", "f16", "float", 16, "float16"),
    Scalar("double", "d", "float", 64, "float64"),
)


@dataclass(frozen=True)
class Vector:
    """With one lane, a scalar."""
    scalar: Scalar
    lanes: int = 1

    def __str__(self) -> str:
        if self.lanes == 1:
            return self.scalar.name
        return f"{self.scalar.vector_prefix}vec{self.lanes}"


@dataclass(frozen=True)
class Matrix:
    columns: int
    rows: int

    def __str__(self) -> str:
        return f"mat{self.columns}x{self.rows}"


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int

    def __str__(self) -> str:
        base, bracket, inner = str(self.element).partition("[")
        return f"{base}[{self.length}]{bracket}{inner}"


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple["Type", ...]

    def __str__(self) -> str:
        return self.name


Type = Vector | Matrix | Array | Struct


def parts(whole: Type) -> list[tuple[str, Type]]:
    """The suffix that selects each direct part, and the part's type."""
    match whole:
        case Vector(scalar, lanes):
            return [(f".{lane}", Vector(scalar)) for lane in "xyzw"[:lanes] if lanes > 1]
        case Matrix(columns, rows):
            return [(f"[{at}]", Vector(FLOAT, rows)) for at in range(columns)]
        case Array(element, length):
            return [(f"[{at}]", element) for at in range(length)]
        case Struct(_, members):
            return [(f".m{at}", member) for at, member in enumerate(members)]


def scalars(whole: Type, path: str = "") -> Iterator[tuple[str, Scalar]]:
    if isinstance(whole, Vector) and whole.lanes == 1:
        yield path, whole.scalar
    for suffix, part in parts(whole):
        yield from scalars(part, path + suffix)


def scalar_count(whole: Type) -> int:
    return sum(1 for _ in scalars(whole))

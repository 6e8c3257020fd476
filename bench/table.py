"""Prints aligned text tables."""

from collections.abc import Sequence


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]],
                text_columns: int = 1) -> None:
    """The first text_columns align left and the rest right. An empty table prints nothing."""
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(title)
    for row in (header, *rows):
        cells = [cell.ljust(width) if index < text_columns else cell.rjust(width)
                 for index, (cell, width) in enumerate(zip(row, widths))]
        print("  " + "  ".join(cells).rstrip())
    print()

"""Printing a table."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, zip_longest

import typer

from briefd.core.progress import is_a_terminal
from briefd.core.secrets import mask
from briefd.core.text import printable

_COLOURS = {
    **dict.fromkeys(("succeeded", "success", "sent", "ok"), "green"),
    **dict.fromkeys(("degraded", "refused", "unknown", "warning", "missed"), "yellow"),
    **dict.fromkeys(("failed", "error"), "red"),
}
_GAP = "  "
_INDENT = "    "


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Columns that a terminal has no room for go under their row, so that no id or name is cut in two.

    In a pipe each row is one line without colour, so that it can be searched for.
    """
    body = [
        ["" if cell is None else printable(mask(str(cell))) for _, cell in zip_longest(headers, row)]
        for row in rows
    ]
    widths = [max(map(_width, column)) for column in zip(headers, *body, strict=True)]
    room = shutil.get_terminal_size().columns if is_a_terminal(sys.stdout) else sys.maxsize
    ends = accumulate(width + len(_GAP) for width in widths)
    fitting = max(1, sum(end - len(_GAP) <= room for end in ends))
    typer.echo(_aligned(headers, widths[:fitting], is_bold=True))
    for row in body:
        typer.echo(_aligned(row, widths[:fitting], is_bold=False))
        for line in _labelled(headers[fitting:], row[fitting:], room):
            typer.echo(line)


def _aligned(row: Sequence[str], widths: list[int], *, is_bold: bool) -> str:
    cells = (
        (cell and typer.style(cell, _COLOURS.get(cell), bold=is_bold)) + " " * (width - _width(cell))
        for cell, width in zip(row, widths, strict=False)
    )
    return _GAP.join(cells).rstrip()


def _labelled(headers: Sequence[str], cells: list[str], room: int) -> Iterator[str]:
    line = ""
    for header, cell in zip(headers, cells, strict=True):
        if not cell:
            continue
        piece = f"{header}: {cell}" if header else cell
        if line and _width(line + _GAP + piece) > room:
            yield line
            line = ""
        line += (_GAP if line else _INDENT) + piece
    if line:
        yield line


def _width(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)

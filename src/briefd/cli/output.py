"""Printing. Data goes to stdout and remarks to stderr; both are masked, and foreign text stays text."""

import json
import shutil
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import typer

from briefd.core.outcomes import GOOD, Cause
from briefd.core.secrets import mask, mask_all
from briefd.core.text import printable

if TYPE_CHECKING:
    from briefd.control.history import Run
    from briefd.control.timing import Timing
    from briefd.control.troubles import Trouble

_COLOURS = {
    **dict.fromkeys(("succeeded", "success", "sent", "ok"), "green"),
    **dict.fromkeys(("degraded", "refused", "unknown", "warning", "missed"), "yellow"),
    **dict.fromkeys(("failed", "error"), "red"),
}


def print_json(data: Any) -> None:
    def spell(value: object) -> str:
        return value.isoformat() if isinstance(value, datetime) else str(value)

    typer.echo(json.dumps(mask_all(data), indent=2, default=spell))


def say(text: str = "") -> None:
    typer.echo(printable(mask(text)))


def remark(text: str) -> None:
    typer.echo(printable(mask(text)), err=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Fitted to a terminal. In a pipe nothing is wrapped or coloured, so that a row can be searched for."""
    from rich.cells import cell_len

    body = [
        ["" if cell is None else printable(mask(str(cell))) for _, cell in zip_longest(headers, row)]
        for row in rows
    ]
    widths = [max(map(cell_len, column)) for column in zip(headers, *body, strict=True)]
    if sys.stdout.isatty() and sum(widths) + 2 * len(widths) > shutil.get_terminal_size().columns:
        _print_wrapped(headers, body)
        return
    for row in (headers, *body):
        cells = (
            typer.style(cell, _COLOURS.get(cell), bold=row is headers) + " " * (width - cell_len(cell))
            if cell
            else " " * width
            for cell, width in zip(row, widths, strict=True)
        )
        typer.echo("  ".join(cells).rstrip())


def _print_wrapped(headers: Sequence[str], body: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in body:
        table.add_row(*(Text(cell, _COLOURS.get(cell, "")) for cell in row))
    Console().print(table)


def exit_code(run: "Run") -> int:
    if run.status in GOOD:
        return 0
    return 2 if run.cause is Cause.CONFIG else 1


def trouble_line(trouble: "Trouble") -> str:
    from briefd.control.trouble_words import describe_trouble

    command = f" (briefd why {trouble.run.id})" if trouble.run else ""
    return f"Needs attention: {describe_trouble(trouble)}{command}"


def timing_line(task: str, timing: "Timing") -> str:
    coming = f"Next: {timing.next_fire:%a %Y-%m-%d %H:%M:%S}" if timing.next_fire else "No coming slot"
    return f"{task}: {timing.in_words} ({timing.timezone}). {coming}."


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unpriced"
    return "<$0.0001" if 0 < cost < 0.0001 else f"${cost:.4f}"

"""Printing. Data goes to stdout and remarks to stderr; both are masked, and foreign text stays text."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import typer

from briefd.core.secrets import mask, mask_all
from briefd.core.text import printable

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
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        cells = ("" if cell is None else printable(mask(str(cell))) for cell in row)
        table.add_row(*(Text(cell, _COLOURS.get(cell, "")) for cell in cells))
    # In a pipe nothing is wrapped, so that a row can be searched for.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    typer.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


def dollars(cost: float | None) -> str:
    return "unpriced" if cost is None else f"${cost:.4f}"

"""Printing. Data goes to stdout and remarks to stderr; both are masked, and foreign text stays text."""

import json
from datetime import datetime
from typing import TYPE_CHECKING, Any

import typer

from briefd.core.outcomes import GOOD, Cause
from briefd.core.secrets import mask, mask_all
from briefd.core.text import printable

if TYPE_CHECKING:
    from briefd.control.history import Run
    from briefd.control.timing import Timing
    from briefd.control.troubles import Trouble


def print_json(data: Any) -> None:
    def spell(value: object) -> str:
        return value.isoformat() if isinstance(value, datetime) else str(value)

    typer.echo(json.dumps(mask_all(data), indent=2, default=spell))


def say(text: str = "") -> None:
    typer.echo(printable(mask(text)))


def remark(text: str) -> None:
    typer.echo(printable(mask(text)), err=True)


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

"""The command line: parse, call, show."""

import gc

from briefd.cli.app import app
from briefd.cli.output import remark
from briefd.core.errors import ConfigError, Failure


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="briefd")
    except Failure as failure:
        remark(f"Error: {failure.message}")
        raise SystemExit(2 if isinstance(failure, ConfigError) else 1) from None


def start() -> None:
    """`main`, as the whole of a process."""
    # Imports make many objects and little garbage. Collecting during them, and at exit, is a fifth of a command.
    gc.set_threshold(50_000)
    try:
        main()
    finally:
        gc.freeze()

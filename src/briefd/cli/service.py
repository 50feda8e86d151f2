"""`service`."""

from typing import Annotated, Literal

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import print_json, remark, say


def service(
    install: Annotated[bool, typer.Option("--install", help="Write the file where it belongs.")] = False,
    manager: Annotated[
        Literal["systemd", "launchd"] | None, typer.Option("--format", help="Default: this system's.")
    ] = None,
    web: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="PORT", help="Serve the dashboard too.")
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print or install a systemd user unit or a launchd agent that keeps `briefd serve` running.

    \b
    Example:
      briefd service --install --web 8765
    """
    from briefd.control.installing import set_up_service

    planned = set_up_service(home, manager, web, install=install)
    if as_json:
        print_json(vars(planned) | {"installed": install})
    elif install:
        say(f"Wrote {planned.file}. To start it:\n  {planned.start}")
    else:
        say(planned.text.rstrip())
    for warning in planned.warnings:
        remark(f"Warning: {warning}")

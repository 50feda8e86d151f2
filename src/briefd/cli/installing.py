"""`init` and `service`."""

import shlex
import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from briefd.cli.options import HomeOption, JsonOption
from briefd.cli.output import print_json, remark, say
from briefd.core.text import printable

if TYPE_CHECKING:
    from briefd.control.installing import Started

_NEXT_STEPS = {
    "run sample-brief": "make a first report",
    "tasks": "see the starter tasks",
    "serve": "run them on schedule",
}


def init(home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Make a home with settings and starter tasks. No file is overwritten.

    With no key set, it offers the Ollama that is running here or at OLLAMA_HOST.

    \b
    Example:
      briefd init --home ~/briefs
    """
    from briefd.config.home import Home
    from briefd.control.installing import init_home

    started = init_home(home, _accept_ollama)
    if as_json:
        print_json(started)
        return
    _tell(started)
    flag = "" if Home(started.home).is_default else f" --home {shlex.quote(str(started.home))}"
    say("\nNext:")
    for command, purpose in _NEXT_STEPS.items():
        say(f"  briefd {command + flag:{len(flag) + 18}} # {purpose}")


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


def _accept_ollama(model: str) -> bool:
    question = printable(f'No key is set, but Ollama is running with "{model}". Use it?')
    return not sys.stdin.isatty() or typer.confirm(question, default=True, err=True)


def _tell(started: "Started") -> None:
    say(f"Home: {started.home}")
    for verb, names in (("created", started.created), ("kept", started.kept)):
        for name in names:
            say(f"  {verb:8}{name}")
    for key, value in started.settings.items():
        say(f'Set {key} = "{value}"{_why_that_model(started) if key == "default_model" else ""}.')
    for note in started.notes:
        say(note)


def _why_that_model(started: "Started") -> str:
    if started.key:
        return f", since {started.key.name} is set"
    return f', since Ollama is running with "{started.ollama}"' if started.ollama else ""

"""Writes docs/commands.md from the command line itself: `make docs`."""

import inspect
from pathlib import Path

import typer

from briefd.cli.app import app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
OPENING = """\
# Commands

Every command takes `--home DIR`. Data goes to stdout, and progress and logs to stderr. `RUN` is a run's id,
a unique prefix of it, or a task's name for its latest run. `briefd --version` prints the version, and
`briefd --install-completion` sets up shell completion. At a terminal, long work shows its progress: sources and
articles read, stories written, and a model's download.

| Exit code | Meaning |
|---|---|
| 0 | Done. For a run: `succeeded`, `degraded` or `quiet`. |
| 1 | The run or the delivery failed, `check` found an error, or `status` found the daemon down. |
| 2 | A wrong call or file, an [upgrade](upgrading.md) that must wait, or a run that fails as `config`. |
"""


def commands(group, path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        elif not command.hidden:
            yield f"{path} {name}", command


def section(path, command):
    arguments = [
        param.metavar or param.name.upper() for param in command.params if param.param_type_name == "argument"
    ]
    options = [
        param for param in command.params if param.param_type_name == "option" and param.name != "home"
    ]
    summary = " ".join(inspect.cleandoc(command.help).split("\n\n")[0].split())
    lines = [f"## `{' '.join([path, *arguments])}`", "", summary, ""]
    if options:
        rows = [
            f"| `{' / '.join(option.opts + option.secondary_opts)}` | {option.help or ''} |"
            for option in options
        ]
        lines += ["| Option | |", "|---|---|", *rows, ""]
    return "\n".join(lines)


def reference():
    return "\n".join(
        [OPENING, *(section(*entry) for entry in commands(typer.main.get_command(app), "briefd"))]
    )


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")

"""`tasks` and its subcommands."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli import editing, new_task
from briefd.cli.options import HomeOption, JsonOption, TaskArgument
from briefd.cli.output import print_json, remark, say
from briefd.cli.table import print_table
from briefd.core.errors import ConfigError

if TYPE_CHECKING:
    from briefd.control.tasks import TaskSummary

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def tasks(context: typer.Context, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """List, add, change, pause and resume tasks."""
    if context.invoked_subcommand is None:
        list_tasks(home, as_json)
    else:
        context.default_map = {context.invoked_subcommand: {"home": home, "as_json": as_json}}


@app.command("list")
def list_tasks(home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Show each task's schedule in words, its next fire and its last outcome."""
    from briefd.control import tasks
    from briefd.control.opening import open_to_review

    found = tasks.list_tasks(open_to_review(home))
    if as_json:
        print_json(found.to_json())
    else:
        print_table(("Task", "State", "Schedule", "Next", "Last", "Cause"), map(_row, found.sound))
    for task in found.broken:
        remark(task.problem)


app.command()(new_task.new)
app.command()(editing.show)
app.command("set")(editing.set_key)
app.command()(editing.unset)
app.command()(editing.add_source)
app.command()(editing.remove_source)
app.command()(editing.rename)
app.command()(editing.remove)


@app.command()
def pause(task: TaskArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Stop a task's slots from coming due. Its file is not changed."""
    _set_paused(task, True, home, as_json)


@app.command()
def resume(task: TaskArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Let a paused task come due again, from now on."""
    _set_paused(task, False, home, as_json)


@app.command("next")
def next_fires(
    task: TaskArgument,
    after: Annotated[
        str | None, typer.Option(metavar="TIME", help="An ISO time; without an offset, in the task's zone.")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="How many.")] = 5,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a task's coming slots."""
    from briefd.control.opening import open_home
    from briefd.control.timing import coming_slots

    opened = open_home(home)
    try:
        start = datetime.fromisoformat(after) if after else None
        fires = [slot.isoformat() for slot in coming_slots(opened, task, start, count)]
    except (ValueError, OverflowError):
        raise ConfigError(f'--after {after}: write a time such as "2027-01-05 09:00".') from None
    if as_json:
        print_json(fires)
    elif fires:
        say("\n".join(fires))
    else:
        remark(f"{task} has no coming slot.")


def _set_paused(task: str, paused: bool, home: Path | None, as_json: bool) -> None:
    from briefd.control.opening import open_to_act
    from briefd.control.tasks import pause_task

    pause_task(open_to_act(home), task, paused)
    if as_json:
        print_json({"name": task, "paused": paused})
    else:
        say(f"{task} is {'paused' if paused else 'resumed'}.")


def _row(task: "TaskSummary") -> tuple[object, ...]:
    next_fire = task.next_fire and f"{task.next_fire:%Y-%m-%d %H:%M:%S} {task.timezone}"
    last = task.last_run
    return task.name, task.state, task.in_words, next_fire, last and last.status, last and last.cause

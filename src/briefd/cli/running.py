"""`run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption, TaskArgument
from briefd.cli.output import exit_code, print_json, remark, say
from briefd.cli.resending import delivery_line
from briefd.core.outcomes import GOOD, Cause
from briefd.core.progress import show_progress

if TYPE_CHECKING:
    from briefd.control.history import RunSummary
    from briefd.control.homes import CommandHome

ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="KEY", help="Use this model, with no fallback.")
]


def run(
    task: TaskArgument,
    model: ModelOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Publish, send and remember nothing.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a task now, and print the path of its report.

    \b
    Example:
      briefd run daily-news --model claude-haiku --dry-run
    """
    import asyncio

    from briefd.control.running import open_to_run, run_task

    show_progress()
    opened = open_to_run(home, task, dry_run=dry_run)
    summary = asyncio.run(run_task(opened, task, model, dry_run=dry_run))
    ended = summary.run
    if as_json:
        print_json(summary.to_json())
    else:
        tell_of_run(summary)
    if ended.report and ended.model and not ended.cause:
        _mention_a_weak_model(opened, ended.model)
    raise typer.Exit(exit_code(ended))


def tell_of_run(summary: "RunSummary") -> None:
    run = summary.run
    for delivery in summary.deliveries:
        remark(delivery_line(delivery))
    if run.status not in GOOD:
        # The log has just shown any other message.
        if run.cause is Cause.OVERLAP and run.message:
            remark(run.message)
        remark(f"Nothing was published. For the whole story: briefd why {run.id}")
    elif run.message:
        remark(f"{run.status}: {run.message}")
    if summary.report:
        say(summary.report)


def _mention_a_weak_model(opened: "CommandHome", key: str) -> None:
    if opened.cards.card(key).is_weak:
        remark(
            f"{key} is a weak model, good only for trying briefd out. For a good one, put DEEPSEEK_API_KEY "
            f'in .env and this line in {opened.home.settings_file}:\n  default_model = "deepseek-flash"'
        )

"""`run` and `resend`."""

from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption, RunArgument, TaskArgument
from briefd.cli.output import exit_code, print_json, remark, say
from briefd.core.outcomes import GOOD, Cause

if TYPE_CHECKING:
    from briefd.control.history import Delivery, RunSummary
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

    from briefd.control.opening import open_to_act
    from briefd.control.running import run_task

    opened = open_to_act(home)
    summary = asyncio.run(run_task(opened, task, model, dry_run=dry_run))
    ended = summary.run
    if as_json:
        print_json(summary.to_json())
    else:
        _tell(summary)
    if ended.report and ended.model and not ended.cause:
        _mention_a_weak_model(opened, ended.model)
    raise typer.Exit(exit_code(ended))


def resend(run: RunArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Send a run's report again, to the task's present channels. No model is asked."""
    import asyncio

    from briefd.control.history import find_run
    from briefd.control.opening import open_to_act
    from briefd.control.running import resend_report

    opened = open_to_act(home)
    resent = asyncio.run(resend_report(opened, find_run(opened, run)))
    if as_json:
        print_json(resent.summary.to_json())
    else:
        for delivery in resent.deliveries:
            say(_delivery_line(delivery))
    raise typer.Exit(0 if resent.has_arrived else 1)


def _tell(summary: "RunSummary") -> None:
    run = summary.run
    for delivery in summary.deliveries:
        remark(_delivery_line(delivery))
    if run.status not in GOOD:
        # The log has just shown any other message.
        if run.cause is Cause.OVERLAP and run.message:
            remark(run.message)
        remark(f"Nothing was published. For the whole story: briefd why {run.id}")
    elif run.message:
        remark(f"{run.status}: {run.message}")
    if summary.report:
        say(summary.report)


def _delivery_line(delivery: "Delivery") -> str:
    error = f" ({delivery.error})" if delivery.error else ""
    waiting = " `briefd serve` goes on trying." if delivery.status == "pending" else ""
    return f"{delivery.channel}: {delivery.status}{error}{waiting}"


def _mention_a_weak_model(opened: "CommandHome", key: str) -> None:
    if "weak" in opened.cards.card(key).tags:
        remark(
            f"{key} is a weak model, good only for trying briefd out. For a good one, put DEEPSEEK_API_KEY "
            f'in .env and this line in {opened.home.settings_file}:\n  default_model = "deepseek-flash"'
        )

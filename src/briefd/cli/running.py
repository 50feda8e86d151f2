"""`run` and `resend`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from briefd.cli.options import HomeOption, JsonOption, RunArgument, TaskArgument
from briefd.cli.output import print_json, remark, say
from briefd.core.outcomes import GOOD, Cause, Trigger

if TYPE_CHECKING:
    from briefd.run.setup import Setup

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

    from briefd.cli.opening import open_setup
    from briefd.review.records import run_records
    from briefd.run.by_hand import run_by_hand

    setup = open_setup(home)
    loaded = setup.task(task)
    if model:
        setup.cards.card(model)
    ended = asyncio.run(run_by_hand(setup, loaded, Trigger.DRY_RUN if dry_run else Trigger.MANUAL, model))
    (record,) = run_records(setup.db, [ended])
    if as_json:
        print_json(record)
    else:
        _tell(record)
    if ended.report and not ended.cause:
        _mention_a_weak_model(setup, record["model"])
    raise typer.Exit(0 if ended.status in GOOD else 2 if ended.cause is Cause.CONFIG else 1)


def resend(run: RunArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Send a run's report again, to the task's present channels. No model is asked."""
    import asyncio

    from briefd.cli.opening import open_setup
    from briefd.delivery import outbox
    from briefd.review.records import resolve_run, run_records
    from briefd.run.by_hand import deliver

    setup = open_setup(home)
    found = resolve_run(setup.db, run)
    task = setup.task(found.task)
    queued = outbox.resend(setup.db, found, task)
    asyncio.run(deliver(setup, task, found.id))
    (record,) = run_records(setup.db, [found])
    latest = record["deliveries"][-queued:]
    if as_json:
        print_json(record)
    else:
        for delivery in latest:
            say(_delivery_line(delivery))
    raise typer.Exit(0 if all(delivery["status"] == "sent" for delivery in latest) else 1)


def _tell(record: dict[str, Any]) -> None:
    for delivery in record["deliveries"]:
        remark(_delivery_line(delivery))
    if record["status"] not in GOOD:
        # The log has just shown any other message.
        if record["cause"] is Cause.OVERLAP:
            remark(record["message"])
        remark(f"Nothing was published. For the whole story: briefd why {record['id']}")
    elif record["message"]:
        remark(f"{record['status']}: {record['message']}")
    if record["report"]:
        say(record["report"])


def _delivery_line(delivery: dict[str, Any]) -> str:
    error = f" ({delivery['error']})" if delivery["error"] else ""
    waiting = " `briefd serve` goes on trying." if delivery["status"] == "pending" else ""
    return f"{delivery['channel']}: {delivery['status']}{error}{waiting}"


def _mention_a_weak_model(setup: "Setup", key: str) -> None:
    if "weak" in setup.cards.card(key).tags:
        remark(
            f"{key} is a weak model, good only for trying briefd out. For a good one, put DEEPSEEK_API_KEY "
            f'in .env and this line in {setup.home.settings_file}:\n  default_model = "deepseek-flash"'
        )

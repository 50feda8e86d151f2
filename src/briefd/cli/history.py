"""`runs`, `audit` and `report`."""

import json
from datetime import datetime
from typing import Annotated, Any

import typer

from briefd.cli.options import HomeOption, JsonOption, OptionalRun, RunArgument
from briefd.cli.output import dollars, print_json, print_table, remark
from briefd.core.clock import local_time, now, parse_duration, spell_duration
from briefd.core.errors import ConfigError
from briefd.core.outcomes import CallStatus, Status
from briefd.core.text import one_line

SinceOption = Annotated[
    str | None, typer.Option(metavar="DURATION", help="Only the last 90s, 20m, 6h, 7d and so on.")
]


def runs(
    task: Annotated[str | None, typer.Argument(metavar="[TASK]", help="Only this task's runs.")] = None,
    status: Annotated[Status | None, typer.Option(help="Only runs with this status.")] = None,
    since: SinceOption = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="At most this many.")] = 100,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """List runs, newest first.

    \b
    Example:
      briefd runs daily-news --status failed --since 7d
    """
    from briefd.cli.opening import open_for_review
    from briefd.review.records import list_runs, run_records

    db = open_for_review(home).db
    found = list_runs(db, task, status, start_of(since), limit)
    records = run_records(db, found)
    if as_json:
        print_json(records)
    elif not records:
        remark("No runs.")
    else:
        rows = [
            (
                *(
                    run.id,
                    run.task if run.is_real else f"{run.task} ({run.trigger})",
                    local_time(run.slot),
                    run.status,
                ),
                f"{run.cause} ×{run.slots}" if run.slots > 1 else run.cause,
                run.started_at and run.finished_at and spell_duration(run.finished_at - run.started_at),
                *(run.model, dollars(record["usage"]["cost"]), len(record["warnings"]) or None),
            )
            for run, record in zip(found, records, strict=True)
        ]
        print_table(("Run", "Task", "Due", "Status", "Cause", "Took", "Model", "Cost", "Warnings"), rows)


def audit(
    run: OptionalRun = None,
    status: Annotated[CallStatus | None, typer.Option(help="Only calls with this status.")] = None,
    tool: Annotated[str | None, typer.Option(metavar="NAME", help="Only calls of this tool.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="N", help="The latest N. Default: all of a run, else 200."),
    ] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """List tool calls in order, each with its own result.

    \b
    Example:
      briefd audit daily-news --status refused
    """
    from briefd.cli.opening import open_for_review
    from briefd.review.records import call_records, resolve_run

    db = open_for_review(home).db
    records = call_records(
        db, resolve_run(db, run) if run else None, status, tool, limit or (None if run else 200)
    )
    if as_json:
        print_json(records)
    elif not records:
        remark("No calls.")
    else:
        names = ("session", "step", "tool", "status", "cause")
        rows = [(*(call[name] for name in names), _arguments(call), _result(call)) for call in records]
        print_table(("Session", "Step", "Tool", "Status", "Cause", "Arguments", "Result"), rows)


def report(run: RunArgument, home: HomeOption = None) -> None:
    """Print a run's report, on whichever machine it was made."""
    from briefd.audit.reports import kept_report
    from briefd.cli.opening import open_for_review
    from briefd.review.records import resolve_run

    db = open_for_review(home).db
    found = resolve_run(db, run)
    if not found.report or not (kept := kept_report(db, found.id)):
        raise ConfigError(f"Run {found.id} is {found.status} and has no report.")
    typer.echo(kept.content, nl=False)


def start_of(since: str | None) -> datetime | None:
    try:
        return now() - parse_duration(since) if since else None
    except ValueError as error:
        raise ConfigError(f"--since {since}: {error}.") from None


def _arguments(call: dict[str, Any]) -> str:
    if call["status"] == CallStatus.REFUSED and call["excerpt"] is not None:
        return one_line(call["excerpt"])
    return one_line(json.dumps(call["arguments"], ensure_ascii=False), 80)


def _result(call: dict[str, Any]) -> str:
    from briefd.review.wording import problem_in

    text = call["result"] or ""
    return one_line(text if call["status"] == CallStatus.SUCCESS else problem_in(text), 100)

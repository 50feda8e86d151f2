"""`runs`, `audit` and `report`."""

import json
from datetime import tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.options import HomeOption, JsonOption, OptionalRun, RunArgument
from briefd.cli.output import dollars, print_json, remark
from briefd.cli.table import print_table
from briefd.core.clock import spell_duration, time_in
from briefd.core.outcomes import CallStatus, Status
from briefd.core.text import one_line

if TYPE_CHECKING:
    from briefd.control.history import AuditedCall, RunSummary

SinceOption = Annotated[
    str | None,
    typer.Option(
        metavar="WHEN", help="Only the last 20m, 6h, 7d and so on, or from a date such as 2027-01-05."
    ),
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
    from briefd.control.history import list_runs, start_of, zones_of
    from briefd.control.opening import open_to_review

    opened = open_to_review(home)
    found = list_runs(opened, task, status, since=start_of(opened, since), limit=limit)
    if as_json:
        print_json([summary.to_json() for summary in found])
    elif not found:
        remark("No runs.")
    else:
        headers = ("Run", "Task", "Due", "Status", "Cause", "Took", "Model", "Cost", "Warnings")
        zones = zones_of(opened, (summary.run for summary in found))
        print_table(headers, (_run_row(summary, zones[summary.run.task]) for summary in found))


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
    from briefd.control.history import find_run, list_calls, runs_of_calls, zones_of
    from briefd.control.opening import open_to_review

    opened = open_to_review(home)
    of_run = find_run(opened, run) if run else None
    calls = list_calls(opened, of_run, status, tool, limit or (None if run else 200))
    runs = runs_of_calls(opened, calls)
    with_tasks = [(call, runs[call.run].task) for call in calls if call.run in runs]
    if as_json:
        print_json([vars(call) | {"task": task} for call, task in with_tasks])
    elif not calls:
        remark("No tool calls. `briefd transcript RUN` shows what a run asked its model.")
    else:
        zones = zones_of(opened, runs.values())
        headers = ("Time", "Task", "Session", "Step", "Tool", "Status", "Cause", "Arguments", "Result")
        print_table(headers, (_call_row(call, task, zones[task]) for call, task in with_tasks))


def report(run: RunArgument, home: HomeOption = None) -> None:
    """Print a run's report, on whichever machine it was made."""
    from briefd.control.history import find_run, read_report, unshown_note
    from briefd.control.opening import open_to_review

    opened = open_to_review(home)
    found = find_run(opened, run)
    typer.echo(read_report(opened, found).content, nl=False)
    if note := unshown_note(opened, found):
        remark(note)


def _run_row(summary: "RunSummary", zone: tzinfo) -> tuple[object, ...]:
    run = summary.run
    cause = f"{run.cause} ×{run.slots}" if run.slots > 1 else run.cause
    took = run.started_at and run.finished_at and spell_duration(run.finished_at - run.started_at)
    cost, warnings = summary.cost.in_words(dollars), len(summary.warnings) or None
    return run.id, run.label, time_in(run.slot, zone), run.status, cause, took, run.model, cost, warnings


def _call_row(call: "AuditedCall", task: str, zone: tzinfo) -> tuple[object, ...]:
    from briefd.control.history import gist_of_result

    if call.status is CallStatus.REFUSED and call.excerpt is not None:
        arguments = one_line(call.excerpt)
    else:
        arguments = one_line(json.dumps(call.arguments, ensure_ascii=False), 80)
    result = one_line(gist_of_result(call), 100)
    time = f"{call.started_at.astimezone(zone):%Y-%m-%d %H:%M:%S}"
    return time, task, call.session, call.step, call.tool, call.status, call.cause, arguments, result

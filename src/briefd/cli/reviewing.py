"""`why`, `transcript`, `costs` and `check`."""

from datetime import tzinfo
from enum import StrEnum
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from briefd.cli.history import SinceOption
from briefd.cli.options import HomeOption, JsonOption, OptionalRun, RunArgument
from briefd.cli.output import (
    dollars,
    print_json,
    remark,
    say,
    timing_line,
    trouble_line,
)
from briefd.cli.table import print_table
from briefd.core.clock import time_in
from briefd.core.text import counted, one_line

if TYPE_CHECKING:
    from briefd.control.history import CostRow, Run
    from briefd.control.reviewing import Explanation, RunToExplain


class By(StrEnum):
    TASK = "task"
    MODEL = "model"
    DAY = "day"


def why(run: OptionalRun = None, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Explain a run: what happened, what had changed, and what to do. No model is asked.

    Without RUN, it takes the latest run that needs attention.
    """
    from briefd.control.history import find_run
    from briefd.control.opening import open_to_review
    from briefd.control.reviewing import explain_run, find_run_to_explain

    opened = open_to_review(home)
    found = find_run(opened, run) if run else _tell_of_the_choice(find_run_to_explain(opened))
    if found and as_json:
        print_json(explain_run(opened, found).to_json())
    elif found:
        _tell(found, explain_run(opened, found))
    elif as_json:
        print_json({"run": None, "cause": None, "chain": [], "changes": [], "fixes": []})


def transcript(run: RunArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Print all that was said and done in a run, in order."""
    from briefd.control.history import find_run, zones_of
    from briefd.control.opening import open_to_review
    from briefd.control.reviewing import transcript_of

    opened = open_to_review(home)
    found = find_run(opened, run)
    rows = transcript_of(opened, found)
    if as_json:
        print_json(rows)
        return
    zone = zones_of(opened, [found])[found.task]
    say(_headline(found, zone))
    for row in rows:
        session = row.session and f"session {row.session.removeprefix(f'{found.id}-')}"
        place = filter(None, [time_in(row.at, zone), session, f"step {row.step}" if row.step else None])
        about = f" ({row.about})" if row.about else ""
        say(f"\n[{', '.join(place)}] {row.title}{about}")
        if row.detail:
            say(indent(row.detail, "    "))


def costs(
    by: Annotated[By, typer.Option(help="What to add up by.")] = By.TASK,
    since: SinceOption = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add up tokens and cost.

    \b
    Example:
      briefd costs --by day --since 30d
    """
    from briefd.control.history import list_costs, start_of
    from briefd.control.opening import open_to_review

    opened = open_to_review(home)
    rows = list_costs(opened, by.value, start_of(opened, since))
    if as_json:
        print_json([row.to_json() for row in rows])
    elif not rows:
        remark("No requests.")
    else:
        print_table((by.title(), "Runs", "Requests", "Tokens in", "Tokens out", "Cost"), map(_cost_row, rows))


def check(
    online: Annotated[
        bool, typer.Option("--online", help="Also try the sources, the models and the MCP servers.")
    ] = False,
    send: Annotated[bool, typer.Option("--send", help="Also send a test message to each channel.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find what would make a run fail. Exits with 1 if there is an error."""
    from briefd.control.checking import check_home

    checked = check_home(home, online=online, send=send)
    if as_json:
        print_json(checked.to_json())
    else:
        for name, timing in checked.timings.items():
            remark(timing_line(name, timing))
        for finding in checked.findings:
            say(": ".join(filter(None, [finding.level, finding.task, finding.message])))
        warnings = len(checked.findings) - checked.errors
        remark(f"{counted(checked.errors, 'error')}, {counted(warnings, 'warning')}.")
        if send and not checked.errors:
            remark("No test message was refused. Look for “A test from briefd” on each channel.")
    raise typer.Exit(1 if checked.errors else 0)


def _tell_of_the_choice(choice: "RunToExplain") -> "Run | None":
    for trouble in choice.other_troubles:
        remark(trouble_line(trouble))
    if not choice.needs_attention:
        remark(
            "No run needs attention." + (" This is the latest that had any trouble." if choice.run else "")
        )
    return choice.run


def _cost_row(row: "CostRow") -> tuple[object, ...]:
    cost = row.cost
    tokens = f"{cost.input_tokens:,}", f"{cost.output_tokens:,}"
    return row.name, cost.runs, cost.requests, *tokens, cost.in_words(dollars)


def _headline(run: "Run", zone: tzinfo) -> str:
    cause = f" ({run.cause})" if run.cause else ""
    return f"{run.label}, run {run.id} of {time_in(run.slot, zone)}: {run.status}{cause}"


def _tell(run: "Run", explanation: "Explanation") -> None:
    say(_headline(run, explanation.timezone))
    _tell_of_changes(explanation)
    say("What happened:")
    for link in explanation.chain:
        say(f"  {link.stage:<9}{one_line(link.message)}")
    if explanation.fixes:
        say("What to do:")
    for fix in explanation.fixes:
        say(f"  {fix.text}")


def _tell_of_changes(explanation: "Explanation") -> None:
    if not explanation.changes and explanation.compared_with and explanation.cause:
        say(f"The task and its cards are as they were in its last good run, {explanation.compared_with}.")
    for group in explanation.changes:
        if group.good_runs_since:
            good_runs = counted(group.good_runs_since, "good run")
            say(f"Changed earlier, after run {group.compared_with}, with {good_runs} since:")
        else:
            say(f"Changed since its last good run, {group.compared_with}:")
        for change in group.changes:
            say(f"  {change.in_words(explanation.timezone)}")

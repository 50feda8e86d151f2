"""`why`, `transcript`, `costs`, `check` and `replay`."""

from dataclasses import asdict
from enum import StrEnum
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from briefd.cli.history import SinceOption, start_of
from briefd.cli.options import HomeOption, JsonOption, OptionalRun, RunArgument
from briefd.cli.output import dollars, print_json, print_table, remark, say
from briefd.cli.running import ModelOption
from briefd.core.clock import local_time
from briefd.core.outcomes import GOOD, Cause
from briefd.core.text import counted, one_line

if TYPE_CHECKING:
    from briefd.audit.runs import Run
    from briefd.review.why.explain import Explanation


class By(StrEnum):
    TASK = "task"
    MODEL = "model"
    DAY = "day"


def why(run: OptionalRun = None, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Explain a run: what happened, what had changed, and what to do. No model is asked.

    Without RUN, it takes the latest run that needs attention.
    """
    from briefd.cli.opening import open_for_review
    from briefd.review.attention import needing_attention
    from briefd.review.records import resolve_run
    from briefd.review.why.explain import explain

    db = open_for_review(home).db
    found = resolve_run(db, run) if run else needing_attention(db)
    if not found:
        remark("No run needs attention.")
        if as_json:
            print_json({"run": None, "cause": None, "chain": [], "changes": [], "fixes": []})
    elif as_json:
        print_json(asdict(explain(db, found)))
    else:
        _tell(found, explain(db, found))


def transcript(run: RunArgument, home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Print all that was said and done in a run, in order."""
    from briefd.cli.opening import open_for_review
    from briefd.review.records import resolve_run
    from briefd.review.timeline import timeline

    db = open_for_review(home).db
    found = resolve_run(db, run)
    entries = timeline(db, found)
    if as_json:
        print_json([vars(entry) for entry in entries])
        return
    say(_headline(found))
    for entry in entries:
        session = entry.session and f"session {entry.session.removeprefix(f'{found.id}-')}"
        place = filter(None, [local_time(entry.at), session, f"step {entry.step}" if entry.step else None])
        say(f"\n[{', '.join(place)}] {entry.title}")
        if entry.detail:
            say(indent(entry.detail, "    "))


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
    from briefd.cli.opening import open_for_review
    from briefd.review.costs import costs as add_up

    found = add_up(open_for_review(home).db, by.value, start_of(since))
    if as_json:
        print_json([{by.value: each.name, **vars(each)} for each in found])
    elif not found:
        remark("No requests.")
    else:
        rows = [
            (
                row.name,
                row.runs,
                row.requests,
                f"{row.input_tokens:,}",
                f"{row.output_tokens:,}",
                dollars(row.cost),
            )
            for row in found
        ]
        print_table((by.title(), "Runs", "Requests", "Tokens in", "Tokens out", "Cost"), rows)


def check(
    online: Annotated[
        bool, typer.Option("--online", help="Also try the sources, the models and the MCP servers.")
    ] = False,
    send: Annotated[bool, typer.Option("--send", help="Also send a test message to each channel.")] = False,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find what would make a run fail. Exits with 1 if there is an error."""
    from briefd.config.home import Home
    from briefd.core.disk import using_disk
    from briefd.core.logs import start_logging
    from briefd.review.check.check import check as examine

    # Not `open_home`, which stops at a broken .env.
    opened = Home.find(home)
    opened.prepare()
    with using_disk(opened.log_file):
        start_logging(opened.log_file)
    findings = examine(opened, online=online, send=send)
    errors = sum(finding.level == "error" for finding in findings)
    if as_json:
        print_json({"ok": not errors, "findings": [vars(finding) for finding in findings]})
    else:
        for finding in findings:
            say(": ".join(filter(None, [finding.level, finding.task, finding.message])))
        remark(f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}.")
    raise typer.Exit(1 if errors else 0)


def replay(
    run: RunArgument, model: ModelOption = None, home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Run today's task on a past run's inputs, and compare. Nothing is fetched, published or sent.

    \b
    Example:
      briefd replay daily-news --model claude-haiku
    """
    import asyncio

    from briefd.cli.opening import open_for_review
    from briefd.review.records import resolve_run, run_records
    from briefd.review.replay import replay as run_again

    setup = open_for_review(home)
    compared = asyncio.run(run_again(setup, resolve_run(setup.db, run), model))
    original, record = run_records(setup.db, [compared.original, compared.replay])
    if as_json:
        print_json(record | {"original": original, "diff": compared.diff})
    else:
        _compare(original, record, compared.diff)
    raise typer.Exit(0 if record["status"] in GOOD else 2 if record["cause"] is Cause.CONFIG else 1)


def _headline(run: "Run") -> str:
    task = run.task if run.is_real else f"{run.task} ({run.trigger})"
    cause = f" ({run.cause})" if run.cause else ""
    return f"{task}, run {run.id} of {local_time(run.slot)}: {run.status}{cause}"


def _tell(run: "Run", explanation: "Explanation") -> None:
    say(_headline(run))
    if explanation.changes:
        say(f"Changed since its last good run, {explanation.compared_with}:")
    elif explanation.compared_with and explanation.cause:
        say(f"The task and its cards are as they were in its last good run, {explanation.compared_with}.")
    for change in explanation.changes:
        say(f"  {change}")
    say("What happened:")
    for link in explanation.chain:
        say(f"  {link.stage:<9}{one_line(link.message)}")
    if explanation.fixes:
        say("What to do:")
    for fix in explanation.fixes:
        say(f"  {fix}")


def _compare(original: dict[str, Any], replayed: dict[str, Any], diff: str) -> None:
    rows = [
        (
            *(name, record["id"], record["model"], record["status"], record["cause"]),
            *(f"{record['usage'][side]:,}" for side in ("input_tokens", "output_tokens")),
            dollars(record["usage"]["cost"]),
        )
        for name, record in (("original", original), ("replay", replayed))
    ]
    print_table(("", "Run", "Model", "Status", "Cause", "Tokens in", "Tokens out", "Cost"), rows)
    say(f"\n{diff or ('The reports are the same.' if replayed['report'] else 'Neither has a report.')}")
    if replayed["report"]:
        remark(f"The replay's report is {replayed['report']}")

"""`run`, `outcome` and `why`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from briefd.config.files import Table
from briefd.control.detached_runs import await_outcome, start_run
from briefd.control.history import RunSummary, find_run
from briefd.control.lasting_home import LastingHome
from briefd.control.reviewing import explain_run, find_run_to_explain
from briefd.control.running import refuse_if_busy
from briefd.control.trouble_words import describe_trouble
from briefd.core.errors import Failure
from briefd.core.outcomes import BAD, Cause, Status, Trigger
from briefd.core.secrets import mask_all
from briefd.mcp_server.results import Facts, Usage, WithForeignText
from briefd.mcp_server.tool import ModelKey, RunName, TaskName, shaped

# Clients give up on a call after about a minute.
_LONGEST_WAIT = 50


@dataclass(frozen=True)
class RunWarning:
    code: str
    message: str


@dataclass(frozen=True)
class Send:
    channel: str
    status: str
    error: str | None


@dataclass(frozen=True)
class Outcome(WithForeignText):
    id: str
    task: str
    trigger: Trigger
    status: Status
    cause: Cause | None
    message: str | None
    started_at: datetime | None
    finished_at: datetime | None
    model: str | None
    report: Annotated[
        str | None, Field(description="Its path on briefd's machine. The tool `report` reads it.")
    ]
    warnings: list[RunWarning]
    deliveries: list[Send]
    usage: Usage
    facts: Facts
    next_step: str


class RunArguments(Table):
    task: TaskName
    dry_run: bool = Field(
        False, description="Write a report to read, but publish, send and remember nothing."
    )
    model: ModelKey | None = Field(None, description="Use this model from `choices`, with no fallback.")


async def run(home: LastingHome, given: RunArguments) -> Outcome:
    """Start a task now, even a paused one, and return the run's id at once. `outcome` tells how it ends.

    A run calls a model, which costs money, also in a dry run. Unless it is dry, it publishes its report and
    sends it to the task's channels. It goes on if this chat ends. A task that is running already is refused.
    """
    if not given.dry_run:
        with home.to_review() as opened:
            refuse_if_busy(opened, opened.task(given.task))
    run_id = start_run(home.refreshed(), home.environment, given.task, given.model, dry_run=given.dry_run)
    with home.to_review() as opened:
        summary = await await_outcome(opened, run_id, 0)
    if summary.run.cause is Cause.OVERLAP:
        raise Failure(Cause.OVERLAP, str(summary.run.message))
    return _outcome(summary)


class OutcomeArguments(Table):
    run: RunName
    wait: float = Field(0, ge=0, le=_LONGEST_WAIT, description="Seconds to wait for the run to end.")


async def outcome(home: LastingHome, given: OutcomeArguments) -> Outcome:
    """Tell how a run stands, with its cost and its sends. It can wait for the end.

    Not ended: queued, running. With a report: succeeded, degraded (it lacks something).
    Without one: quiet (nothing new), failed, missed.
    """
    with home.to_review() as opened:
        return _outcome(await await_outcome(opened, given.run, given.wait))


class WhyArguments(Table):
    run: RunName | None = Field(None, description="Default: the latest run that needs attention.")


@dataclass(frozen=True)
class Link:
    stage: str
    message: str


@dataclass(frozen=True)
class Change:
    what: str
    before: Any
    after: Any
    edited: datetime | None
    compared_with: str | None
    good_runs_since: int


@dataclass(frozen=True)
class Explanation(WithForeignText):
    run: Annotated[str | None, Field(description="Null if no run has had any trouble.")] = None
    task: str | None = None
    status: Status | None = None
    cause: Cause | None = None
    chain: Annotated[tuple[Link, ...], Field(description="What happened, in order.")] = ()
    changes: Annotated[tuple[Change, ...], Field(description="What was edited before the run.")] = ()
    compared_with: Annotated[str | None, Field(description="The task's last good run.")] = None
    fixes: Annotated[tuple[str, ...], Field(description="What to do. Some need the owner's shell.")] = ()
    notes: tuple[str, ...] = ()


async def why(home: LastingHome, given: WhyArguments) -> Explanation:
    """Explain a run: its cause, what happened step by step, what had changed, and what to do. It costs nothing.

    Without a run, it also names all else that needs attention.
    """
    with home.to_review() as opened:
        if given.run:
            return shaped(Explanation, mask_all(explain_run(opened, find_run(opened, given.run)).to_json()))
        choice = find_run_to_explain(opened)
        fields = explain_run(opened, choice.run).to_json() if choice.run else {}
    notes = [f"Needs attention: {describe_trouble(trouble)}" for trouble in choice.other_troubles]
    if not choice.needs_attention:
        notes.append("No run needs attention.")
    return shaped(Explanation, mask_all(fields) | {"notes": notes})


def _outcome(summary: RunSummary) -> Outcome:
    return shaped(Outcome, mask_all(summary.to_json()) | {"next_step": _next_step(summary)})


def _next_step(summary: RunSummary) -> str:
    status = summary.run.status
    if status is Status.RUNNING:
        return "Call `outcome` with this id and a wait."
    if status is Status.QUEUED:
        return "It waits for the daemon. If `list` says that none is running, call `run`."
    if status in BAD:
        return "Call `why` with this id."
    sending = " Its messages are still being sent." if summary.is_sending else ""
    return ("Call `report` with this id." if summary.report else "There is no report to read.") + sending

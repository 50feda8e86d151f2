"""`briefd replay`: today's task on a past run's inputs, and how the two compare."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from typing import Any

from sqlalchemy import select

from briefd.audit.ledger import Event, Kind, latest, read_events
from briefd.audit.reports import kept_report
from briefd.audit.runs import Run, last_run
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.outcomes import GOOD, REAL, CallStatus, Trigger
from briefd.core.secrets import unseal
from briefd.review.wording import problem_in
from briefd.run.by_hand import run_by_hand
from briefd.run.setup import Setup
from briefd.run.verdicts import JudgedCall
from briefd.sources.items import Gathered
from briefd.store.database import Database
from briefd.store.tables import events, runs
from briefd.tools.recorded import RecordedCall, Recording, reaches_outside


@dataclass(frozen=True)
class Comparison:
    original: Run
    replay: Run
    # From the original's report to the replay's. Empty if they are the same.
    diff: str


async def replay(setup: Setup, original: Run, model: str | None = None) -> Comparison:
    task = setup.task(original.task)
    if model:
        setup.cards.card(model)
    sources, recording = _inputs(setup.db, original, task)
    ended = await run_by_hand(setup, task, Trigger.REPLAY, model, sources | recording.to_json())
    return Comparison(original, ended, _diff(setup.db, original, ended))


def _inputs(db: Database, original: Run, task: Task) -> tuple[dict[str, Any], Recording]:
    history = read_events(db, original.id, Kind.GATHERED, Kind.REPLY, Kind.RESULT, exact=True)
    gathered = latest(history, Kind.GATHERED)
    if not gathered and task.sources:
        raise ConfigError(
            f"Run {original.id} never read its sources, so there is nothing to replay. "
            f"`briefd run {task.name} --dry-run` reads them afresh."
        )
    previous = last_run(db, task.name, *GOOD, before=original)
    # A replay of a replay keeps the first one's recording.
    recording = Recording.found_in(history) or Recording(
        original.slot,
        previous.slot if previous else None,
        _notes_before(db, original),
        [*_outside_calls(history)],
    )
    return gathered.data if gathered else Gathered([], []).to_json(), recording


def _outside_calls(history: list[Event]) -> Iterator[RecordedCall]:
    made: dict[tuple[str | None, str], JudgedCall] = {}
    for event in history:
        data = event.data
        if event.kind is Kind.REPLY:
            made |= {(event.session, call["id"]): JudgedCall(**call) for call in data["calls"]}
        elif event.kind is Kind.RESULT and reaches_outside(data["tool"]):
            worked, call = data["status"] == CallStatus.SUCCESS, made[event.session, data["call_id"]]
            if data["status"] != CallStatus.REFUSED:
                text = data["text"] if worked else problem_in(data["text"])
                yield RecordedCall(call.tool, call.values, text, data["links"], worked)


def _notes_before(db: Database, original: Run) -> str | None:
    """The notes that the original was shown. Today's would tell the model that its news is old."""
    earlier = select(runs.c.id).where(
        runs.c.task == original.task, runs.c.trigger.in_(REAL), runs.c.number < original.number
    )
    plans = select(events.c.data).where(events.c.run.in_(earlier), events.c.kind == Kind.REPORT)
    notes = (row.data["notes"] for row in db.rows(plans.order_by(events.c.id.desc())))
    return next((unseal(each) for each in notes if each is not None), None)


def _diff(db: Database, original: Run, replayed: Run) -> str:
    old, new = (kept_report(db, run.id) if run.report else None for run in (original, replayed))
    lines = [report.content.splitlines() if report else [] for report in (old, new)]
    return "\n".join(unified_diff(lines[0], lines[1], original.id, replayed.id, lineterm=""))

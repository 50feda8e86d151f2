"""`briefd replay`: a past run's inputs for today's task, and how the two reports differ."""

from collections.abc import Iterator
from difflib import unified_diff

from briefd.audit.events import (
    ArticlesRead,
    CallAnswered,
    Event,
    JudgedCall,
    Payload,
    RecordedCall,
    Recording,
    Replied,
    SourcesRead,
    StoriesChosen,
    StoriesRanked,
    latest,
    since_the_last_read,
)
from briefd.audit.history import notes_before, read_events
from briefd.audit.reports import kept_report
from briefd.audit.runs import Run, last_run
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.outcomes import GOOD, CallStatus
from briefd.store.database import Database
from briefd.tools.execute import problem_in
from briefd.tools.tool import reaches_outside


def inputs_of(db: Database, original: Run, task: Task) -> list[Payload]:
    """What it read, and the stories that it chose of that."""
    kinds = (SourcesRead, StoriesRanked, StoriesChosen, ArticlesRead)
    events = since_the_last_read(read_events(db, original.id, *kinds, exact=True))
    return [_sources_of(db, original, task), *(event.payload for event in events[1:])]


def _sources_of(db: Database, original: Run, task: Task) -> SourcesRead:
    history = read_events(db, original.id, SourcesRead, Replied, CallAnswered, exact=True)
    gathered = latest(history, SourcesRead)
    if not gathered and task.sources:
        raise ConfigError(
            f"Run {original.id} never read its sources, so there is nothing to replay. "
            f"`briefd run {task.name} --dry-run` reads them afresh."
        )
    gathered = gathered or SourcesRead([], [])
    if gathered.recording:
        return gathered  # a replay of a replay keeps the first one's recording
    previous = last_run(db, task.name, *GOOD, before=original)
    # Today's notes would tell the model that its news is old.
    notes = notes_before(db, original)
    recording = Recording(
        original.slot, previous.slot if previous else None, notes, [*_outside_calls(history)]
    )
    return SourcesRead(gathered.items, gathered.coverage, recording)


def diff_reports(db: Database, original: Run, replayed: Run) -> str:
    """Empty if they are the same."""
    old, new = (kept_report(db, run.id) if run.report else None for run in (original, replayed))
    lines = [report.content.splitlines() if report else [] for report in (old, new)]
    return "\n".join(unified_diff(lines[0], lines[1], original.id, replayed.id, lineterm=""))


def _outside_calls(history: list[Event]) -> Iterator[RecordedCall]:
    made: dict[tuple[str | None, str], JudgedCall] = {}
    for event in history:
        match event.payload:
            case Replied(calls=calls):
                made |= {(event.session, call.id): call for call in calls}
            case CallAnswered() as result if (
                reaches_outside(result.tool) and result.status is not CallStatus.REFUSED
            ):
                call, worked = made[event.session, result.call_id], result.status is CallStatus.SUCCESS
                text = result.text if worked else problem_in(result.text)
                yield RecordedCall(call.tool, call.values, text, result.links, worked)

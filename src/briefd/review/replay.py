"""What a replay is given: a past run's inputs, for today's task."""

from collections.abc import Iterator
from dataclasses import replace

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
from briefd.audit.runs import Run, last_run
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.items import Item
from briefd.core.outcomes import GOOD, CallStatus
from briefd.review.stories import entry_of
from briefd.store.database import Database
from briefd.tools.execute import problem_in
from briefd.tools.tool import reaches_outside


def inputs_of(db: Database, original: Run, task: Task, *, choose_again: bool) -> list[Payload]:
    """What it read, and as much of its editing as the replay keeps."""
    sources = _sources_of(db, original, task)
    kinds = (SourcesRead, StoriesRanked, StoriesChosen, ArticlesRead)
    events = since_the_last_read(read_events(db, original.id, *kinds, exact=True))
    ranked, chosen = latest(events, StoriesRanked), latest(events, StoriesChosen)
    articles = latest(events, ArticlesRead)
    if not (task.top and ranked):
        return [sources]
    # What kept a failed run from writing will have kept it from choosing.
    if choose_again or not chosen or (original.cause and not chosen.model):
        return [_with_articles(sources, articles.items) if articles else sources, ranked]
    # `top` may have been lowered since.
    kept = replace(chosen, picks=chosen.picks[: task.top])
    return [sources, ranked, kept, articles] if articles else [sources, ranked, kept]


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


def _with_articles(sources: SourcesRead, articles: list[Item]) -> SourcesRead:
    """Whichever stories are chosen, the items that were read in full then have their full text."""
    read = {entry_of(article): article for article in articles}
    items = [read.get(entry_of(item), item) if item.full_text else item for item in sources.items]
    return replace(sources, items=items)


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

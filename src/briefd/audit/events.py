"""The events of a run, each with its typed payload.

A payload is stored as the JSON of its fields, so a field is never renamed and a new one has a default.
"""

import json
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar, TypeVar

from briefd.core.facts import Fact
from briefd.core.gaps import Gap
from briefd.core.items import Gathered, Item
from briefd.core.outcomes import CallStatus, Cause, CostLimit, Status
from briefd.core.reader_words import note_for_readers
from briefd.core.stories import Pick, Story, Told
from briefd.core.usage import Usage


class EventKind(StrEnum):
    ATTEMPT = "attempt"
    RESUMED = "resumed"
    GATHERED = "gathered"
    RANKED = "ranked"
    CHOSEN = "chosen"
    ARTICLES = "articles"
    SESSION = "session"
    ITEM = "item"
    PROMPT = "prompt"
    COMPACTED = "compacted"
    REQUEST = "request"
    ERROR = "error"
    REPLY = "reply"
    DISCARDED = "discarded"
    RESULT = "result"
    CHECK = "check"
    WARNING = "warning"
    GAVE_UP = "gave_up"
    FACTS = "facts"
    REPORT = "report"
    FAILED = "failed"


# The run and its stages.


@dataclass(frozen=True)
class Fingerprint:
    """What a run is made with, so that `why` can tell what changed between two runs."""

    version: str
    models: list[str]
    # The fields of each model's card, unless it is broken.
    cards: dict[str, dict[str, Any]]
    # The keys that the task's file sets.
    task: dict[str, Any]
    # When the "task", "cards", "settings" and "env" files were last saved.
    edited: dict[str, datetime]

    def has_same_task_and_cards(self, other: "Fingerprint") -> bool:
        return (self.task, self.cards) == (other.task, other.cards)


@dataclass(frozen=True)
class AttemptBegan(Fingerprint):
    kind: ClassVar = EventKind.ATTEMPT
    number: int
    output: str


@dataclass(frozen=True)
class Interrupted:
    """The run's process died or was stopped, and the run was queued again."""

    kind: ClassVar = EventKind.RESUMED
    crashed: bool


@dataclass(frozen=True)
class RecordedCall:
    tool: str
    arguments: dict[str, Any]
    text: str
    links: list[str]
    worked: bool


@dataclass(frozen=True)
class Recording:
    """What the original of a replay knew besides its sources."""

    slot: datetime
    # The slot of the good run before it.
    since: datetime | None
    notes: str | None
    calls: list[RecordedCall]


@dataclass(frozen=True)
class SourcesRead(Gathered):
    kind: ClassVar = EventKind.GATHERED
    recording: Recording | None = None


@dataclass(frozen=True)
class StoriesRanked:
    kind: ClassVar = EventKind.RANKED
    # Best first.
    stories: list[Story]
    # The headlines that were told last.
    recently_told: list[str]


@dataclass(frozen=True)
class StoriesChosen:
    kind: ClassVar = EventKind.CHOSEN
    picks: list[Pick]
    # None where code's ranking stands.
    model: str | None = None
    # How many of the stories that model saw.
    shown: int = 0


@dataclass(frozen=True)
class ArticlesRead:
    """The items of the chosen stories, in their order, with `full_text` applied."""

    kind: ClassVar = EventKind.ARTICLES
    items: list[Item]
    gaps: list[Gap]


@dataclass(frozen=True)
class SessionBegan:
    kind: ClassVar = EventKind.SESSION
    model: str


@dataclass(frozen=True)
class ItemAnswered:
    kind: ClassVar = EventKind.ITEM
    # The item's `identity`.
    key: str
    # Its place among the items, from 1. Only for showing.
    number: int
    text: str


@dataclass(frozen=True)
class GaveUp:
    """A session ended without a report."""

    kind: ClassVar = EventKind.GAVE_UP
    model: str
    cause: Cause
    message: str
    passing: bool
    # The limit that kept a request from being sent.
    limit: CostLimit | None


@dataclass(frozen=True)
class ReportReady:
    """The outcome to commit. A quiet run has no path."""

    kind: ClassVar = EventKind.REPORT
    status: Status
    cause: Cause | None
    message: str | None
    gaps: list[Gap]
    notes: str | None
    seen: list[str]
    path: str | None = None
    sha256: str | None = None
    told: list[Told] = field(default_factory=list)
    # The picks that the writer left out, by position.
    skipped: list[int] = field(default_factory=list)
    # The optional sources that were down, if the report does not name them itself.
    footnotes: list[str] = field(default_factory=list)
    language: str | None = None
    # False for a model's own file, JSON and the like, to which briefd adds no word.
    shows_its_gaps: bool = True
    # The title of its messages.
    subject: str | None = None
    # The keys of those of the sources' versions that later runs are to compare with.
    versions: list[str] = field(default_factory=list)

    @property
    def note(self) -> str:
        """What its readers must be told."""
        return note_for_readers(self.gaps, self.footnotes, self.language)


@dataclass(frozen=True)
class FactsChecked:
    """The figures and quotations of the report, or of the text that `check_facts = "strict"` refused."""

    kind: ClassVar = EventKind.FACTS
    facts: list[Fact]


@dataclass(frozen=True)
class AttemptFailed:
    kind: ClassVar = EventKind.FAILED
    cause: Cause
    message: str


@dataclass(frozen=True)
class Warned:
    kind: ClassVar = EventKind.WARNING
    # A `WarningCode` or a `Cause`, read as text so that a new code needs no new format.
    code: str
    message: str


# A conversation.


@dataclass(frozen=True)
class Prompted:
    kind: ClassVar = EventKind.PROMPT
    system: str
    prompt: str
    # What the prompt lacks of its input.
    gaps: list[Gap]


@dataclass(frozen=True)
class Compacted:
    """Results and arguments in the first `before` messages were shortened to `keep` characters."""

    kind: ClassVar = EventKind.COMPACTED
    before: int
    keep: int
    saved: int


@dataclass(frozen=True)
class RequestSent:
    kind: ClassVar = EventKind.REQUEST
    step: int
    # The output that it asked for.
    budget: int
    lowered_by: CostLimit | None
    context_window: int
    max_tokens: int
    input_estimate: int
    # How many such requests may be in flight together. More than one means short answers about items.
    sharers: int


@dataclass(frozen=True)
class RequestFailed:
    kind: ClassVar = EventKind.ERROR
    step: int
    cause: Cause
    message: str
    # The fields of the provider's `Refusal` that have a value.
    refusal: dict[str, Any]


@dataclass(frozen=True)
class JudgedCall:
    id: str
    tool: str
    # The name and the arguments as they stand in the history.
    wire_name: str
    arguments: str
    # The length of the arguments as they arrived.
    length: int
    refused: Cause | None = None
    repaired: bool = False
    excerpt: str | None = None
    echo: dict[str, Any] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(self.arguments)
        return values


@dataclass(frozen=True)
class JudgedText:
    # The model's turn as it stands in the history.
    text: str
    # The part of it that is added to the answer.
    kept: str = ""
    final: bool = False
    # Whether the answer so far is dropped.
    start_over: bool = False
    # What the model is told next, after any results.
    follow_up: str | None = None


@dataclass(frozen=True)
class Replied:
    kind: ClassVar = EventKind.REPLY
    step: int
    max_tokens: int
    # The model's id as the provider reported it.
    model: str | None
    echo: dict[str, Any]
    # The state, the cause and the reason of its `Ending`.
    ending: str
    cause: Cause | None
    finish: str
    usage: Usage
    cost: float | None
    said: JudgedText
    calls: list[JudgedCall]
    prompt_dropped: bool = False


@dataclass(frozen=True)
class ReplyDiscarded:
    """A reply, or the start of one, that is no part of the conversation."""

    kind: ClassVar = EventKind.DISCARDED
    step: int
    # This and `usage` are None if it did not end.
    cause: Cause | None
    reason: str
    text: str
    usage: Usage | None = None


@dataclass(frozen=True)
class CallAnswered:
    kind: ClassVar = EventKind.RESULT
    step: int
    call_id: str
    tool: str
    status: CallStatus
    text: str
    cause: Cause | None
    links: list[str]


@dataclass(frozen=True)
class SentBack:
    """The report failed its checks, and the model was told."""

    kind: ClassVar = EventKind.CHECK
    problems: list[str]
    told: str
    # The text, if only its facts were in doubt. It stands should the mend come to nothing.
    publishable: str | None = None


Payload = (
    AttemptBegan
    | Interrupted
    | SourcesRead
    | StoriesRanked
    | StoriesChosen
    | ArticlesRead
    | SessionBegan
    | ItemAnswered
    | GaveUp
    | ReportReady
    | FactsChecked
    | AttemptFailed
    | Warned
    | Prompted
    | Compacted
    | RequestSent
    | RequestFailed
    | Replied
    | ReplyDiscarded
    | CallAnswered
    | SentBack
)
P = TypeVar("P", bound=Payload)


@dataclass(frozen=True)
class Event:
    payload: Payload
    session: str | None
    at: datetime


def payloads(events: list[Event], kind: type[P]) -> list[P]:
    return [event.payload for event in events if isinstance(event.payload, kind)]


def latest(events: list[Event], kind: type[P]) -> P | None:
    return next((event.payload for event in reversed(events) if isinstance(event.payload, kind)), None)


def latest_attempt(events: list[Event]) -> list[Event]:
    """The events from the start of the last attempt on; none if no attempt has begun."""
    starts = [position for position, event in enumerate(events) if isinstance(event.payload, AttemptBegan)]
    return events[starts[-1] :] if starts else []


def since_the_last_read(events: list[Event]) -> list[Event]:
    """A retry reads the sources afresh, and what was made of the earlier items no longer counts."""
    reads = [position for position, event in enumerate(events) if isinstance(event.payload, SourcesRead)]
    return events[reads[-1] :] if reads else []

"""A run's events in words, and its requests in figures. Any text here may be a stranger's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from briefd.audit.events import (
    ArticlesRead,
    AttemptBegan,
    AttemptFailed,
    CallAnswered,
    Compacted,
    Event,
    FactsChecked,
    GaveUp,
    Interrupted,
    ItemAnswered,
    Payload,
    Prompted,
    Replied,
    ReplyDiscarded,
    ReportReady,
    RequestFailed,
    RequestSent,
    SentBack,
    SessionBegan,
    SourcesRead,
    StoriesChosen,
    StoriesRanked,
    Warned,
)
from briefd.audit.history import read_events
from briefd.audit.runs import Run
from briefd.core.facts import unsupported
from briefd.core.gap_words import describe_gaps, describe_unsupported
from briefd.core.outcomes import CallStatus, Status
from briefd.core.text import counted, safe_name
from briefd.core.usage import Usage
from briefd.review.event_words import budget_of, coverage_line
from briefd.review.subjects import NAMING_EVENTS, with_subjects
from briefd.store.database import Database

Tone = Literal["good", "warning", "bad", "plain"]

_CALL_TONES: dict[CallStatus, Tone] = {CallStatus.SUCCESS: "good", CallStatus.ERROR: "bad"}


@dataclass(frozen=True)
class TimelineRow:
    at: datetime
    session: str | None
    step: int | None
    # The event's kind, or "call" for each call in a reply.
    kind: str
    title: str
    # In full, however long.
    detail: str
    tone: Tone
    # The item or story that it belongs to.
    about: str | None


@dataclass(frozen=True)
class RequestBudget:
    session: str
    step: int
    # The provider's count, or the estimate where no reply came.
    input_tokens: int
    budget: int
    output_tokens: int | None
    context_window: int
    about: str | None


def timeline(db: Database, run: Run) -> list[TimelineRow]:
    return [row for event, about in with_subjects(read_events(db, run.id)) for row in _rows(event, about)]


def budgets(db: Database, run: Run) -> list[RequestBudget]:
    requests: list[RequestBudget] = []
    # Items are asked about side by side, so a reply belongs to the last request of its own session.
    position: dict[str, int] = {}
    for event, about in with_subjects(
        read_events(db, run.id, RequestSent, Replied, ReplyDiscarded, *NAMING_EVENTS)
    ):
        session = event.session or ""
        match event.payload:
            case RequestSent() as sent:
                position[session] = len(requests)
                requests.append(
                    RequestBudget(
                        session, sent.step, sent.input_estimate, sent.budget, None, sent.context_window, about
                    )
                )
            case Replied(usage=usage) | ReplyDiscarded(usage=Usage() as usage):
                asked = requests[position[session]]
                input_tokens = usage.input_tokens or asked.input_tokens
                requests[position[session]] = replace(
                    asked, input_tokens=input_tokens, output_tokens=usage.output_tokens
                )
    return requests


def _rows(event: Event, about: str | None) -> Iterator[TimelineRow]:
    payload = event.payload
    row = TimelineRow(
        event.at, event.session, getattr(payload, "step", None), payload.kind, *_describe(payload), about
    )
    yield row
    for call in payload.calls if isinstance(payload, Replied) else ():
        title = f"Call to {safe_name(call.tool)}, {counted(call.length, 'character')}"
        if call.refused:
            detail = call.excerpt or ""
            yield replace(row, kind="call", title=f"{title}, not usable", detail=detail, tone="warning")
        else:
            title += ", repaired" if call.repaired else ""
            yield replace(row, kind="call", title=title, detail=_arguments(call.arguments), tone="plain")


def _describe(event: Payload) -> tuple[str, str, Tone]:
    match event:
        case AttemptBegan():
            detail = f"briefd {event.version}, with {', '.join(event.models)}, for {event.output}"
            return f"Attempt {event.number} began", detail, "plain"
        case Interrupted():
            return "The process died" if event.crashed else "The process was stopped", "", "warning"
        case SourcesRead():
            title = f"{counted(len(event.items), 'item')} from {counted(len(event.coverage), 'source')}"
            return title, "\n".join(map(coverage_line, event.coverage)), "warning" if event.gaps else "plain"
        case StoriesRanked():
            repeats = sum(story.is_repeat for story in event.stories)
            return f"Stories: {len(event.stories):,}, of which {repeats:,} repeat what was told", "", "plain"
        case StoriesChosen():
            return f"{len(event.picks)} chosen by {event.model or 'rank'}", "", "plain"
        case ArticlesRead():
            title = f"{counted(len(event.items), 'item')} for the writer"
            return title, "\n".join(describe_gaps(event.gaps)), "warning" if event.gaps else "plain"
        case SessionBegan():
            return f"Session with {event.model}", "", "plain"
        case ItemAnswered():
            return f"Item {event.number} answered", event.text, "good"
        case Prompted():
            return "Prompt", f"{event.system}\n\n{event.prompt}", "warning" if event.gaps else "plain"
        case Compacted():
            return f"Older turns shortened by {counted(event.saved, 'character')}", "", "plain"
        case RequestSent():
            title = f"Request: about {event.input_estimate:,} tokens in, at most {event.budget:,} out"
            detail = f"Lowered to keep {event.lowered_by}." if event.lowered_by else ""
            return title, detail, "warning" if budget_of(event).in_danger else "plain"
        case RequestFailed():
            return f"The request failed: {event.cause}", event.message, "bad"
        case Replied():
            return _reply_title(event), event.said.text, "warning" if event.cause else "plain"
        case ReplyDiscarded():
            return f"Reply not used. {event.reason}", event.text, "warning"
        case CallAnswered():
            title = f"{safe_name(event.tool)}: {event.status}{_in_brackets(event.cause)}"
            return title, event.text, _CALL_TONES.get(event.status, "warning")
        case SentBack():
            return "The report failed its checks", event.told, "warning"
        case Warned():
            return f"Warning: {event.code}", event.message, "warning"
        case GaveUp():
            return f"{event.model} gave up: {event.cause}", event.message, "bad"
        case FactsChecked():
            missing = unsupported(event.facts)
            title = f"{counted(len(event.facts), 'fact')} checked, {len(missing):,} not found"
            return (title, describe_unsupported(missing), "warning") if missing else (title, "", "good")
        case ReportReady():
            detail = "\n".join(filter(None, [event.path, event.message]))
            title = "Nothing new" if event.status is Status.QUIET else f"Report ready: {event.status}"
            return title, detail, "warning" if event.status is Status.DEGRADED else "good"
        case AttemptFailed():
            return f"Failed: {event.cause}", event.message, "bad"


def _reply_title(reply: Replied) -> str:
    state = f"Incomplete reply ({reply.cause})" if reply.cause else "Reply"
    return f"{state}: {counted(reply.usage.output_tokens, 'token')}, finish reason {reply.finish}"


def _in_brackets(cause: str | None) -> str:
    return f" ({cause})" if cause else ""


def _arguments(text: str) -> str:
    """One argument a line, with text as it stands and not as JSON escapes it."""
    try:
        values = json.loads(text)
    except ValueError:
        return text  # sealing a secret may have broken an escape
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in values.items()
    )

"""A run's events in words, and its requests in figures. Any text here may be a stranger's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from briefd.audit.ledger import Event, Kind, read_events
from briefd.audit.runs import Run
from briefd.core.outcomes import CallStatus, Status
from briefd.core.text import counted, safe_name
from briefd.review.wording import budget_of, coverage_line
from briefd.store.database import Database

Tone = Literal["good", "warning", "bad", "plain"]

_CALL_TONES: dict[str, Tone] = {CallStatus.SUCCESS: "good", CallStatus.ERROR: "bad"}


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


@dataclass(frozen=True)
class RequestBudget:
    session: str
    step: int
    # The provider's count, or the estimate where no reply came.
    input_tokens: int
    budget: int
    output_tokens: int | None
    context_window: int


def timeline(db: Database, run: Run) -> list[TimelineRow]:
    return [row for event in read_events(db, run.id) for row in _rows(event)]


def budgets(db: Database, run: Run) -> list[RequestBudget]:
    requests: list[RequestBudget] = []
    # Items are asked about side by side, so a reply belongs to the last request of its own session.
    position: dict[str, int] = {}
    for event in read_events(db, run.id, Kind.REQUEST, Kind.REPLY):
        data, session = event.data, event.session or ""
        if event.kind is Kind.REQUEST:
            position[session] = len(requests)
            figures = data["step"], data["input_estimate"], data["budget"], None, data["context_window"]
            requests.append(RequestBudget(session, *figures))
        else:
            asked, usage = requests[position[session]], data["usage"]
            requests[position[session]] = replace(
                asked,
                input_tokens=usage["input_tokens"] or asked.input_tokens,
                output_tokens=usage["output_tokens"],
            )
    return requests


def _rows(event: Event) -> Iterator[TimelineRow]:
    row = TimelineRow(event.at, event.session, event.data.get("step"), event.kind.value, *_describe(event))
    yield row
    for call in event.data["calls"] if event.kind is Kind.REPLY else ():
        title = f"Call to {safe_name(call['tool'])}, {counted(call['length'], 'character')}"
        if call["refused"]:
            detail = call["excerpt"] or ""
            yield replace(row, kind="call", title=f"{title}, not usable", detail=detail, tone="warning")
        else:
            title += ", repaired" if call["repaired"] else ""
            yield replace(row, kind="call", title=title, detail=_arguments(call["arguments"]), tone="plain")


def _describe(event: Event) -> tuple[str, str, Tone]:
    data = event.data
    match event.kind:
        case Kind.ATTEMPT:
            detail = f"briefd {data['version']}, with {', '.join(data['models'])}, for {data['output']}"
            return f"Attempt {data['number']} began", detail, "plain"
        case Kind.RESUMED:
            return "The process died" if data["crashed"] else "The process was stopped", "", "warning"
        case Kind.GATHERED:
            title = f"{counted(len(data['items']), 'item')} from {counted(len(data['coverage']), 'source')}"
            has_gaps = any(source["error"] or source["gaps"] for source in data["coverage"])
            return title, "\n".join(map(coverage_line, data["coverage"])), "warning" if has_gaps else "plain"
        case Kind.SESSION:
            return f"Session with {data['model']}", "", "plain"
        case Kind.ITEM:
            return f"Item {data['index'] + 1} answered", data["text"], "good"
        case Kind.PROMPT:
            return "Prompt", f"{data['system']}\n\n{data['prompt']}", "warning" if data["gaps"] else "plain"
        case Kind.COMPACTED:
            return f"Older turns shortened by {counted(data['saved'], 'character')}", "", "plain"
        case Kind.REQUEST:
            title = f"Request: about {data['input_estimate']:,} tokens in, at most {data['budget']:,} out"
            detail = f"Lowered to keep {data['lowered_by']}." if data["lowered_by"] else ""
            return title, detail, "warning" if budget_of(data).in_danger else "plain"
        case Kind.ERROR:
            return f"The request failed: {data['cause']}", data["message"], "bad"
        case Kind.REPLY:
            return _reply_title(data), data["said"]["text"], "warning" if data["cause"] else "plain"
        case Kind.RESULT:
            title = f"{safe_name(data['tool'])}: {data['status']}{_in_brackets(data['cause'])}"
            return title, data["text"], _CALL_TONES.get(data["status"], "warning")
        case Kind.CHECK:
            return "The report failed its checks", data["told"], "warning"
        case Kind.WARNING:
            return f"Warning: {data['code']}", data["message"], "warning"
        case Kind.GAVE_UP:
            return f"{data['model']} gave up: {data['cause']}", data["message"], "bad"
        case Kind.REPORT:
            detail = "\n".join(filter(None, [data.get("path"), data["message"]]))
            title = "Nothing new" if data["status"] == Status.QUIET else f"Report ready: {data['status']}"
            return title, detail, "warning" if data["status"] == Status.DEGRADED else "good"
        case Kind.FAILED:
            return f"Failed: {data['cause']}", data["message"], "bad"


def _reply_title(reply: dict[str, Any]) -> str:
    state = f"Incomplete reply ({reply['cause']})" if reply["cause"] else "Reply"
    return f"{state}: {counted(reply['usage']['output_tokens'], 'token')}, finish reason {reply['finish']}"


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

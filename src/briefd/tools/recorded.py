"""A replay's stand-ins for the tools that reach outside the run. They answer from a recording."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from briefd.audit.ledger import Event, Kind, latest
from briefd.core.links import KnownLinks
from briefd.core.outcomes import Cause
from briefd.core.text import one_line
from briefd.tools.tool import Arguments, Output, Tool, ToolError

_GO_ON = "Go on without it, and say in the report what is missing."


@dataclass(frozen=True)
class RecordedCall:
    tool: str
    arguments: Arguments
    text: str
    links: list[str]
    worked: bool


@dataclass(frozen=True)
class Recording:
    """What the original run knew besides its sources. It is kept in the replay's `gathered` event."""

    slot: datetime
    # The slot of the good run before it.
    since: datetime | None
    notes: str | None
    calls: list[RecordedCall]

    def to_json(self) -> dict[str, Any]:
        times = {"slot": self.slot.isoformat(), "since": self.since and self.since.isoformat()}
        return {"recording": {**times, "notes": self.notes, "calls": list(map(vars, self.calls))}}

    @classmethod
    def found_in(cls, history: list[Event]) -> "Recording | None":
        gathered = latest(history, Kind.GATHERED)
        if not gathered or not (data := gathered.data.get("recording")):
            return None
        since = datetime.fromisoformat(data["since"]) if data["since"] else None
        calls = [RecordedCall(**call) for call in data["calls"]]
        return cls(datetime.fromisoformat(data["slot"]), since, data["notes"], calls)


def reaches_outside(name: str) -> bool:
    return name == "web_fetch" or "." in name


def recorded_tools(allowed: tuple[str, ...], recording: list[RecordedCall]) -> list[Tool]:
    """No MCP server is started, so `SERVER.*` stands for those of its tools that were called."""
    called = [call.tool for call in recording if f"{call.tool.partition('.')[0]}.*" in allowed]
    named = [name for name in allowed if reaches_outside(name) and not name.endswith(".*")]
    return [
        _stand_in(name, [call for call in recording if call.tool == name])
        for name in dict.fromkeys([*named, *called])
    ]


def _stand_in(name: str, recording: list[RecordedCall]) -> Tool:
    waiting = list(recording)

    async def run(arguments: Arguments, size: int) -> Output:
        same = [call for call in waiting if _essence(name, call.arguments) == _essence(name, arguments)]
        if not same:
            problem = f"This is a replay, and the original run made no such call to {name}."
            raise ToolError(problem, _GO_ON, Cause.SOURCES_FAILED)
        # A call that was repeated gets its answers in order, and then the last one again.
        if len(same) > 1:
            waiting.remove(same[0])
        if not same[0].worked:
            raise ToolError(same[0].text, _GO_ON, Cause.SOURCES_FAILED)
        return Output(same[0].text, same[0].links)

    if name == "web_fetch":
        from briefd.tools.web import web_fetch

        return replace(web_fetch(KnownLinks([]), ()), run=run)
    # The ledger does not hold a server's schemas, so the model is shown the calls that have an answer.
    examples = one_line(json.dumps([call.arguments for call in recording], ensure_ascii=False), 900)
    properties: dict[str, Any] = {key: {} for call in recording for key in call.arguments}
    return Tool(
        name, f"Answers these arguments: {examples}", {"type": "object", "properties": properties}, run
    )


def _essence(name: str, arguments: Arguments) -> object:
    if name == "web_fetch":
        return str(arguments.get("url")).strip(), arguments.get("offset") or 0
    return {key: value for key, value in arguments.items() if value is not None}

"""A replay's stand-ins for the tools that reach outside the run. They answer from a recording."""

import json
from dataclasses import replace
from typing import Any

from briefd.audit.events import RecordedCall
from briefd.core.links import KnownLinks
from briefd.core.outcomes import Cause
from briefd.core.text import one_line
from briefd.tools.tool import Arguments, Output, Tool, ToolError, reaches_outside, searched_words

_GO_ON = "Go on without it, and say in the report what is missing."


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
        from briefd.net.guard import Reach
        from briefd.tools.web import web_fetch

        return replace(web_fetch(KnownLinks(), Reach(), None), run=run)
    # A model would not hit on the same words twice, and the ledger does not hold a server's schemas.
    examples = one_line(json.dumps([call.arguments for call in recording], ensure_ascii=False), 900)
    if name == "web_search":
        from briefd.net.guard import Reach
        from briefd.tools.search import web_search

        tool = web_search(None, Reach(), None, None)
        return replace(tool, description=f"{tool.description} Answers these arguments: {examples}", run=run)
    properties: dict[str, Any] = {key: {} for call in recording for key in call.arguments}
    return Tool(
        name, f"Answers these arguments: {examples}", {"type": "object", "properties": properties}, run
    )


def _essence(name: str, arguments: Arguments) -> object:
    if name == "web_fetch":
        return str(arguments.get("url")).strip(), arguments.get("offset") or 0
    if name == "web_search":
        return searched_words(arguments), arguments.get("recency")
    return {key: value for key, value in arguments.items() if value is not None}

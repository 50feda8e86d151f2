"""The least that the `openai` package needs to do the work: no record, no checks, one client throughout."""

import json
from pathlib import Path
from typing import Any

from openai import AsyncOpenAI

from benchmarks.speed.work import INSTRUCTION, Loop, Work

_FIELDS = {"path": {"type": "string"}, "content": {"type": "string"}, "append": {"type": "boolean"}}
_FUNCTION = {
    "name": "file_write",
    "description": Work.file_write.__doc__,
    "parameters": {"type": "object", "properties": _FIELDS, "required": list(_FIELDS)},
}


def loop_for(work: Work) -> Loop:
    client = AsyncOpenAI(base_url=work.url, api_key="unused")
    ask = _ask_streamed if work.stream else _ask
    request = {"model": work.model, "tools": [{"type": "function", "function": _FUNCTION}]}

    async def converse() -> Path:
        report = work.blank_report()
        messages: list[dict[str, Any]] = [{"role": "user", "content": INSTRUCTION}]
        while calls := await ask(client, messages=messages, **request):
            messages.append({"role": "assistant", "content": None, "tool_calls": calls})
            for call in calls:
                result = work.file_write(**json.loads(call["function"]["arguments"]))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return report

    return converse


async def _ask(client: AsyncOpenAI, **request: Any) -> list[dict[str, Any]]:
    reply = await client.chat.completions.create(**request)
    calls = reply.choices[0].message.tool_calls or ()
    return [_call(call.id, call.function.name, call.function.arguments) for call in calls]


async def _ask_streamed(client: AsyncOpenAI, **request: Any) -> list[dict[str, Any]]:
    calls: list[dict[str, Any]] = []
    usage = {"include_usage": True}
    async for chunk in await client.chat.completions.create(stream=True, stream_options=usage, **request):
        for choice in chunk.choices:
            for piece in choice.delta.tool_calls or ():
                if piece.id:
                    calls.append(_call(piece.id, piece.function.name, ""))
                calls[piece.index]["function"]["arguments"] += piece.function.arguments
    return calls


def _call(call_id: str, name: str, arguments: str) -> dict[str, Any]:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}

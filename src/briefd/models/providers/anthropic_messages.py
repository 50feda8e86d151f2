"""Anthropic's Messages API."""

import json

import httpx2

from briefd.models.card import Card
from briefd.models.loose_json import Json
from briefd.models.messages import Message, Reply, Request
from briefd.models.providers.advice import naming_refused_tools
from briefd.models.providers.anthropic_reply import AnthropicReplyBuilder
from briefd.models.providers.endpoint import HEADERS, Endpoint
from briefd.models.providers.turn_order import Reasoning, Text, TurnPart, in_order

_VERSION = {"anthropic-version": "2023-06-01"}
_CACHED = {"cache_control": {"type": "ephemeral"}}


class AnthropicMessages(Endpoint):
    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.base = self.base.copy_with(path=self.base.path.rstrip("/").removesuffix("/v1") + "/v1")

    async def open(self, card: Card, url: str, content: bytes | None) -> httpx2.Response:
        headers = HEADERS | _VERSION
        if key := card.api_key():
            # Compatible servers read one or the other.
            headers |= {"Authorization": f"Bearer {key}", "X-Api-Key": key}
        method = "GET" if content is None else "POST"
        request = self.http.build_request(method, url, content=content, headers=card.with_headers(headers))
        return await self.http.send(request, stream=True)

    async def send(self, card: Card, request: Request) -> Reply:
        with naming_refused_tools(card, request.tools):
            return await self.exchange(
                card, "messages", _body(card, request), AnthropicReplyBuilder(), request
            )


def connect(card: Card) -> AnthropicMessages:
    return AnthropicMessages(card)


def _body(card: Card, request: Request) -> Json:
    turns = _turns(request.messages)
    body: Json = {"model": card.id, "max_tokens": request.max_tokens, "messages": turns}
    cache = request.cache and "cache_control" not in card.omit
    if request.system.strip():
        body["system"] = [{"type": "text", "text": request.system} | _CACHED] if cache else request.system
    if cache and turns:
        turns[-1]["content"][-1] |= _CACHED
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in request.tools
        ]
    if card.stream:
        body["stream"] = True
    return body


def _turns(messages: list[Message]) -> list[Json]:
    """Neighbours of one side share a turn, since all results must be in the turn after their calls."""
    turns: list[Json] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        blocks = _blocks(message)
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += blocks
        elif blocks:
            turns.append({"role": role, "content": blocks})
    return turns


def _blocks(message: Message) -> list[Json]:
    if message.role == "tool":
        result: Json = {"type": "tool_result", "tool_use_id": message.call_id, "content": message.text}
        return [result | {"is_error": True} if message.is_error else result]
    return [_block(part) for part in in_order(message, "thinking")]


def _block(part: TurnPart) -> Json:
    if isinstance(part, Reasoning):
        return part.block
    if isinstance(part, Text):
        return {"type": "text", "text": part.text}
    return {"type": "tool_use", "id": part.id, "name": part.name, "input": json.loads(part.arguments)}

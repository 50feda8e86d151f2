"""OpenAI's Responses API, used without state: the whole conversation goes with each request."""

from collections.abc import Iterator

from briefd.models.card import Card
from briefd.models.loose_json import Json
from briefd.models.messages import Message, Reply, Request
from briefd.models.providers.advice import naming_refused_tools
from briefd.models.providers.openai_endpoint import OpenAIEndpoint
from briefd.models.providers.responses_reply import ResponsesReplyBuilder
from briefd.models.providers.turn_order import Reasoning, Text, TurnPart, in_order


class Responses(OpenAIEndpoint):
    async def send(self, card: Card, request: Request) -> Reply:
        with naming_refused_tools(card, request.tools):
            return await self.exchange(
                card, "responses", _body(card, request), ResponsesReplyBuilder(), request
            )


def connect(card: Card) -> Responses:
    return Responses(card)


def _body(card: Card, request: Request) -> Json:
    body: Json = {
        "model": card.id,
        "input": [item for message in request.messages for item in _items(card, message)],
        "max_output_tokens": request.max_tokens,
        "store": False,
    }
    if request.system:
        body["instructions"] = request.system
    if request.tools:
        body["include"] = ["reasoning.encrypted_content"]
        # Strict mode, the default here, would make every optional parameter required.
        body["tools"] = [
            {
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.parameters,
                "strict": False,
            }
            for tool in request.tools
        ]
    if card.stream:
        body["stream"] = True
    return body


def _items(card: Card, message: Message) -> Iterator[Json]:
    if message.role == "user":
        yield {"role": "user", "content": message.text}
    elif message.role == "tool":
        yield {"type": "function_call_output", "call_id": message.call_id, "output": message.text}
    else:
        yield from (_item(card, part) for part in in_order(message, "reasoning_items"))


def _item(card: Card, part: TurnPart) -> Json:
    if isinstance(part, Reasoning):
        return part.block
    if isinstance(part, Text):
        content = [{"type": "output_text", "text": part.text}]
        phase = {"phase": part.phase} if part.phase and "phase" not in card.omit else {}
        return {"type": "message", "role": "assistant", "content": content} | phase
    return {"type": "function_call", "call_id": part.id, "name": part.name, "arguments": part.arguments}

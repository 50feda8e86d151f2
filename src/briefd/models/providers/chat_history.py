"""A conversation in the Chat Completions dialect."""

import hashlib
import re

from briefd.models.card import Card
from briefd.models.messages import Call, Message, Request
from briefd.models.providers.loose_json import Json

_REASONING = ("reasoning_content", "reasoning_details")


def chat_tools(request: Request) -> list[Json]:
    return [
        {
            "type": "function",
            "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters},
        }
        for tool in request.tools
    ]


def chat_messages(card: Card, request: Request) -> list[Json]:
    mistral, groq = _is_at(card, "mistral", "mistral.ai"), _is_at(card, "groq", "groq.com")
    # Reasoning is needed back only where there are tools, and these two refuse it.
    echoed = [name for name in _REASONING if request.tools and not (mistral or groq or name in card.omit)]
    sent: list[Json] = [{"role": "system", "content": request.system}] if request.system else []
    for message in request.messages:
        if message.role == "tool":
            sent.append({"role": "tool", "tool_call_id": message.call_id, "content": message.text})
        elif message.role == "assistant":
            if message.calls or message.text.strip():
                sent.append(_assistant(message, echoed))
        elif sent and sent[-1]["role"] == "user":
            # Many chat templates insist that the roles alternate.
            sent[-1]["content"] += f"\n\n{message.text}"
        else:
            sent.append({"role": "user", "content": message.text})
    return _for_mistral(sent) if mistral else sent


def _is_at(card: Card, provider: str, domain: str) -> bool:
    return (card.provider or "").lower() == provider or domain in (card.base_url or "")


def _assistant(message: Message, echoed: list[str]) -> Json:
    sent: Json = {"role": "assistant", "content": message.text or None}
    if message.calls:
        sent["tool_calls"] = [_call(call) for call in message.calls]
    return sent | {name: message.echo[name] for name in echoed if name in message.echo}


def _call(call: Call) -> Json:
    function = {"name": call.name, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function} | call.echo


def _for_mistral(messages: list[Json]) -> list[Json]:
    """Mistral takes only ids of nine letters and digits, and no user's turn straight after a result."""
    sent: list[Json] = []
    for message in messages:
        for call in message.get("tool_calls", ()):
            call["id"] = _nine_characters(call["id"])
        if message["role"] == "tool":
            message["tool_call_id"] = _nine_characters(message["tool_call_id"])
        elif message["role"] == "user" and sent and sent[-1]["role"] == "tool":
            sent.append({"role": "assistant", "content": "Noted."})
        sent.append(message)
    return sent


def _nine_characters(call_id: str) -> str:
    if re.fullmatch("[A-Za-z0-9]{9}", call_id):
        return call_id
    return hashlib.sha256(call_id.encode()).hexdigest()[:9]

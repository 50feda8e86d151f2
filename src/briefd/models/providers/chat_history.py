"""A conversation in the Chat Completions dialect."""

import hashlib
import re
from collections.abc import Collection

from briefd.models.card import Card
from briefd.models.loose_json import Json
from briefd.models.messages import Call, Message, Request
from briefd.models.providers.gemini_schema import for_gemini
from briefd.models.providers.services import Service, service_of

_REASONING = ("reasoning_content", "reasoning_details")
# DeepSeek and Kimi take an empty string for a missing one. Words would be copied by the model.
_NO_REASONING = " "
# Google's own word for a call that has no signature.
_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def chat_tools(card: Card, request: Request) -> list[Json]:
    # Gateways pass schemas on as they are, so the model's id counts too.
    is_gemini = service_of(card) is Service.GEMINI or "gemini" in card.id.lower()
    return [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description,
                "parameters": for_gemini(tool.parameters) if is_gemini else tool.parameters,
            },
        }
        for tool in request.tools
    ]


def chat_messages(card: Card, request: Request, demanded: Collection[str] = ()) -> list[Json]:
    """`demanded` names the fields that the server is known to want on the model's turns."""
    service = service_of(card)
    # Reasoning is needed back only where there are tools, and these two refuse it.
    echoed = {*_REASONING} if request.tools and service not in (Service.MISTRAL, Service.GROQ) else set()
    needed = {*demanded}
    if request.tools and service in (Service.DEEPSEEK, Service.KIMI):
        needed.add("reasoning_content")
    sent: list[Json] = [{"role": "system", "content": request.system}] if request.system else []
    for message in request.messages:
        if message.role == "tool":
            sent.append({"role": "tool", "tool_call_id": message.call_id, "content": message.text})
        elif message.role == "assistant":
            if message.calls or message.text.strip():
                sent.append(_assistant(message, echoed - {*card.omit}, needed - {*card.omit}))
        elif sent and sent[-1]["role"] == "user":
            # Many chat templates insist that the roles alternate.
            sent[-1]["content"] += f"\n\n{message.text}"
        else:
            sent.append({"role": "user", "content": message.text})
    return _for_mistral(sent) if service is Service.MISTRAL else sent


def _assistant(message: Message, echoed: set[str], needed: set[str]) -> Json:
    sent: Json = {"role": "assistant", "content": message.text or None}
    if message.calls:
        sent["tool_calls"] = [_call(call) for call in message.calls]
        if "thought_signature" in needed:
            # Gemini signs only the first call of a turn.
            sent["tool_calls"][0].setdefault("extra_content", _NO_SIGNATURE)
    sent |= {name: value for name, value in message.echo.items() if name in echoed}
    if "reasoning_content" in needed:
        sent["reasoning_content"] = message.echo.get("reasoning_content") or _NO_REASONING
    return sent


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

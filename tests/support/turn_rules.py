"""What providers demand of the assistant's turns in a history, with the words in which they refuse."""

from itertools import groupby
from typing import Any

Json = dict[str, Any]

_THINKING = ("thinking", "redacted_thinking")
_NO_REASONING = {
    "deepseek": "The `reasoning_content` in the thinking mode must be passed back to the API.",
    "kimi": "thinking is enabled but reasoning_content is missing in assistant tool call message at index {at}",
}
_UNWANTED_REASONING = {
    "groq": "'messages.{at}' : for 'role:assistant' the following must be satisfied"
    "[('messages.{at}' : property 'reasoning_content' is unsupported)]",
    "cerebras": "messages.{at}.assistant.reasoning_content: "
    "property 'messages.{at}.assistant.reasoning_content' is unsupported",
    "mistral": "body.messages.{at}.assistant.reasoning_content: Extra inputs are not permitted",
}
_NO_SIGNATURE = (
    "Function call is missing a thought_signature in functionCall parts. This is required for tools to work "
    "correctly, and missing thought_signature may lead to degraded model performance."
)


def chat_complaint(body: Json, service: str | None) -> str | None:
    for at, turn in enumerate(body["messages"]):
        if turn["role"] != "assistant":
            continue
        made = turn.get("tool_calls")
        needs_reasoning = {"deepseek": body.get("tools"), "kimi": made}.get(service)
        if needs_reasoning and not turn.get("reasoning_content"):
            return _NO_REASONING[service].format(at=at)
        if service in _UNWANTED_REASONING and "reasoning_content" in turn:
            return _UNWANTED_REASONING[service].format(at=at)
        if service == "gemini" and made and "thought_signature" not in str(made[0].get("extra_content")):
            return _NO_SIGNATURE
    return None


def anthropic_complaint(body: Json, replies: list[Json]) -> str | None:
    for at, turn in enumerate(body["messages"]):
        blocks = turn["content"] if turn["role"] == "assistant" else []
        if not any(block["type"] in _THINKING for block in blocks):
            continue
        if blocks[-1]["type"] in _THINKING:
            return f"messages.{at}: The final block in an assistant message cannot be `thinking`."
        if _is_rearranged(blocks, [reply.get("content", []) for reply in replies]):
            return (
                f"messages.{at}: `thinking` or `redacted_thinking` blocks in the latest assistant message "
                "cannot be modified. These blocks must remain as they were in the original response."
            )
    return None


def responses_complaint(body: Json, replies: list[Json]) -> str | None:
    """The real server takes a message that has lost its phase, and only answers worse."""
    for is_assistants, group in groupby(body["input"], _is_assistants):
        items = list(group)
        if not is_assistants:
            continue
        if items[-1]["type"] == "reasoning":
            return "Item of type 'reasoning' was provided without its required following item."
        if _is_rearranged(items, [reply.get("output", []) for reply in replies]):
            return "The items of a turn have lost their order or their phase."
    return None


def _is_assistants(item: Json) -> bool:
    return item.get("role") == "assistant" or item.get("type") in ("reasoning", "function_call")


def _is_rearranged(turn: list[Json], replies: list[list[Json]]) -> bool:
    """A turn may stop short of the reply that it came from. One that came from elsewhere is not judged."""
    origins = [reply for reply in replies if _marks(reply) & _marks(turn)]
    return bool(origins) and all(_shape(reply)[: len(turn)] != _shape(turn) for reply in origins)


def _marks(parts: list[Json]) -> set[str]:
    """What tells the reply that these came from."""
    return {mark for part in parts if (mark := _reasoning(part) or part.get("call_id"))}


def _shape(parts: list[Json]) -> list[tuple]:
    filled = [part for part in parts if part.get("text", "no text block").strip()]
    return [(part["type"], part.get("phase"), _reasoning(part)) for part in filled]


def _reasoning(part: Json) -> str | None:
    return part.get("thinking") or part.get("data") or part.get("encrypted_content")

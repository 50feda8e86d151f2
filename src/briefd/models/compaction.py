"""Shortening a conversation's older turns. Every call stays, paired with its result."""

import json
import re
from dataclasses import replace

from briefd.models.messages import Call, Message

KEPT_CHARACTERS = 120
# What stands in for left-out text. A model that copies it into a file is stopped.
OMISSION = re.compile(r"\[… (\d[\d,]{0,15}) characters left out to save room\]")


def compacted(messages: list[Message], before: int, keep: int = KEPT_CHARACTERS) -> list[Message]:
    """Shorten the tool results and call arguments among the first `before` messages."""
    shortened = [_shorten(message, keep) for message in messages[:before]] + messages[before:]
    # Anthropic signs its thinking together with everything before it, and rejects it after a change.
    return [
        replace(message, echo={name: value for name, value in message.echo.items() if name != "thinking"})
        for message in shortened
    ]


def last_turn(messages: list[Message]) -> int:
    """Where the model's latest reply stands. It has not seen the results that follow."""
    return max((place for place, message in enumerate(messages) if message.role == "assistant"), default=0)


def _shorten(message: Message, keep: int) -> Message:
    if message.role == "tool":
        return replace(message, text=_head(message.text, keep))
    echo = dict(message.echo)
    if reasoning := echo.get("reasoning_content"):
        echo["reasoning_content"] = _head(reasoning, keep)
    return replace(message, calls=tuple(_shorten_call(call, keep) for call in message.calls), echo=echo)


def _shorten_call(call: Call, keep: int) -> Call:
    if len(call.arguments) <= keep:
        return call
    arguments = {
        name: _head(value, keep) if isinstance(value, str) else value
        for name, value in json.loads(call.arguments).items()
    }
    return replace(call, arguments=json.dumps(arguments, ensure_ascii=False))


def _head(text: str, keep: int) -> str:
    if len(text) <= keep + 60:
        return text
    length = len(text)
    if earlier := OMISSION.search(text):
        length += int(earlier[1].replace(",", "")) - len(earlier[0])
        keep = min(keep, earlier.start())
    return f"{text[:keep]}[… {length - keep:,} characters left out to save room]"

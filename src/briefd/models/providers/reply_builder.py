"""A reply while it arrives, and the tidying that every dialect's reply gets."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from briefd.core.text import whole_characters
from briefd.core.usage import Usage
from briefd.models.loose_json import Json
from briefd.models.messages import RawCall, Reply

# Code comes first so that it is passed over: a brief about models may well quote these tags.
_CODE = r"(?P<code>```.*?```|`[^`\n]*`)"
_CLOSED = re.compile(rf"{_CODE}|<think>.*?</think>\s*|(?P<closing></think>\s*)", re.DOTALL)
_CUT_SHORT = re.compile(rf"{_CODE}|(?:^[ \t]*<think>|<think>(?![ ,.])).*", re.DOTALL | re.MULTILINE)


def without_thinking(text: str) -> str:
    """Remove `<think>` blocks: closed, cut short, or opened by the chat template before the reply began."""
    if "think>" not in text:
        return text
    last_closing = text.rfind("</think>")
    kept: list[str] = []
    position = 0
    # Past the last closing tag, each opening one would be followed to the end of the text in vain.
    while found := (_CLOSED if position <= last_closing else _CUT_SHORT).search(text, position):
        piece = text[position : found.start()] + (found["code"] or "")
        if found.lastgroup == "closing":
            kept.clear()
        elif kept or piece.strip():
            kept.append(piece)
        position = found.end()
    return "".join(kept) + text[position:]


def joined(pieces: list[str]) -> str:
    return whole_characters("".join(pieces))


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    # The arguments, where the server decoded them itself.
    value: object = None
    echo: Json = field(default_factory=dict)

    def add(self, arguments: object) -> None:
        if not isinstance(arguments, str):
            self.value = self.value if arguments is None else arguments
        elif arguments:
            self.pieces.append(arguments)

    def finished(self) -> RawCall:
        arguments = joined(self.pieces) if self.pieces or self.value is None else self.value
        return RawCall(whole_characters(self.id), whole_characters(self.name), arguments, self.echo)


class ReplyBuilder(ABC):
    """Gathers one reply, from the events of a stream or from a whole body."""

    def __init__(self) -> None:
        self.text: list[str] = []
        self.calls: list[PartialCall] = []
        self.finish: str | None = None
        self.usage: Usage | None = None
        self.model = ""
        # Whether the stream's last event has come.
        self.ended = False

    @abstractmethod
    def add_event(self, event: Json) -> None: ...

    @abstractmethod
    def add_whole(self, body: Json) -> bool:
        """False if the body is no reply in this dialect."""

    @abstractmethod
    def echo(self) -> Json: ...

    def error_in(self, event: Json) -> Json | None:
        failed = event.get("error") or "error" in (event.get("type"), event.get("object"))
        return event if failed else None

    def reply(self) -> Reply:
        # Some gateways fill in zeros where they have no figures.
        usage = self.usage if self.usage and (self.usage.input_tokens or self.usage.output_tokens) else None
        model = whole_characters(self.model) or None
        if self.finish == "schema_enforcement_failed":
            return Reply("", [], self.finish, usage, model)
        calls = [call.finished() for call in self.calls]
        return Reply(without_thinking(joined(self.text)), calls, self.finish, usage, model, self.echo())

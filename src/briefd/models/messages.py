"""A conversation in no provider's dialect. Adapters translate to and from these."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from briefd.core.usage import Usage


@dataclass(frozen=True)
class Call:
    """A tool call in the history."""

    id: str
    name: str
    # JSON text of an object. It always parses, whatever the model sent.
    arguments: str
    # What the provider needs back with this call, such as a signature.
    echo: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str
    calls: tuple[Call, ...] = ()
    # For a tool's result: the call that it answers, and whether that went wrong.
    call_id: str = ""
    is_error: bool = False
    # What the provider needs back with this turn: its reasoning, which never reaches a report, and its order.
    echo: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolSchema:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class McpToolSchema(ToolSchema):
    """It knows where it comes from, for when a provider refuses it."""

    server: str
    name_at_server: str


@dataclass(frozen=True)
class Request:
    system: str
    messages: list[Message]
    tools: list[ToolSchema]
    max_tokens: int
    # Whether more turns will follow, so that caching the prompt pays.
    cache: bool = False
    # Called whenever a stream brings a part of the reply or of the model's reasoning, with a way to read the
    # reply so far.
    on_output: "OnOutput" = field(default=lambda _: None, compare=False)


@dataclass(frozen=True)
class RawCall:
    """A tool call as it arrived. Its id may be empty or repeated."""

    id: str
    name: str
    # The text exactly as sent, or the value where the server decoded it first.
    arguments: object
    echo: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    # Without any reasoning or commentary.
    text: str
    calls: list[RawCall]
    # The provider's own word for why it stopped. None if it sent none.
    finish: str | None
    usage: Usage | None
    # The model's id as the provider reported it.
    model: str | None = None
    echo: dict[str, Any] = field(default_factory=dict)
    # What the model said about its work, where the provider sets that apart from the answer.
    commentary: str = ""


OnOutput = Callable[[Callable[[], Reply]], None]

"""How much output a request may ask for."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from briefd.models.card import Card
from briefd.models.messages import Message, ToolSchema

DANGER_ZONE = 4096
LARGEST_CHUNK = 3000
UNMEASURED_RATE = 0.5
# A summary or a choice asks for this much first, as some providers count what is asked for against the minute.
SHORT_ANSWER = 1024
MORE_AFTER_A_CUT = 4
# For a card that leaves a limit out. The run warns that it assumes them.
ASSUMED = {"context_window": 128_000, "max_tokens": 8192}


@dataclass(frozen=True)
class Budget:
    context_window: int
    max_tokens: int
    input_estimate: int

    @classmethod
    def of(cls, card: Card, input_estimate: int = 0) -> "Budget":
        window = card.context_window or ASSUMED["context_window"]
        return cls(window, card.max_tokens or ASSUMED["max_tokens"], input_estimate)

    @property
    def room(self) -> int:
        return self.context_window - self.input_estimate - self.context_window // 20

    @property
    def effective(self) -> int:
        return max(min(self.max_tokens, self.room), min(DANGER_ZONE, self.max_tokens))

    @property
    def in_danger(self) -> bool:
        return self.effective <= DANGER_ZONE

    @property
    def squeezed(self) -> bool:
        """Whether it is the input, and not the card, that keeps the budget in the danger zone."""
        return self.in_danger and self.room < self.max_tokens

    @property
    def most_input(self) -> int:
        """The input that still leaves the reply its floor, or a quarter of a small window."""
        return self.context_window - min(DANGER_ZONE, self.max_tokens, self.context_window // 4)

    @property
    def doubt(self) -> int:
        """How far an estimate may pass `most_input` and the prompt still be sent whole. It never passes the window."""
        return min(self.context_window * 3 // 100, self.context_window - self.most_input)


def chunk_size(max_tokens: int) -> int:
    """Characters that fit one call even at a token each, with room for the call around them."""
    return min(LARGEST_CHUNK, max(20, max_tokens * 3 // 4 - 40))


def size_of_messages(messages: Iterable[Message]) -> int:
    return sum(len(message.text) + sum(len(call.arguments) for call in message.calls) for message in messages)


def size_of_tools(tools: Iterable[ToolSchema]) -> int:
    return sum(len(json.dumps(vars(tool), ensure_ascii=False)) for tool in tools)

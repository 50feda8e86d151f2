"""The order of a turn's reasoning, texts and calls: noted from a reply, and restored in the history.

The note holds places and not contents, since the history may have other text and arguments than the reply had.
"""

from dataclasses import dataclass, field

from briefd.models.loose_json import Json
from briefd.models.messages import Call, Message
from briefd.models.providers.reply_builder import PartialCall, joined

COMMENTARY = "commentary"


@dataclass
class Reasoning:
    # In the provider's own form.
    block: Json


@dataclass
class PartialText:
    pieces: list[str] = field(default_factory=list)
    phase: str = ""


@dataclass(frozen=True)
class Text:
    text: str
    phase: str


ReplyPart = Reasoning | PartialText | PartialCall
TurnPart = Reasoning | Text | Call


def echo_of(parts: list[ReplyPart], reasoning_key: str) -> Json:
    reasoning = [part.block for part in parts if isinstance(part, Reasoning)]
    echo = {reasoning_key: reasoning, "order": [_place(part) for part in parts]}
    return {key: value for key, value in echo.items() if value}


def in_order(message: Message, reasoning_key: str) -> list[TurnPart]:
    blocks = message.echo.get(reasoning_key, [])
    # Turns that were recorded without an order had this one.
    order = message.echo.get("order") or [*[{"kind": "reasoning"}] * len(blocks), {"kind": "text"}]
    reasoning, calls = map(Reasoning, blocks), iter(message.calls)
    texts = iter(_texts(message.text, [place for place in order if place["kind"] == "text"]))
    parts: list[TurnPart | None] = []
    for place in order:
        match place["kind"]:
            case "reasoning":
                parts.append(next(reasoning, None))
            case "call":
                parts.append(next(calls, None))
            case "text":
                parts.append(next(texts))
            case "commentary":
                parts.append(Text(place["text"], COMMENTARY))
    # Providers refuse a blank text, even one that they sent, and reasoning that nothing follows.
    kept = [part for part in (*parts, *calls) if part and not _is_blank(part)]
    while kept and isinstance(kept[-1], Reasoning):
        kept.pop()
    return kept


def _place(part: ReplyPart) -> Json:
    if isinstance(part, Reasoning):
        return {"kind": "reasoning"}
    if isinstance(part, PartialCall):
        return {"kind": "call"}
    if part.phase == COMMENTARY:
        # It is no part of the reply's text, so it is kept here.
        return {"kind": "commentary", "text": joined(part.pieces)}
    return {"kind": "text", "length": len(joined(part.pieces)), "phase": part.phase}


def _texts(text: str, places: list[Json]) -> list[Text]:
    """Each place takes as much as it had, and the last takes the rest: the text may be shorter or longer now."""
    texts = []
    for place in places:
        length = len(text) if place is places[-1] else place["length"]
        texts.append(Text(text[:length], place.get("phase", "")))
        text = text[length:]
    return texts


def _is_blank(part: TurnPart) -> bool:
    return isinstance(part, Text) and not part.text.strip()

"""The titled parts in which a message goes to a chat."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from briefd.core.language_words import wording
from briefd.core.text import one_line
from briefd.delivery.chat.outline import Line, Span, lines_of, outline
from briefd.delivery.chat.parts import divide
from briefd.delivery.chat.rules import Rules
from briefd.delivery.message import Outgoing

_LONGEST_TITLE = 120


@dataclass(frozen=True)
class Part:
    title: str
    text: str


def compose(message: Outgoing, rules: Rules, most: int) -> list[Part]:
    """Every attempt at a message gives the same parts, so that it can go on where the last one stopped."""
    title, lines = outline(message)
    if message.report and len(title) > _LONGEST_TITLE:  # It holds a note, which must not be cut.
        title, lines = message.title, [*lines_of(message.body), *lines]
    title = one_line(title, min(_LONGEST_TITLE, rules.limit // 8))
    words = wording(message.language)
    longest_title = _heading(f"{words.say('possible_repeat', title=title)} ({most}/{most})")

    def fits(some: Sequence[Line]) -> bool:
        return rules.size(rules.markup.write([longest_title, *some])) + len("\n\n") <= rules.limit

    note = words.say("shortened_from", path=message.report.path) if message.report else words.say("shortened")
    # No more than this can be sent, and dividing the rest would only take time.
    divided = divide(
        _start_of(lines, (most + 1) * rules.limit), fits, most, Line((Span(note),), opens_a_paragraph=True)
    )
    parts = []
    for number, some in enumerate(divided, 1):
        # Of a repeat, only the part that was under way may have arrived.
        is_repeat = message.is_repeat and number == message.first_part(len(divided)) + 1
        shown = words.say("possible_repeat", title=title) if is_repeat else title
        shown += f" ({number}/{len(divided)})" if len(divided) > 1 else ""
        parts.append(_part(shown, some, rules))
    return parts


def _start_of(lines: list[Line], characters: int) -> list[Line]:
    ends = accumulate(len(line.text) for line in lines)
    return lines[: bisect_left(list(ends), characters) + 1]


def _part(title: str, lines: list[Line], rules: Rules) -> Part:
    text = rules.markup.write(lines)
    if rules.has_a_title_field:
        return Part(rules.markup.escape(title) if rules.markup.is_plain else title, text)
    return Part("", f"{rules.markup.write([_heading(title)])}\n\n{text}")


def _heading(title: str) -> Line:
    return Line((Span(title),), is_heading=True)

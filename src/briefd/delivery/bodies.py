"""A message in the shape that a channel takes: a page, the whole text, or text that fits."""

import re
from bisect import bisect_right
from collections.abc import Callable

from briefd.core.html_text import plain_text
from briefd.core.language_words import wording
from briefd.delivery.message import Outgoing
from briefd.reports.charts.figure import with_charts_as_tables
from briefd.reports.formats import Format
from briefd.reports.layout import without_index_link
from briefd.reports.showing import with_note, with_viewport

_LINK = re.compile(r"\(?https?://\S*")


def as_html(message: Outgoing) -> str | None:
    """The report with the note on top, if the report is a page."""
    if not message.report or Format.of(message.report.name) is not Format.HTML:
        return None
    return with_note(with_viewport(without_index_link(message.report.content)), message.body)


def as_text(message: Outgoing) -> tuple[str, str]:
    """The title and the whole text."""
    if not (report := message.report):
        return message.title, message.body or message.title
    form = Format.of(report.name)
    if form is Format.JSON:
        # A program will parse the body, so the note goes in the title.
        return ". ".join(filter(None, [message.title, message.body])), report.content
    text = report.content
    if form is Format.HTML:
        text = plain_text(with_charts_as_tables(without_index_link(text)))
    return message.title, "\n\n".join(filter(None, [message.body, text])) or message.title


def fitted(
    text: str, limit: int, size: Callable[[str], int], whole_at: str | None, language: str | None = None
) -> str:
    """`text`, or as much of it as fits in `limit` beside a note that it was shortened."""
    if size(text) <= limit:
        return text
    words = wording(language)
    note = "\n\n" + words.say("shortened_from", path=whole_at)
    if not whole_at or size(note) > limit / 3:
        note = " " + words.say("shortened")
    room = max(limit - size(note), 0)
    kept = text[: bisect_right(range(room + 1), room, key=lambda end: size(text[:end])) - 1]
    whole_lines = kept.rpartition("\n")[0]
    return (whole_lines if len(whole_lines) > len(kept) * 0.7 else _without_cut_link(kept)).rstrip() + note


def _without_cut_link(text: str) -> str:
    return _LINK.sub(lambda link: "" if link.end() == len(text) else link[0], text)

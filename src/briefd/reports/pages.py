"""The reports that briefd lays out itself: an answer, a digest of items, and a task's index."""

import html
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from briefd.core.facts import Fact
from briefd.core.links import is_web_link
from briefd.core.text import one_line
from briefd.reports import layout
from briefd.reports.formats import Format
from briefd.reports.heading import Heading
from briefd.reports.markdown import split_title, to_html
from briefd.reports.marks import marked

__all__ = ["DigestItem", "Heading", "render_answer", "render_digest"]

_TAG = re.compile(r"<[^>]*>")


@dataclass(frozen=True)
class DigestItem:
    """`summary` is a model's Markdown. `missing` stands in for one that was asked for in vain."""

    title: str
    url: str | None
    source: str
    published: str | None
    summary: str | None
    missing: str | None = None
    # What its summary says that the item does not.
    unsupported: list[Fact] = field(default_factory=list)

    @property
    def link(self) -> str | None:
        return self.url if self.url and is_web_link(self.url) else None

    def byline(self, heading: Heading) -> str:
        return layout.dotted(self.source, self.published and heading.short_date(self.published))


def render_answer(answer: str, name: str, heading: Heading, unsupported: Sequence[Fact] = ()) -> str:
    """In JSON or CSV, a remark would break whatever reads the file."""
    if Format.of(name) is Format.HTML:
        return _as_page(answer, heading, unsupported)
    if Format.of(name) is Format.MARKDOWN:
        return _framed(layout.notices(heading), answer, layout.remark(heading.footnote))
    if name.lower().endswith(".txt"):
        missing = [f"{heading.words.say('missing')} {gap}" for gap in heading.shown_gaps]
        notices = [one_line(notice) for notice in (*missing, heading.unsupported) if notice]
        return _framed(notices, answer, one_line(heading.footnote or ""))
    return answer


def render_digest(items: list[DigestItem], name: str, heading: Heading) -> str:
    form = Format.of(name)
    if form is Format.JSON:
        return layout.json_page(heading, items=[_as_json(item) for item in items])
    if form is not Format.HTML:
        return layout.markdown_page(heading, [block for item in items for block in _blocks(item, heading)])
    prose = " ".join(f"{item.title} {item.summary or ''}" for item in items)
    count = heading.words.counted(len(items), "item")
    return layout.html_page(
        "digest.html", heading.title, heading.language, prose, heading=heading, items=items, count=count
    )


def _as_page(markdown: str, heading: Heading, unsupported: Sequence[Fact]) -> str:
    content = marked(to_html(markdown), unsupported, heading.words.say("unsupported_mark"))
    own_title, body = split_title(content, heading.title)
    title = html.unescape(_TAG.sub("", own_title or "")).strip() or heading.title
    prose = _TAG.sub("", body)
    return layout.html_page(
        "answer.html", title, heading.language, prose, heading=heading, own_title=own_title, body=body
    )


def _as_json(item: DigestItem) -> dict[str, object]:
    return asdict(item) | {"unsupported": [fact.text for fact in item.unsupported]}


def _framed(notices: list[str], answer: str, footnote: str) -> str:
    return "\n\n".join([*notices, f"{answer.rstrip()}\n\n{footnote}\n" if footnote else answer])


def _blocks(item: DigestItem, heading: Heading) -> list[str]:
    return [
        f"## {layout.markdown_link(item.title, item.link)}",
        layout.inline(item.byline(heading)),
        layout.without_tags(item.summary),
        layout.remark(item.missing),
    ]

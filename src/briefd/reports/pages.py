"""The reports that briefd lays out itself: an answer, a digest of items, and a task's index."""

import html
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from itertools import groupby

from briefd.core.gap_words import describe_gaps
from briefd.core.gaps import Gap
from briefd.core.language_words import wording
from briefd.core.links import is_web_link
from briefd.core.text import one_line
from briefd.reports import layout
from briefd.reports.formats import Format
from briefd.reports.heading import Heading
from briefd.reports.markdown import split_title, to_html

__all__ = ["DigestItem", "Heading", "render_answer", "render_digest", "render_index", "with_gaps_on_top"]

_TAG = re.compile(r"<[^>]*>")


@dataclass(frozen=True)
class DigestItem:
    """`summary` is a model's Markdown. `missing` says why there is none."""

    title: str
    url: str | None
    source: str
    published: str | None
    summary: str | None
    missing: str | None = None

    @property
    def link(self) -> str | None:
        return self.url if self.url and is_web_link(self.url) else None

    def byline(self, heading: Heading) -> str:
        return layout.dotted(self.source, self.published and heading.short_date(self.published))


def with_gaps_on_top(answer: str, name: str, gaps: list[Gap], language: str | None = None) -> str:
    """A page shows its gaps by itself. In JSON or CSV, a remark would break whatever reads the file."""
    sentences = describe_gaps(gaps, language)
    if Format.of(name) is Format.MARKDOWN:
        return "\n\n".join([*(layout.markdown_gap(gap, language) for gap in sentences), answer])
    if _is_plain_text(name):
        missing = wording(language).say("missing")
        return "\n\n".join([*(f"{missing} {one_line(gap)}" for gap in sentences), answer])
    return answer


def render_answer(markdown: str, name: str, heading: Heading) -> str:
    if Format.of(name) is not Format.HTML:
        return _with_footnote(markdown, name, heading.footnote)
    own_title, body = split_title(to_html(markdown))
    title = html.unescape(_TAG.sub("", own_title or "")).strip() or heading.title
    prose = _TAG.sub("", body)
    return layout.html_page(
        "answer.html", title, heading.language, prose, heading=heading, own_title=own_title, body=body
    )


def render_digest(items: list[DigestItem], name: str, heading: Heading) -> str:
    form = Format.of(name)
    if form is Format.JSON:
        return layout.json_page(heading, items=[asdict(item) for item in items])
    if form is not Format.HTML:
        return layout.markdown_page(heading, [block for item in items for block in _blocks(item, heading)])
    prose = " ".join(f"{item.title} {item.summary or ''}" for item in items)
    count = heading.words.counted(len(items), "item")
    return layout.html_page(
        "digest.html", heading.title, heading.language, prose, heading=heading, items=items, count=count
    )


def render_index(title: str, files: Sequence[tuple[str, date]], language: str | None = None) -> str:
    """Each file comes with a time in the task's zone, or with only a day."""
    words = wording(language)
    newest_first = sorted(files, key=lambda file: (file[1].isoformat(), file[0]), reverse=True)
    months = [list(group) for _, group in groupby(newest_first, lambda file: (file[1].year, file[1].month))]
    count = words.counted(len(files), "report")
    return layout.html_page("index.html", title, language, "", months=months, count=count)


def _with_footnote(answer: str, name: str, footnote: str | None) -> str:
    if footnote and Format.of(name) is Format.MARKDOWN:
        return f"{answer.rstrip()}\n\n{layout.remark(footnote)}\n"
    if footnote and _is_plain_text(name):
        return f"{answer.rstrip()}\n\n{one_line(footnote)}\n"
    return answer


def _is_plain_text(name: str) -> bool:
    return name.lower().endswith(".txt")


def _blocks(item: DigestItem, heading: Heading) -> list[str]:
    return [
        f"## {layout.markdown_link(item.title, item.link)}",
        layout.inline(item.byline(heading)),
        layout.without_tags(item.summary),
        layout.remark(item.missing),
    ]

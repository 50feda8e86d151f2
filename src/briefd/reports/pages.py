"""The reports that briefd lays out itself: an answer, a digest of items, and a task's index."""

from __future__ import annotations

import html
import json
import re
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from briefd.core.gap_words import describe_gap, describe_gaps
from briefd.core.gaps import Gap
from briefd.core.links import is_web_link
from briefd.core.text import counted, one_line, printable
from briefd.reports.formats import Format
from briefd.reports.markdown import escape, split_title, to_html

if TYPE_CHECKING:
    from jinja2 import Template

# Kana and Hangul come first, since Japanese and Korean use Chinese characters too.
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}
_TAG = re.compile(r"<[^>]*>")


@dataclass(frozen=True)
class Heading:
    """`date` is in the task's zone. `gaps` say what the report lacks; `label` is as in "Headlines only"."""

    title: str
    date: datetime
    model: str | None
    gaps: list[Gap]
    label: str | None = None
    language: str | None = None
    # The names of the optional sources that are down.
    footnotes: list[str] = field(default_factory=list)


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


def with_gaps_on_top(answer: str, name: str, gaps: list[Gap]) -> str:
    """A page shows its gaps by itself. In JSON or CSV, a remark would break whatever reads the file."""
    if Format.of(name) is Format.MARKDOWN:
        return "\n\n".join([*map(_markdown_gap, gaps), answer])
    if name.lower().endswith(".txt"):
        return "\n\n".join([*(f"Missing: {one_line(gap)}" for gap in describe_gaps(gaps)), answer])
    return answer


def render_answer(markdown: str, name: str, heading: Heading) -> str:
    if Format.of(name) is not Format.HTML:
        return markdown
    own_title, body = split_title(to_html(markdown))
    title = html.unescape(_TAG.sub("", own_title or "")).strip() or heading.title
    return _page(title, _TAG.sub("", body), heading=heading, own_title=own_title, body=body)


def render_digest(items: list[DigestItem], name: str, heading: Heading) -> str:
    form = Format.of(name)
    if form is Format.JSON:
        digest = asdict(heading) | {"date": heading.date.isoformat(), "gaps": describe_gaps(heading.gaps)}
        digest["items"] = [asdict(item) for item in items]
        return json.dumps(digest, ensure_ascii=False, indent=2) + "\n"
    if form is not Format.HTML:
        return _markdown_digest(items, heading)
    prose = " ".join(f"{item.title} {item.summary or ''}" for item in items)
    return _page(heading.title, prose, heading=heading, items=items, count=counted(len(items), "item"))


def render_index(title: str, files: list[tuple[str, datetime]]) -> str:
    newest_first = sorted(files, key=lambda file: (file[1], file[0]), reverse=True)
    months = [(month, list(group)) for month, group in groupby(newest_first, lambda file: f"{file[1]:%B %Y}")]
    return _page(title, "", months=months, count=counted(len(files), "report"))


def _markdown_digest(items: list[DigestItem], heading: Heading) -> str:
    blocks = [f"# {_inline(heading.title)}", " · ".join(filter(None, [_day(heading.date), heading.label]))]
    blocks += map(_markdown_gap, heading.gaps)
    for item in items:
        title = _inline(item.title)
        target = quote(item.link or "", safe="%/:?#[]@!$&'*+,;=")
        blocks += [
            f"## [{title}]({target})" if target else f"## {title}",
            _inline(_byline(item, heading.date)),
            (item.summary or "").strip().replace("<", "&lt;"),
            f"*{_inline(item.missing)}*" if item.missing else "",
        ]
    return printable("\n\n".join(filter(None, blocks))) + "\n"


def _markdown_gap(gap: Gap) -> str:
    return f"> **Missing:** {_inline(describe_gap(gap))}"


def _inline(text: str) -> str:
    return escape(one_line(text))


def _day(moment: datetime) -> str:
    return f"{moment:%A}, {moment.day} {moment:%B %Y}"


def _byline(item: DigestItem, today: datetime) -> str:
    return " · ".join(filter(None, [item.source, item.published and _published(item.published, today)]))


def _published(written: str, today: datetime) -> str:
    try:
        moment = datetime.fromisoformat(written)
        moment = moment.astimezone(today.tzinfo) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return written
    return f"{moment.day} {moment:%b}" + ("" if moment.year == today.year else f" {moment.year}")


def _language(text: str) -> str | None:
    """One character has several shapes across CJK, and a browser picks by the page's language."""
    return next(
        (code for code, chars in _SCRIPTS.items() if len(re.findall(chars, text)) > len(text) / 10), None
    )


def _page(title: str, prose: str, **content: Any) -> str:
    return printable(_template().render(title=title, language=_language(title + prose), **content))


@cache
def _template() -> Template:
    from jinja2 import Environment, PackageLoader

    environment = Environment(
        loader=PackageLoader("briefd.reports"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(day=_day, byline=_byline, markdown=to_html, in_words=describe_gap)
    return environment.get_template("page.html")

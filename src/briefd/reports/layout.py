"""The frame around a report's content, as a page, as Markdown and as JSON."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from briefd.core.language import language_tag
from briefd.core.language_words import wording
from briefd.core.text import one_line, printable
from briefd.reports.heading import Heading
from briefd.reports.markdown import escape, to_html
from briefd.reports.marks import marked

if TYPE_CHECKING:
    from jinja2 import Environment

INDEX = "index.html"

# Kana and Hangul come first, since Japanese and Korean use Chinese characters too.
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}
_INDEX_LINK = re.compile(rf'<p class="to-index"><a href="{re.escape(INDEX)}">[^<]*</a></p>\n')
_COLOPHON = re.compile(r'<p class="colophon">[^<]*</p>\n')


def html_page(template: str, title: str, language: str | None, prose: str, **content: Any) -> str:
    """`prose` is the page's text, which tells its language where the task names none."""
    tag = language_tag(language) or guessed_language(title + prose)
    page = _templates().get_template(template)
    return printable(page.render(title=title, language=tag, words=wording(language), **content))


def html_part(template: str, language: str | None, **content: Any) -> str:
    return _templates().get_template(template).render(words=wording(language), **content).strip()


def without_index_link(page: str) -> str:
    """For a page that is shown away from its folder, where the link would lead nowhere."""
    return _INDEX_LINK.sub("", page)


def without_its_foot(page: str) -> str:
    """For a page that a model reads, to which the model that wrote it is no news."""
    return _COLOPHON.sub("", without_index_link(page))


def lists_its_gaps(page: str) -> bool:
    return '<div class="gaps" role="note">\n  <p>' in page


def markdown_page(heading: Heading, blocks: list[str], tally: str | None = None) -> str:
    top = [f"# {inline(heading.title)}", dotted(heading.day, tally, heading.shown_label)]
    return (
        printable("\n\n".join(filter(None, [*top, *notices(heading), *blocks, remark(heading.footnote)])))
        + "\n"
    )


def json_page(heading: Heading, **content: object) -> str:
    gaps = [*heading.shown_gaps, *filter(None, [heading.unsupported])]
    top = {"date": heading.date.isoformat(), "gaps": gaps, "label": heading.shown_label}
    return json.dumps(vars(heading) | top | content, ensure_ascii=False, indent=2) + "\n"


def notices(heading: Heading) -> list[str]:
    """What the report lacks, and what was not found in its sources, as Markdown."""
    missing = [f"> **{heading.words.say('missing')}** {inline(gap)}" for gap in heading.shown_gaps]
    return [*missing, f"> {inline(heading.unsupported)}"] if heading.unsupported else missing


def markdown_link(text: str, link: str | None) -> str:
    return f"[{inline(text)}]({link_target(link)})" if link else inline(text)


def link_target(link: str | None) -> str:
    return quote(link or "", safe="%/:?#[]@!$&'*+,;=")


def without_tags(markdown: str | None) -> str:
    """A model's Markdown for a viewer that may obey raw HTML."""
    text = (markdown or "").strip().replace("<", "&lt;")
    # A fence that is left open would take in the rest of the report.
    return f"{text}\n```" if len(re.findall(r"(?m)^ {0,3}```", text)) % 2 else text


def remark(text: str | None) -> str:
    return f"*{inline(text)}*" if text else ""


def inline(text: str) -> str:
    return escape(one_line(text))


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def guessed_language(text: str) -> str | None:
    """One character has several shapes across CJK, and a browser picks by the page's language."""
    return next(
        (code for code, chars in _SCRIPTS.items() if len(re.findall(chars, text)) > len(text) / 10), None
    )


@cache
def _templates() -> Environment:
    from jinja2 import Environment, PackageLoader

    environment = Environment(
        loader=PackageLoader("briefd.reports"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(markdown=to_html, marked=marked)
    return environment

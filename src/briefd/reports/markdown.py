"""A model's Markdown as HTML that runs nothing and loads nothing."""

from __future__ import annotations

import re
from functools import cache
from html import unescape
from importlib import import_module
from typing import TYPE_CHECKING

from briefd.reports.tables import with_readable_tables

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_REMOTE_IMAGE = re.compile(r'<img src="((?!data:)[^"]*)" alt="([^"]*)"[^>]*>')
# CommonMark sees no bold between CJK punctuation and a letter. Code and tags are skipped.
_CJK_BOLD = re.compile(r"<code[^<]*|<[^>]*>|\*\*(?=[^*<\n]*[\u3000-\ud7af\uff00-\uffef])([^*<\n]+)\*\*")
_OPENING_BLOCK = re.compile(r"\s*<(h[1-6]|p)>(.*?)</\1>", re.DOTALL)
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)")
# The cells that a table's short rows may be filled up with. markdown-it's own limit is 65,536.
_MOST_MISSING_CELLS = 1000


def to_html(markdown: str) -> str:
    import nh3

    rendered = _REMOTE_IMAGE.sub(_image_as_link, _renderer().render(markdown))
    rendered = _CJK_BOLD.sub(lambda found: f"<strong>{found[1]}</strong>" if found[1] else found[0], rendered)
    cleaned = nh3.clean(
        rendered,
        attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "th": {"style"}, "td": {"style"}},
        url_schemes={"http", "https", "mailto", "data"},
    )
    return with_readable_tables(cleaned)


def split_title(html: str, page_title: str) -> tuple[str | None, str]:
    """The title that `html` opens with, if it does, and the rest. A line that repeats the page's title is one."""
    found = _OPENING_BLOCK.match(html)
    if not found:
        return None, html
    words = unescape(re.sub(r"<[^<>]*>", "", found[2])).strip().casefold()
    is_a_title = found[1] == "h1" or (words == page_title.casefold() and bool(html[found.end() :].strip()))
    return (found[2], html[found.end() :]) if is_a_title else (None, html)


def links_as_html(markdown: str, *, raw_html: bool) -> str:
    """HTML for the link check only, in which every address is spelled as it was written."""
    return str(_link_reader(raw_html).render(markdown))


def escape(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def _image_as_link(image: re.Match[str]) -> str:
    """An image from elsewhere would tell its host when the page is read, and would rot."""
    return f'<a href="{image[1]}">{image[2] or "Image"}</a>'


@cache
def _renderer() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return _prepared(MarkdownIt("js-default"))


@cache
def _link_reader(raw_html: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt

    class Verbatim(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            return url

        def normalizeLinkText(self, link: str) -> str:
            return link

    # Emphasis would split an address such as https://example.org/__init__.py.
    return _prepared(Verbatim("js-default", {"html": raw_html}).disable(["emphasis", "strikethrough"]))


def _prepared(parser: MarkdownIt) -> MarkdownIt:
    vars(import_module("markdown_it.rules_block.table"))["MAX_AUTOCOMPLETED_CELLS"] = _MOST_MISSING_CELLS
    # It gathers its rules at first use, and a second thread would meanwhile find only some of them.
    parser.render("text")
    return parser

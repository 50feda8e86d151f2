"""A report as a mail or the dashboard shows it. The file itself stays as it was written."""

import html
import re

from briefd.reports.formats import Format
from briefd.reports.layout import html_page
from briefd.reports.markdown import split_title, to_html

_VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'
_HAS_VIEWPORT = re.compile(r"""<meta\s[^<>]{0,200}name=["']?viewport""", re.IGNORECASE)
_BANNER = '<p style="margin:0;padding:12px 20px;background:#fcf0d5;color:#573e08;font:15px/1.5 sans-serif">'
# What may hold a tag that is none, and then the tags that open a page.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(style|script|title)\b.*?(?:</\1|\Z)|<(html|body)(?=[\s>])(?:[^<>\"]|\"[^\"<]*+\")*+>",
    re.IGNORECASE | re.DOTALL,
)


def as_page(name: str, content: str, title: str, language: str | None) -> str | None:
    """A report of this file name, if it is a page or Markdown."""
    if Format.of(name) is Format.HTML:
        return with_viewport(content)
    if Format.of(name) is not Format.MARKDOWN:
        return None
    own_title, body = split_title(to_html(content), title)
    return html_page("bare.html", title, language, content, own_title=own_title, body=body)


def within_body(page: str, start: str, end: str) -> str:
    """For a page as a parser writes it, which ends with its body."""
    before, closing, after = _put_after(page, "body", start).rpartition("</body>")
    return f"{before}{end}{closing}{after}"


def with_opening(page: str, markup: str) -> str:
    return _put_after(page, "body", markup)


def with_note(page: str, note: str) -> str:
    return with_opening(page, f"{_BANNER}{html.escape(note)}</p>") if note else page


def with_viewport(page: str) -> str:
    """Without one, a phone shows the page at a third of its size."""
    return page if _HAS_VIEWPORT.search(page) else _put_after(page, "html", _VIEWPORT)


def _put_after(page: str, tag: str, markup: str) -> str:
    ends: dict[str, int] = {}
    for found in _MARKUP.finditer(page):
        ends.setdefault((found[2] or "").lower(), found.end())
    place = ends.get(tag, ends.get("html", 0))
    return f"{page[:place]}{markup}{page[place:]}"

"""What a page shows, roughly as Markdown, so that its code, rows and quotations are judged as an answer's are."""

import re

from briefd.reports.html_scan import unescaped

_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(style|title)\b.*?(?:</\1\s*+>|\Z)", re.IGNORECASE | re.DOTALL)
_NO_PROSE = re.compile(r"<(pre|code|script|svg)\b.*?(?:</\1\s*+>|\Z)", re.IGNORECASE | re.DOTALL)
_TAG = re.compile(r"<[/!?]?([a-z][\w:-]*+)[^<>]*+>", re.IGNORECASE)
_KEPT_TAGS = {"item", "notes", "told", "tool_call", "function_call", "function_calls", "invoke"}
_INLINE_TAGS = {"a", "b", "i", "em", "strong", "span", "small", "sup", "sub", "time", "mark"}
_OPENINGS = {
    "h1": "\n# ",
    "td": " | ",
    "th": " | ",
    "li": "\n- ",
    "img": "`img`",
    "q": "“",
    "blockquote": "\n> ",
}


def visible_text(page: str) -> str:
    marked = _NO_PROSE.sub(r"`\1`", _UNSEEN.sub("", page))
    lines = unescaped(_TAG.sub(_as_text, marked)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _as_text(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    if name in _KEPT_TAGS:
        return tag[0]
    if tag[0].startswith("</"):
        return "" if name in _INLINE_TAGS or name in ("td", "th", "q") else "\n"
    return "" if name in _INLINE_TAGS else _OPENINGS.get(name, "\n")

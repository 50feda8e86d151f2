"""Keeping a table readable on a narrow screen, where a browser would squeeze it rather than scroll."""

import html
import re
from unicodedata import east_asian_width

_CELL = re.compile(r"<(t[dh])((?: [^>]*)?)>(.*?)</\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
# Chinese may be broken between any two characters.
_MAY_BREAK = re.compile(r"[\s-]|[^\x00-\u0dff]")
# In the widths of a Latin letter.
_ONE_LINE = 12
_PHRASE = 32


def with_readable_tables(page: str) -> str:
    sized = _CELL.sub(_sized, page)
    return sized.replace("<table>", '<div class="wide"><table>').replace("</table>", "</table></div>")


def _sized(cell: re.Match[str]) -> str:
    tag, attributes, content = cell.groups()
    text = html.unescape(_TAG.sub("", content))
    if not _MAY_BREAK.search(text):
        return cell[0]
    width = sum(2 if east_asian_width(character) in "WF" else 1 for character in text[: _PHRASE + 1])
    size = "word" if width <= _ONE_LINE else "phrase" if width <= _PHRASE else "passage"
    return f'<{tag}{attributes} class="{size}">{content}</{tag}>'

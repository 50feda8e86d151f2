"""Refusing markup before it is parsed, where the parser would take quadratic time or memory.

This is an estimate that errs upwards: an element counts as open until it is plainly closed.
"""

import re
from typing import NamedTuple

from briefd.reports.scan.vocabulary import names

_MOST_OPEN = 2000
_MOST_ATTRIBUTES = 500
_MOST_TAGS_IN_VALUES = 5000
# The parser may copy each open formatting element at every later tag.
_MOST_BYTES_COPIED = 100_000_000
_BYTES_IN_A_NODE = 200

_SPACE = r" \t\n\f\r"
_ATTRIBUTE = re.compile(
    rf"""[^{_SPACE}/>][^{_SPACE}/>=]*+(?:[{_SPACE}]*+=[{_SPACE}]*+(?:"[^"]*+"?|'[^']*+'?|[^{_SPACE}>]*+))?+"""
)
_TOKEN = re.compile(
    rf"<!--|--!?>|<(?P<end>/?)(?P<name>[a-zA-Z][^{_SPACE}/>]*+)(?P<rest>(?:[{_SPACE}/]++|{_ATTRIBUTE.pattern})*+)"
)
_VOID = names("area base br col embed hr img input link meta param source track wbr")
_FORMATTING = names("a b big code em font i nobr s small strike strong tt u")
# `/>` closes an element only in SVG and MathML. The first of these hold HTML, and the others return to it.
_HOLDS_HTML = names("annotation-xml desc foreignobject mi mn mo ms mtext title")
_ENDS_FOREIGN = (_FORMATTING - {"a"}) | names("""
    blockquote body br center dd div dl dt embed h1 h2 h3 h4 h5 h6 head hr img li listing menu meta ol p pre
    ruby span sub sup table ul var
""")
# Elements whose end tag may be left out, and what their start closes.
_CLOSES = {
    "p": names("p"),
    "li": names("p li"),
    "option": names("option"),
    **dict.fromkeys(("dt", "dd"), names("p dt dd")),
    **dict.fromkeys(("td", "th"), names("p td th")),
    "tr": names("p td th tr"),
}


def too_costly(markup: str) -> str | None:
    """Why `markup` is not to be parsed, and how to mend it."""
    tree, in_comment = _Tree(), False
    root_attributes = tags_in_values = 0
    for token in _TOKEN.finditer(markup):
        if not token["name"]:
            in_comment = token[0] == "<!--"
            continue
        name, rest = token["name"].lower(), token["rest"]
        attributes = len(_ATTRIBUTE.findall(rest))
        root_attributes += attributes if name in ("html", "body") else 0  # A repeated tag adds to the first.
        if max(attributes, root_attributes) > _MOST_ATTRIBUTES:
            return f"a tag has more than {_MOST_ATTRIBUTES} attributes (close it, or remove them)"
        if not token["end"]:
            tree.start(name, rest)
        elif not in_comment:
            tree.end(name)
        tags_in_values += rest.count("<")
        if tree.is_too_large() or tags_in_values > _MOST_TAGS_IN_VALUES:
            return "too many of its tags are left open or nested (close each tag, and nest less)"
    return None


class _Open(NamedTuple):
    name: str
    holds_foreign: bool = False
    formatting_bytes: int = 0


class _Tree:
    def __init__(self) -> None:
        self._open = [_Open("")]
        self._formatting_bytes = 0
        self._copied = 0

    def is_too_large(self) -> bool:
        return len(self._open) > _MOST_OPEN or self._copied > _MOST_BYTES_COPIED

    def start(self, name: str, attributes: str) -> None:
        self._copied += self._formatting_bytes
        while name in _ENDS_FOREIGN and self._open[-1].holds_foreign:
            self._close()
        while self._open[-1].name in _CLOSES.get(name, ()):
            self._close()
        is_foreign = name in ("svg", "math") or self._open[-1].holds_foreign
        is_closed = attributes.endswith("/") if is_foreign else name in _VOID
        if not is_closed:
            size = _BYTES_IN_A_NODE + len(attributes) if name in _FORMATTING else 0
            self._open.append(_Open(name, is_foreign and name not in _HOLDS_HTML, size))
            self._formatting_bytes += size

    def end(self, name: str) -> None:
        while name not in _FORMATTING and self._open[-1].name != name and self._open[-1].name in _CLOSES:
            self._close()
        if self._open[-1].name == name:
            self._close()

    def _close(self) -> None:
        self._formatting_bytes -= self._open.pop().formatting_bytes

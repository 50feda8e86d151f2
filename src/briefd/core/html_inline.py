"""What markup within a line means, spelled out: `10<sup>6</sup>` is not 106, and a struck-out price is not due."""

import re
from typing import TYPE_CHECKING

from briefd.core import html_layout as layout

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_PLAIN_TAGS = {"p", "a", "b", "i", "strong", "em", "li", "br", "span", "div"}
_PLAIN_ATTRIBUTES = {"href", "rel", "target"}
_STRUCK_TAGS = {"del", "s", "strike"}
_STRUCK_LOOK = re.compile(
    r"(?<!no-)(?<!hover:)line-through|strike-?through|(?<![a-z])(?:old|was)[-_]price|price[-_]+(?:old|was)(?![a-z])",
    re.IGNORECASE,
)
_HIDDEN_LOOK = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_ICONS = {"i", "em", "span", "div", "td"}
_WHOLE_PRICE = re.compile(r"[$€£¥] ?[\d,]{1,12}$")
_NEEDS_NO_CARET = re.compile(r"st|nd|rd|th|e|er|re|ème|[oaºª®™©°*†‡$€£¥]+|\[.*")
_DECIMALS = re.compile(r"[.,]\d+")
_FORMULAS = {"msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mfrac": "{}/{}", "mroot": "{}^(1/{})"}
_ONE_TERM = re.compile(r"[-+−]?\w+")
_YEAR = re.compile(r"\d{4}")


def marked_up(node: "LexborNode", parts: list[str], preceding: list[str]) -> str:
    """The text of `node`, from that of its children."""
    tag, attributes, text = node.tag or "", node.attributes, "".join(parts)
    if tag in _PLAIN_TAGS and attributes.keys() <= _PLAIN_ATTRIBUTES:
        return text
    if tag in _FORMULAS:
        terms = [_grouped(term) for term in map(layout.flattened, parts) if term]
        return _FORMULAS[tag].format(*terms) if len(terms) == _FORMULAS[tag].count("{}") else text
    if tag == "input" and "readonly" in attributes and attributes.get("type") not in ("hidden", "password"):
        return f" {layout.running(attributes.get('value') or '')} "
    if tag == "msqrt":
        return "√" + _grouped(layout.flattened(text))
    if tag in ("sup", "sub"):
        before = "".join(part[-20:] for part in preceding[-3:])
        return layout.replace_inside(text, _raised_or_lowered(tag, layout.flattened(text), before))
    if tag in _STRUCK_TAGS or (attributes and _looks_struck(attributes)):
        words = layout.trimmed(text)
        return layout.replace_inside(text, f"~~{words}~~") if words and not words.startswith("~~") else text
    if tag != "ins" and (moment := layout.running(attributes.get("datetime") or "")):
        return _dated(text, moment)
    return _labelled(tag, attributes, text) if attributes else text


def icon_label(svg: "LexborNode") -> str:
    title = svg.css_first("title")
    label = svg.attrs.get("aria-label") or (title.text() if title else "")
    return f" {layout.running(label)} " if label else ""


def _labelled(tag: str, attributes: dict[str, str | None], text: str) -> str:
    """An icon, as on a status page, is its label. What is hidden may be a tab, so it is marked and stays."""
    if not (words := layout.trimmed(text)):
        label = attributes.get("aria-label") or attributes.get("title")
        return f" {layout.running(label)} " if label and tag in _ICONS else text
    is_hidden = "hidden" in attributes or _HIDDEN_LOOK.search(attributes.get("style") or "")
    return layout.replace_inside(text, f"(hidden: {words})") if is_hidden else text


def needs_a_space(node: "LexborNode", before: str, text: str) -> bool:
    """Whether it would run into its neighbour, from which only a style sheet keeps it apart."""
    touching = before[-1:] + text[0]
    if len(touching) < 2 or not touching.isalnum() or (previous := node.prev) is None:
        return False
    if "time" in (node.tag, previous.tag):
        return True
    if not (touching.isascii() and previous.is_element_node):
        return False
    if touching.isdecimal() and node.tag != previous.tag:
        return True
    return node.attrs.get("class") != previous.attrs.get("class")


def follows_an_index(node: "LexborNode", preceding: list[str]) -> bool:
    """As the 8 does in `log<sub>2</sub>8`."""
    if not (preceding and preceding[-1][-1:].isdecimal()):
        return False
    return node.prev is not None and node.prev.tag in ("sup", "sub")


def _raised_or_lowered(tag: str, words: str, before: str) -> str:
    is_cents = _DECIMALS.fullmatch(words) and (len(words) == 3 or _WHOLE_PRICE.search(before))
    if not words or is_cents or _NEEDS_NO_CARET.fullmatch(words):
        return words if tag == "sup" or not words else f"_{words}"
    if tag == "sup" and len(words) == 2 and words.isdecimal() and _WHOLE_PRICE.search(before):
        return f".{words}"
    if tag == "sup":
        return f"^{_grouped(words)}"
    is_chemistry = words.isdecimal() and before[-1:].isalpha()  # CO2 is found by that spelling.
    return words if is_chemistry else f"_{_grouped(words)}"


def _grouped(term: str) -> str:
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def _looks_struck(attributes: dict[str, str | None]) -> bool:
    looks = (attributes.get("class"), attributes.get("style"))
    return any(_STRUCK_LOOK.search(look) for look in looks if look)


def _dated(text: str, moment: str) -> str:
    """Words such as "Tuesday" or "3 hours ago" name no day by themselves."""
    words = layout.flattened(text)
    if _YEAR.search(words) or words == moment:
        return text
    return layout.replace_inside(text, f"{words} ({moment})" if words else moment)

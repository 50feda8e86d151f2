"""What the text around a number in digits adds to it: a sign, a name, or that it is a version."""

import re

from briefd.facts.figure import Figure, Role
from briefd.facts.words import STOP_WORDS

_WORD_FOLLOWS = re.compile(r"[ -]?(?!(?:and|or|to|in|on|for|vs|percentage|points?|pp)\b|个?百分点)[^\W\d_]")
_NAME = re.compile(r"(?<![A-Za-z\d])([A-Za-z]{1,20})([- ]?)$")
_EVERYDAY_NAME = re.compile(r"q[1-4]|h[12]|covid19|co2|[bp]2|mp[34]")
_CURRENCIES = "usd eur gbp cny rmb jpy chf hkd aud cad inr rs us fy cy no x"
_NO_NAMES = frozenset(_CURRENCIES.split())
_DECIMAL = re.compile(r"[1-3]?\d\.\d+")


def read_surroundings(figure: Figure, original: str, text: str) -> None:
    """`text` is `original` folded."""
    written = text[figure.start : figure.end]
    if figure.value is None or not (written[0].isdecimal() or written[0] == "."):
        return
    figure.is_bare = figure.is_bare or not _WORD_FOLLOWS.match(text, figure.end)
    if figure.start:
        _read_sign(figure, text)
    if not figure.is_percent and not written.endswith(("st", "nd", "rd", "th", "s")):
        _read_name(figure, original, written)


def _read_sign(figure: Figure, text: str) -> None:
    place = figure.start - (2 if text[figure.start - 1] in "$€£¥" else 1)
    if place >= 0 and text[place] in "+-−" and (place == 0 or text[place - 1] in " \t(:=，为至"):
        figure.start = place
        figure.sign = 1 if text[place] == "+" else -1


def _read_name(figure: Figure, original: str, written: str) -> None:
    name = _NAME.search(original, max(figure.start - 21, 0), figure.start)
    if not name or name[1].lower() in _NO_NAMES:
        return
    letters, joint = name[1], name[2]
    if _DECIMAL.fullmatch(written):
        is_proper = not letters.islower() and letters.lower() not in STOP_WORDS
        figure.is_version = is_proper or letters.lower() in ("v", "version", "release")
    is_joined = not joint or (joint == "-" and not letters[1:].islower())
    if is_joined and letters.lower() != "v" and not figure.is_year:
        figure.start, figure.name, figure.step = name.start(), letters.lower(), 0
        if _EVERYDAY_NAME.fullmatch(figure.name + written):
            figure.role = Role.HINT

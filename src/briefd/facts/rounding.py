"""The values that a report's figure may honestly stand for."""

import re
from dataclasses import dataclass

from briefd.facts.claims import Claim
from briefd.facts.figure import tidy

_MONEY = r" ?(?:a |an |us|[a-z]{3} (?=$))?[$€£¥]? ?$"
_MORE = re.compile(
    rf"(?:\b(?:more than|over|above|at least|upwards? of|exceed\w*|topp\w+|past)|[超逾>]过?了?|至少){_MONEY}"
)
_LESS = re.compile(
    rf"(?:\b(?:less than|fewer than|under|below|nearly|almost|up to|close to)|近|不[到足]|低于|<){_MONEY}"
)
_ABOUT = re.compile(
    rf"(?:\b(?:about|around|roughly|approx\w*\.?|some|estimated|circa|near)|约[为有]?|大概|[~≈]){_MONEY}"
)
_MORE_AFTER = re.compile(r"\+|[多余]|.{0,2}以上|-plus| or more")
_ABOUT_AFTER = re.compile(r".{0,2}(?:左右|上下)| or so|-odd")
_DECADE = re.compile(r"0(?:['’]?s| ?年代)$")


@dataclass(frozen=True)
class Window:
    """From `low` up to, but without, `high`."""

    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= tidy(value) < self.high


def window_of(claim: Claim, value: float) -> Window:
    """Without a word such as "about", only the last written digit may be rounded, or two zeros and more."""
    step = claim.figure.step
    if not step or not value:
        return _window(value, 0, 0)
    if _DECADE.search(claim.text):
        return _window(value, 0, 10)
    unit = max(_last_significant(value), step)
    half = min(unit / 2, value / 5)
    if _MORE.search(claim.before) or _MORE_AFTER.match(claim.after) or re.search("[多余]", claim.text):
        return _window(value, 0, min(unit, value / 2))
    if _LESS.search(claim.before):
        return _window(value, min(unit * 0.99, value / 5), 0)
    if _ABOUT.search(claim.before) or _ABOUT_AFTER.match(claim.after):
        return _window(value, half, half)
    if claim.figure.is_year:
        return _window(value, 0, 0)
    half = min(unit / 2, value / 20) if unit >= 100 * step else min(step / 2, value / 6)
    return _window(value, half, half)


def _window(value: float, below: float, above: float) -> Window:
    return Window(tidy(value - below), tidy(value + above) if above else value + max(value, 1) * 1e-13)


def _last_significant(value: float) -> float:
    """100 for 6,800."""
    digits, _, exponent = f"{value:.13e}".partition("e")
    return 10.0 ** (int(exponent) - len(digits.rstrip("0")) + 2)

"""Making foreign text safe to show, and wording that messages share."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace what a terminal would obey or a database refuse. Newlines and tabs stay."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int | None = None) -> str:
    line = printable(" ".join(text.split()))
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def whole_characters(text: str) -> str:
    """Join surrogate halves that arrived apart, and replace those that have no partner."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def safe_name(name: str) -> str:
    """A name that a model made up, reduced to what a log line can carry."""
    return re.sub(r"[^A-Za-z0-9_.:-]", "_", name)[:64] or "_"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence with the nearest valid spelling, or with all of them when none is near."""
    valid = sorted(choices)
    if nearest := get_close_matches(word.lower(), valid, n=1):
        return f'Did you mean "{nearest[0]}"?'
    if not valid:
        return "There are none."
    return f"Choose from: {', '.join(valid[:30])}{', …' if len(valid) > 30 else '.'}"

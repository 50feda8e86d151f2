"""A PDF's text as sentences, which stay the same when its lines and pages break elsewhere."""

import re
from collections import Counter

from briefd.sources.parsing.changes.excerpts import UNSPACED
from briefd.sources.parsing.ignoring import Ignoring

_PAGE_NUMBER = re.compile(
    r"(?:page|seite|página|pagina) \d+(?: (?:of|von|de|sur|di|/) \d+)?|第 ?\d+ ?页", re.I
)
# A line of a price list ends with its figure.
_END = re.compile(r"(?<=[^\d\s][.!?])\s|(?<=[。！？])|(?<=[\d%€£])\n(?=[A-Z])")
# Where a line broke within a word.
_BREAK = re.compile(rf"(?<=[^\W\d_]-)\n(?=[^\W\d_])|(?<=[{UNSPACED}])\n(?=[{UNSPACED}])")


def sentences(text: str, ignoring: Ignoring) -> list[str]:
    pages = [
        [" ".join(line.split()) for line in page.split("\n") if line.strip()] for page in text.split("\n\n")
    ]
    lines = [line for page in _without_margins(pages) for line in page if not ignoring.takes(line)]
    flowing = _BREAK.sub("", "\n".join(lines))
    return [" ".join(sentence.split()) for sentence in _END.split(flowing) if sentence.strip()]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Page numbers go, and a running head or foot stands once, at the start."""
    pages = [_without_its_number(page, number) for number, page in enumerate(pages, 1)]
    at_edges = Counter(line for page in pages for line in dict.fromkeys(page[:1] + page[-1:]))
    running = [line for line, count in at_edges.items() if count > max(1, len(pages) / 2)]
    bodies = [
        [line for number, line in enumerate(page) if 0 < number < len(page) - 1 or line not in running]
        for page in pages
    ]
    return [running + bodies[0], *bodies[1:]]


def _without_its_number(page: list[str], number: int) -> list[str]:
    def is_the_number(line: str) -> bool:
        return bool(_PAGE_NUMBER.fullmatch(line)) or line.strip("-– ") == str(number)

    return [line for at, line in enumerate(page) if 0 < at < len(page) - 1 or not is_the_number(line)]

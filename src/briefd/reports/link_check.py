"""Finding the links in a report that its run was never given."""

import re
from collections.abc import Iterator
from itertools import islice

from briefd.core.links import KnownLinks, find_links
from briefd.reports.html_scan import Scan, scan_report

# Markup that is quoted as text, as in a code block, names its namespaces too.
_NAMESPACE = re.compile(
    r"""xmlns(?::\w+)?=(["'])http://www\.w3\.org/(?:2000/svg|1999/xlink|1999/xhtml|1998/Math/MathML|2005/Atom)\1"""
)
_BARE_START = re.compile(r"https?://", re.IGNORECASE)
_UNBROKEN = re.compile(r'[^\s<>"]{1,2048}')
# Where running text may take over from an address: a bracket, or punctuation and then no more address.
_BARE_END = re.compile(r"(?=[.,;:!?'*_~-]{0,8}(?:$|[^\x00-\x7f]|[()\[\]{}|`\\]|https?://)|'s\b|,\w)")
# An address may hold others, as an archive's does. More than this are a list without spaces.
_MOST_IN_ONE = 8


def unknown_links(text: str, name: str, known: KnownLinks, *, markdown: bool) -> list[str]:
    """The links of `text` that are not in `known`, each once. `markdown` marks a model's final answer."""
    return unknown_in(scan_report(text, name, markdown=markdown), known)


def unknown_in(found: Scan, known: KnownLinks) -> list[str]:
    unknown = [link for link in found.links if link not in known]
    for passage in found.texts:
        unknown += _unknown_in_prose(_NAMESPACE.sub(" ", passage), known)
    return list(dict.fromkeys(unknown))


def _unknown_in_prose(passage: str, known: KnownLinks) -> Iterator[str]:
    position = 0
    while start := _BARE_START.search(passage, position):
        stretch = _UNBROKEN.findall(passage, start.start(), start.start() + 2048)[0]
        if link := _known_opening(_first_addresses(stretch), known):
            position = start.start() + len(link)
        else:
            yield from find_links(stretch)[:1]
            position = start.end()


def _first_addresses(stretch: str) -> str:
    one_too_many = next(islice(_BARE_START.finditer(stretch), _MOST_IN_ONE, None), None)
    return stretch[: one_too_many.start()] if one_too_many else stretch


def _known_opening(stretch: str, known: KnownLinks) -> str | None:
    """Prose does not mark where an address ends, so every place where it could end is tried."""
    for end in reversed([found.start() for found in _BARE_END.finditer(stretch)]):
        opening, rest = stretch[:end], stretch[end:]
        if (given := known.as_given(opening)) is None:
            continue
        goes_deeper = opening.endswith("/") and not given.endswith("/") and rest[:1].isalpha()
        if not goes_deeper and not _BARE_START.search(opening.partition("#")[2]):
            return opening
    return None

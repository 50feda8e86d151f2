"""Finding links in text, and telling whether two spellings are the same link."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit, urlunsplit

_URL = re.compile(
    r"https?://(?:\[[0-9a-f:]+\])?[^\s<>\"`\\\[\]|\u3000-\u303f\uff00-\uffef“”]*", re.IGNORECASE
)
_TRACKING = re.compile(
    r"(utm_\w+|at_(medium|campaign)|fbclid|gclid|msclkid|igshid|mc_[ce]id|ref_src|ocid|cmpid)=", re.I
)


def find_links(text: str) -> list[str]:
    """The http(s) addresses in running text, without the punctuation around them."""
    links = (_trim(found) for found in _URL.findall(text))
    return list(dict.fromkeys(link for link in links if is_web_link(link)))


def is_web_link(link: str) -> bool:
    try:
        parts = urlsplit(link)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def without_tracking(link: str) -> str:
    address, _, fragment = link.partition("#")
    path, _, query = address.partition("?")
    query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return path + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")


def canonical(link: str) -> str:
    """One spelling for links that differ only in fragment, escapes, a last slash or the host's case."""
    if not is_web_link(link):
        return link
    parts = urlsplit(link)
    return unquote(urlunsplit((parts.scheme, parts.netloc.lower(), parts.path.rstrip("/"), parts.query, "")))


class KnownLinks:
    """The links that a run was given or fetched.

    A link may lose its tracking parameters but never gain any, since those could carry data out.
    """

    def __init__(self, links: Iterable[str] = ()) -> None:
        self._given: dict[str, str] = {}
        self.add(links)

    def add(self, links: Iterable[str]) -> None:
        for link in links:
            self._given[canonical(link)] = link
            self._given.setdefault(canonical(without_tracking(link)), link)

    def as_given(self, link: str) -> str | None:
        return self._given.get(canonical(link))

    def __contains__(self, link: str) -> bool:
        return canonical(link) in self._given


def _trim(link: str) -> str:
    depth = 0
    for position, character in enumerate(link):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            link = link[:position]
            break
    return link.rstrip(".,;:!?'*")

"""Finding links in text, and telling whether two spellings are the same link."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote, urljoin, urlsplit, urlunsplit

_URL = re.compile(
    r"https?://(?:\[[0-9a-f:]+\])?[^\s<>\"`\\\[\]|\u3000-\u303f\uff00-\uffef“”]*", re.IGNORECASE
)
_TRACKING = re.compile(
    r"(?:(?:utm|mtm|pk|ns)_(?:source|medium|campaign|mchannel)|utm_\w+|at_(?:medium|campaign)|mc_[ce]id|wt[._]mc(?:_id)?"
    r"|(?:fb|g|d|y|ms|tw|tt)cl(?:k?id)|[gw]braid|igshid|_hs(?:enc|mi)|mkt_tok|ref_src|ocid|cmpid|ncid|smid|xtor|spm)="
    r"|(?:ref|src|source|from|via|cmp)=(?:rss|atom|feed|newsletter)$|source=rss[-_]",
    re.IGNORECASE,
)
# Nearly every link starts so, and splitting one is slow.
_PLAIN_START = re.compile(r"https?://[a-z0-9.-]+(?::\d+)?(?:/|\Z)")
_PLAIN_LINK = re.compile(r"https?://[a-z0-9.-]++(?:/[\w.~-]++)*+")
_BREAKS_A_LINK = re.compile(r'[\s<>"`|\\]')
_PUNCTUATION = ".,;:!?'*"
# The escapes of / \ ? # and of & = +. The characters themselves would divide an address differently.
_ESCAPED_IN_PATH = re.compile(r"(%(?:2F|5C|3F|23))", re.IGNORECASE)
_ESCAPED_IN_QUERY = re.compile(r"(%(?:2F|5C|3F|23|26|3D|2B))", re.IGNORECASE)


def find_links(text: str) -> list[str]:
    """The http(s) addresses in running text, without the punctuation around them."""
    links = map(_trim, dict.fromkeys(_URL.findall(text)))
    return list(dict.fromkeys(link for link in links if is_web_link(link)))


def is_web_link(link: str) -> bool:
    if _PLAIN_START.match(link):
        return True
    try:
        parts = urlsplit(link)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def host_of(address: str) -> str:
    """With its port, and without a password. An address that is one `${VAR}` gives that name."""
    authority = re.split(r"[/?#]", address.split("://", 1)[-1], maxsplit=1)[0]
    return authority.rpartition("@")[2].removeprefix("www.").removeprefix("${").removesuffix("}")


def absolute(link: str | None, base: str) -> str | None:
    """`link` as an http(s) address, or None if it is anything else."""
    if not (link := (link or "").strip()):
        return None
    try:
        link = link if link.startswith(("http://", "https://")) else _joined(base, link)
    except ValueError:
        return None
    return _BREAKS_A_LINK.sub(lambda found: quote(found[0]), link) if is_web_link(link) else None


def without_tracking(link: str) -> str:
    """A fragment such as `#ref=rss` only tracks, while `#v1.2` or `#id=7` names a place."""
    if "=" not in link:
        return link
    address, _, fragment = link.partition("#")
    path, _, query = address.partition("?")
    query, fragment = _untracked(query), _untracked(fragment)
    return path + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")


def text_without_tracking(text: str) -> str:
    def cleaned(found: re.Match[str]) -> str:
        link = _trim(found[0])
        return without_tracking(link) + found[0][len(link) :]

    return _URL.sub(cleaned, text) if "=" in text else text


def canonical(link: str) -> str:
    """One spelling for links that differ only in fragment, escapes, a last slash or the host's case.

    Stored marks depend on it. It is too loose to decide what may be called: `KnownLinks` does that.
    """
    if _PLAIN_LINK.fullmatch(link):
        return link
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
            self._given[_destination(link)] = link
            self._given.setdefault(_destination(without_tracking(link)), link)

    def as_given(self, link: str) -> str | None:
        return self._given.get(_destination(link))

    def __contains__(self, link: str) -> bool:
        return _destination(link) in self._given


def _destination(link: str) -> str:
    """One spelling for links that a browser sends to the same place, give or take a last slash."""
    if not is_web_link(link):
        return link
    parts = urlsplit(link)
    user, at, host = parts.netloc.rpartition("@")
    is_plain_host = host.isascii() and "\\" not in parts.netloc  # To a browser, a backslash starts the path.
    authority = user + at + (host.lower() if is_plain_host else host)
    path = _decoded(parts.path.removesuffix("/"), _ESCAPED_IN_PATH)
    return f"{parts.scheme}://{authority}{path}?{_decoded(parts.query, _ESCAPED_IN_QUERY)}"


def _decoded(text: str, kept: re.Pattern[str]) -> str:
    if "%" not in text:
        return text
    pieces = kept.split(text)
    pieces[::2] = [unquote(piece, errors="surrogateescape").replace("%", "%25") for piece in pieces[::2]]
    pieces[1::2] = [escape.upper() for escape in pieces[1::2]]
    return "".join(pieces)


def _joined(base: str, link: str) -> str:
    is_a_plain_path = link[0] == "/" and link.isprintable() and "//" not in link and "/." not in link
    origin = _PLAIN_START.match(base) if is_a_plain_path and link[-1] not in "?#;" else None
    return origin[0].rstrip("/") + link if origin else urljoin(base, link)


def _untracked(parameters: str) -> str:
    return "&".join(pair for pair in parameters.split("&") if not _TRACKING.match(pair))


def _trim(link: str) -> str:
    if "(" not in link:
        return link.partition(")")[0].rstrip(_PUNCTUATION)
    depth = 0
    for bracket in re.finditer("[()]", link):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            link = link[: bracket.start()]
            break
    return link.rstrip(_PUNCTUATION)

"""`url`: a feed, a page or a file on the web."""

import asyncio
import re
from dataclasses import replace
from urllib.parse import urljoin

from briefd.config.env import VARIABLE, expand
from briefd.core.items import digest
from briefd.core.secrets import mask
from briefd.net.document import Document, Unreadable
from briefd.net.fetch import SECONDS, Fetch, Fetched, fetch, parse_url
from briefd.sources.cache import Cached
from briefd.sources.kinds import FEEDS, DocumentKind
from briefd.sources.parsing import Found, Label, identify, parse
from briefd.sources.reading import Reading

_NAMES_A_FEED = re.compile(r"(\.xml|[./](rss2?|atom|feeds?))/?$", re.IGNORECASE)
_NAMES_DATA = re.compile(r"\.(json|csv|tsv|pdf)$", re.IGNORECASE)


def source_request(reading: Reading) -> Fetch:
    return Fetch(
        parse_url(expand(reading.place)),
        allow_hosts=reading.task.allow_hosts,
        trusted=True,
        headers={name: expand(value) for name, value in reading.source.headers.items()},
        seconds=min(SECONDS, reading.seconds),
    )


async def read_url(reading: Reading) -> Found:
    request = source_request(reading)
    key = digest(str(request.url), *map(":".join, request.headers.items()))
    cached = await asyncio.to_thread(reading.cache.load, key)
    reply = await fetch(replace(request, conditions=cached.conditions) if cached else request)
    document = cached.document if cached and reply.unchanged else reply.document
    document = replace(document, url=_without_secrets(reply.document.url), suffix=reply.document.suffix)
    kind = await identify(document)
    if cached and _has_lapsed(cached.kind, kind):
        raise Unreadable(
            f"it used to give {cached.kind} and now gives {kind}, probably an error or a login. "
            f"Check the address. If the change is meant, delete state/cache/{key}."
        )
    if _belies_its_name(request.url.path, kind):
        raise Unreadable(
            f"it gives {kind}, not the feed or file that its address names, so probably an error or a login. "
            "Check the address."
        )
    citable = None if VARIABLE.search(reading.place) else str(request.url.copy_with(userinfo=b""))
    found = await parse(document, kind, Label(reading.name, reading.place, reading.name, citable))
    if not reply.unchanged:
        await asyncio.to_thread(reading.cache.store, key, _to_cache(reply, kind))
    return found


def _has_lapsed(before: DocumentKind, now: DocumentKind) -> bool:
    if before in FEEDS:
        return now not in FEEDS
    return now is DocumentKind.PAGE and before is not DocumentKind.PAGE


def _belies_its_name(path: str, kind: DocumentKind) -> bool:
    if _NAMES_A_FEED.search(path):
        return kind in (DocumentKind.PAGE, DocumentKind.TEXT)
    return kind is DocumentKind.PAGE and bool(_NAMES_DATA.search(path))


def _without_secrets(url: str) -> str:
    """The base for relative links, which would otherwise carry the address's secrets into a report."""
    return next((base for base in (url, url.partition("?")[0]) if mask(base) == base), urljoin(url, "/"))


def _to_cache(reply: Fetched, kind: DocumentKind) -> Cached:
    """A body is kept only if it can be asked about again. A private feed may also repeat its own token."""
    text = reply.document.body.decode(errors="replace")
    if reply.conditions and mask(text) == text:
        return Cached(kind, reply.conditions, reply.document)
    return Cached(kind, {}, Document(b""))

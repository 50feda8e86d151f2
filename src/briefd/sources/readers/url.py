"""`url`: a feed, a page or a file on the web."""

import asyncio
from dataclasses import replace
from urllib.parse import urljoin

from briefd.config.credentials import secret_parameters
from briefd.config.env import VARIABLE
from briefd.core.items import digest
from briefd.core.secrets import holds_a_secret, mask
from briefd.net.document import Document, Unreadable
from briefd.net.fetch import Fetch, Fetched, fetch
from briefd.sources.cache import Cached
from briefd.sources.parsing.found import Found
from briefd.sources.parsing.kinds import FEEDS
from briefd.sources.parsing.outages import Expected
from briefd.sources.parsing.usual_calls import parse_source
from briefd.sources.reading import Reading
from briefd.sources.requests import source_request


async def read_url(reading: Reading) -> Found:
    request = source_request(reading)
    key = _cache_key(request)
    cached = await asyncio.to_thread(reading.cache.load, key)
    reply = await fetch(replace(request, conditions=cached.conditions) if cached else request)
    document = cached.document if cached and reply.unchanged else reply.document
    # The query of a listed address may hold a token of any name and shape.
    is_private = reading.listed_in or bool(secret_parameters(reading.place))
    base = _without_secrets(reply.document.url.partition("?")[0] if is_private else reply.document.url)
    document = replace(document, url=base, suffix=reply.document.suffix, encoding=reading.source.encoding)
    citable = str(request.url.copy_with(userinfo=b""))
    is_citable = not (is_private or VARIABLE.search(reading.place) or holds_a_secret(citable))
    label = reading.label(reading.place, reading.public_name, citable if is_citable else None)
    expected = Expected(request.url.path, cached.kind if cached else None, key)
    if reading.source.sum:
        from briefd.sources.readers.totals import read_totals

        found = await read_totals(reading, document, label)
    else:
        found = await reading.parser.call(parse_source, document, label, expected)
    if reading.listed_in and found.kind not in FEEDS:
        raise Unreadable(
            f"it gives {found.kind}, not a feed. Correct its address in the OPML file, or remove it."
        )
    found = reading.named(found)
    if not reply.unchanged:
        await asyncio.to_thread(reading.cache.store, key, _to_cache(reply, found))
    return found


async def last_title(reading: Reading) -> str:
    """What a feed that is down called itself when it last answered."""
    cached = await asyncio.to_thread(reading.cache.load, _cache_key(source_request(reading)))
    return cached.title if cached else ""


def _cache_key(request: Fetch) -> str:
    return digest(str(request.url), *map(":".join, request.headers.items()))


def _without_secrets(url: str) -> str:
    """The base for relative links, which would otherwise carry the address's secrets into a report."""
    return next(
        (base for base in (url, url.partition("?")[0]) if not holds_a_secret(base)), urljoin(url, "/")
    )


def _to_cache(reply: Fetched, found: Found) -> Cached:
    """A body is kept only if it can be asked about again. A private feed may also repeat its own token."""
    text = reply.document.body.decode(errors="replace")
    if reply.conditions and mask(text) == text:
        return Cached(found.kind, reply.conditions, reply.document, found.title)
    return Cached(found.kind, {}, Document(b""), found.title)

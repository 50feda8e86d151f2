"""Asking the service that the settings name."""

import json
from dataclasses import replace
from functools import partial

from httpx2 import URL

from briefd.config.search import Search
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import Advice, Unreadable
from briefd.net.fetch import SECONDS, Fetch, fetch, parse_url
from briefd.net.guard import Reach, host_and_port
from briefd.sources.parser import Parser
from briefd.sources.parsing.found import Found, Label
from briefd.sources.parsing.search_results import parse_results
from briefd.sources.search.brave import BRAVE
from briefd.sources.search.query import Query
from briefd.sources.search.searxng import SEARXNG
from briefd.sources.search.service import CHECK_THE_URL, Refusal, Service
from briefd.sources.search.tavily import TAVILY

_SERVICES = {"searxng": SEARXNG, "brave": BRAVE, "tavily": TAVILY}


async def search_the_web(
    search: Search, query: Query, label: Label, reach: Reach, parser: Parser, seconds: float = SECONDS
) -> Found:
    """The results as entries, in the service's order."""
    service = _SERVICES[search.service]
    try:
        request = replace(_request(search, service, query, reach), seconds=min(SECONDS, seconds))
        body = (await fetch(request)).document.body
        return await parser.call(parse_results, body, service, label, search.secrets())
    except Unreadable as error:
        raise Unreadable(f"searching with {service.name} failed: {one_line(mask(str(error)), 500)}") from None


def _request(search: Search, service: Service, query: Query, reach: Reach) -> Fetch:
    asked = service.request(query, search.api_key())
    url = _with_path(parse_url(search.own_url() or service.site), service.path)
    # Not `trusted`, which would open other private hosts: a query can make SearXNG redirect to a result.
    hosts = (*reach.allow_hosts, host_and_port(url))
    return Fetch(
        url.copy_merge_params(asked.parameters),
        replace(reach, allow_hosts=hosts),
        headers={"accept": "application/json", **asked.headers, **search.own_headers()},
        json=asked.body,
        interval=service.interval,
        advise=partial(_advise, service, search.key_variable),
    )


def _with_path(url: URL, path: str) -> URL:
    """The user's address may end with any first part of the path, or with all of it."""
    given = url.path.rstrip("/")
    shared = max(length for length in range(len(path) + 1) if _ends_with_part(given, path, length))
    return url.copy_with(path=given + path[shared:], fragment=None)


def _ends_with_part(given: str, path: str, length: int) -> bool:
    return path[length : length + 1] in ("/", "") and given.endswith(path[:length])


def _advise(service: Service, key_variable: str | None, status: int, body: bytes) -> Advice | None:
    if status in (404, 405):
        return Advice(CHECK_THE_URL)
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        answer = None  # A proxy's page, say. The status is then all there is to go by.
    return service.advise(Refusal(status, answer if isinstance(answer, dict) else {}, key_variable))

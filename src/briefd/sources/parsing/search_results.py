"""A search service's answer as entries.

A service rewrites a result's title, snippet and date from day to day, so a result is known by its link alone.
"""

import json
import re
from dataclasses import replace
from urllib.parse import quote, unquote

from briefd.core.html_text import html_words
from briefd.core.items import digest
from briefd.core.links import absolute, host_of
from briefd.core.secrets import mask_these
from briefd.core.text import one_line, whole_characters
from briefd.net.document import Unreadable
from briefd.sources.parsing.entries import feed_items
from briefd.sources.parsing.feed import BrokenEntry, Content, Entry, Feed
from briefd.sources.parsing.found import Candidate, Found, Label
from briefd.sources.parsing.marks import Marks, Traits, feed_marks
from briefd.sources.parsing.terms import unwanted
from briefd.sources.search.service import CHECK_THE_URL, Json, Service, text_at

# Google and Bing give these a new value at each search.
_CLICK_IDS = ("srsltid=", "msockid=")
# As in "Otters are back - The Post".
_SITE_IN_TITLE = re.compile(r" [-|–—·] [^-|–—·]{1,60}\Z")
_TIME_WITHOUT_ZONE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?")


def parse_results(body: bytes, service: Service, label: Label, secrets: list[str]) -> Found:
    """`secrets` are those that the service was sent. None is left in what this gives."""
    secrets = [*secrets, *(quote(secret, safe="", errors="replace") for secret in secrets)]
    entries, broken = [], []
    for result in service.results(_answer(body)):
        try:
            entries.append(_entry(result, service, secrets))
        except Unreadable as fault:
            name = text_at(result, "url") or text_at(result, "title") or repr(result)
            broken.append(BrokenEntry(digest("broken result", name), str(fault)))
    if broken and not entries:
        raise Unreadable(f"none of its results can be read ({broken[0].reason}). {CHECK_THE_URL}")
    found = feed_items(Feed(Content(""), None, entries, broken), label)
    return replace(found, entries=[_known_by_its_link(each, label) for each in found.entries])


def _answer(body: bytes) -> Json:
    text = body.decode("utf-8-sig", "replace")
    if text.lstrip().startswith("<"):
        raise Unreadable(
            "it gave a web page in place of JSON, as a login form or a check for bots does. "
            "Check url and headers under [search] in config/briefd.toml."
        )
    try:
        answer = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(
            f"its JSON is broken or cut off ({error}). Try again later. {CHECK_THE_URL}"
        ) from error
    if not isinstance(answer, dict):
        raise Unreadable(f"its answer is not a JSON object. {CHECK_THE_URL}")
    return answer


def _entry(result: object, service: Service, secrets: list[str]) -> Entry:
    if not isinstance(result, dict):
        raise Unreadable("it is not a JSON object")
    link = absolute(whole_characters(text_at(result, "url")), "")
    if not link or not link.isprintable():
        raise Unreadable("it has no http:// or https:// link")
    if any(mask_these(spelling, secrets) != spelling for spelling in (link, unquote(link))):
        raise Unreadable("its link holds the service's key or login")
    title, text = (mask_these(_words(result, name), secrets) for name in ("title", service.text_field))
    return Entry(
        id="",
        url=_without_search_marks(link),
        title=Content(title),
        bodies=[Content(text)],
        published=_date(text_at(result, service.date_field)),
        updated="",
        attached=[],
    )


def _words(result: Json, name: str) -> str:
    value = result.get(name) or ""
    if isinstance(value, dict | list):
        raise Unreadable(f'its "{name}" is no text')
    return one_line(html_words(whole_characters(str(value))))


def _without_search_marks(link: str) -> str:
    """A fragment only points at the passage that matched, unless it is the route of a one-page site."""
    address, _, fragment = link.partition("#")
    path, _, query = address.partition("?")
    query = "&".join(pair for pair in query.split("&") if not pair.startswith(_CLICK_IDS))
    route = fragment.partition(":~:")[0] if fragment.startswith(("/", "!")) else ""
    return path + (f"?{query}" if query else "") + (f"#{route}" if route else "")


def _date(written: str) -> str:
    """A service does not know the task's zone, so its times are in UTC. Midnight stands for a day alone."""
    if not _TIME_WITHOUT_ZONE.fullmatch(written):
        return written
    return written[:10] if written[11:] == "00:00:00" else f"{written}Z"


def _known_by_its_link(candidate: Candidate, label: Label) -> Candidate:
    """It also bears the mark of a feed's copy, by which each can tell that the other was published."""
    item, link = candidate.item, candidate.item.url or ""
    titles = dict.fromkeys([item.title, _SITE_IN_TITLE.sub("", item.title)])
    in_a_feed = [feed_marks([Traits("", link, title, "", "")], label.place, None)[0][1] for title in titles]
    address = in_a_feed[0].own_link or link
    keys = [digest("link", address.removeprefix("www.")), *(each.copy for each in in_a_feed if each.copy)]
    return Candidate(
        replace(item, source=host_of(link).lower(), keys=keys),
        Marks(keys, own_link=address),
        unwanted(item, label.include, label.exclude),
    )

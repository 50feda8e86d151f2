"""`web_search`: the best results for some words, in a few lines each."""

from datetime import datetime
from zoneinfo import ZoneInfo

from briefd.config.search import Search, usable_search
from briefd.core.items import Item
from briefd.core.outcomes import Cause
from briefd.core.text import one_line
from briefd.net.document import Unreadable
from briefd.net.guard import Reach
from briefd.sources.parser import Parser
from briefd.sources.parsing.found import Found, Label
from briefd.sources.search.client import search_the_web
from briefd.sources.search.query import MOST_CHARACTERS, MOST_WORDS, Period, Query, language_for
from briefd.tools.tool import Arguments, Output, Tool, ToolError

_MOST_SHOWN = 10
_LONGEST_SNIPPET = 500
_PARAMETERS = {
    "type": "object",
    "properties": {
        "query": {"type": "string"},
        "recency": {"type": "string", "enum": [period.value for period in Period]},
    },
    "required": ["query"],
}
_GO_ON = "Go on without this search, and say in the report that it could not be made."
_SOME_UNREADABLE = "[Other results could not be read.]"


def web_search(search: Search | None, reach: Reach, zone: str | None, language: str | None) -> Tool:
    label = Label(source="web_search", place="web_search", title="", zone=zone)

    async def run(arguments: Arguments, size: int) -> Output:
        words, recency = _words(arguments["query"]), arguments.get("recency")
        query = Query(words, Period(recency) if recency else None, language_for(words, language))
        try:
            found = await search_the_web(usable_search(search), query, label, reach, Parser())
        except Unreadable as error:
            raise ToolError(str(error), _GO_ON, Cause.SOURCES_FAILED) from error
        return _listing(found, size, zone)

    description = (
        "Search the web. Each result has a title, a link and a snippet. recency keeps to recent pages."
    )
    return Tool("web_search", description, _PARAMETERS, run, seconds=120)


def _words(query: str) -> str:
    words = one_line(query)
    if not words or len(words) > MOST_CHARACTERS or len(words.split()) > MOST_WORDS:
        raise ToolError(
            f"query must have 1 to {MOST_WORDS} words, and at most {MOST_CHARACTERS} characters.",
            "Call web_search again with a few key words.",
            Cause.MALFORMED_ARGUMENTS,
        )
    return words


def _listing(found: Found, size: int, zone: str | None) -> Output:
    """Whole results, as many as fit. The query is not repeated, or its figures would count as read."""
    items: dict[str, Item] = {}
    for entry in found.entries:
        items.setdefault(entry.marks.sure[0], entry.item)
    notes = [_SOME_UNREADABLE] if found.broken else []
    room = size - len(_SOME_UNREADABLE)
    blocks: list[str] = []
    links: list[str] = []
    for item in list(items.values())[:_MOST_SHOWN]:
        block = _block(item, zone)
        room -= len(block) + 2
        if room < 0 and blocks:
            break
        blocks.append(block)
        links += item.links
    return Output("\n\n".join([*blocks, *notes]) or "No results.", list(dict.fromkeys(links)))


def _block(item: Item, zone: str | None) -> str:
    day = None
    if item.published:
        moment = datetime.fromisoformat(item.published).astimezone(ZoneInfo(zone) if zone else None)
        day = moment.date().isoformat()
    return "\n".join(filter(None, (item.title, item.url, day, _shortened(item.text))))


def _shortened(text: str) -> str:
    """At a space where there is one, since half a figure would pass for another."""
    if len(text) <= _LONGEST_SNIPPET:
        return text
    start = text[:_LONGEST_SNIPPET]
    whole_words = start.rpartition(" ")[0]
    return f"{whole_words if len(whole_words) > _LONGEST_SNIPPET / 2 else start.rstrip('0123456789.,')} …"

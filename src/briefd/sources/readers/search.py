"""`search`: the results of a web search."""

from briefd.config.search import usable_search
from briefd.sources.parsing.found import Found
from briefd.sources.reading import Reading
from briefd.sources.search.client import search_the_web
from briefd.sources.search.query import Query, language_for, period_covering


async def read_search(reading: Reading) -> Found:
    search, words = usable_search(reading.settings.search), reading.place
    query = Query(words, period_covering(reading.source.max_age), language_for(words, reading.task.language))
    label = reading.label(words, reading.public_name)
    return await search_the_web(search, query, label, reading.reach, reading.parser, reading.seconds)

"""`search`: the results of a web search."""

from briefd.net.document import Unreadable
from briefd.sources.parsing.found import Found
from briefd.sources.reading import Reading


async def read_search(reading: Reading) -> Found:
    raise Unreadable("config/briefd.toml has no [search].")

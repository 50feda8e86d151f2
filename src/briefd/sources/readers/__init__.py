"""One reader for each key that a source may have."""

from collections.abc import Awaitable, Callable

from briefd.sources.parsing.found import Found
from briefd.sources.readers.command import read_command
from briefd.sources.readers.files import read_files
from briefd.sources.readers.report import read_report
from briefd.sources.readers.search import read_search
from briefd.sources.readers.url import read_url
from briefd.sources.reading import Reading
from briefd.sources.watching import read_changes

_READERS: dict[str, Callable[[Reading], Awaitable[Found]]] = {
    "url": read_url,
    "path": read_files,
    "command": read_command,
    "task": read_report,
    "search": read_search,
}


async def read_source(reading: Reading) -> Found:
    source, read = reading.source, _READERS[reading.source.kind]
    # A table with `sum` is compared by its totals.
    return await (read_changes(reading, read) if source.watch and not source.sum else read(reading))

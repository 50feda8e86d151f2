"""One reader for each key that a source may have. Each is loaded, with its parsers, when it is first used."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from briefd.sources.parsing.found import Found
from briefd.sources.reading import Reading

_READERS = {
    "url": "url:read_url",
    "path": "files:read_files",
    "command": "command:read_command",
    "task": "report:read_report",
    "search": "search:read_search",
}


async def read_source(reading: Reading) -> Found:
    source = reading.source
    read: Callable[[Reading], Awaitable[Found]] = resolve_name(f"{__name__}.{_READERS[source.kind]}")
    # A table with `sum` is compared by its totals.
    if not source.watch or source.sum:
        return await read(reading)
    from briefd.sources.watching import read_changes

    return await read_changes(reading, read)

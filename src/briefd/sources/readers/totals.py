"""`sum`: what the readers of files, addresses and commands do with a table that code adds up."""

from glob import has_magic

from briefd.core.items import digest
from briefd.core.tables import column_key
from briefd.net.document import Document
from briefd.sources.parsing.found import Found, Label
from briefd.sources.parsing.tables.adding import add_up
from briefd.sources.parsing.tables.item import LastReport, totals_item
from briefd.sources.parsing.tables.totals import Request, Totals
from briefd.sources.reading import Reading
from briefd.store.versions import last_version


async def read_totals(reading: Reading, document: Document, label: Label) -> Found:
    totals = await reading.parser.call(add_up, document, request_of(reading), label.title)
    return await found_in_totals(reading, [totals], label)


def request_of(reading: Reading) -> Request:
    source = reading.source
    return Request(source.sum, source.group_by, source.sheet, source.decimal_mark)


async def found_in_totals(reading: Reading, parts: list[Totals], label: Label) -> Found:
    source, key = reading.source, _key(reading)
    kept = last_version(reading.db, reading.task.name, key)
    zone = reading.task.zone(reading.settings)
    last = LastReport(kept.content, kept.read_at.astimezone(zone).date()) if kept else None
    only_changes = source.watch or bool(source.only_new)
    return await reading.parser.call(totals_item, parts, label, reading.name, key, last, only_changes)


def _key(reading: Reading) -> str:
    """Other columns, another sheet or another choice of files are another table, which has its own history."""
    source = reading.source
    names = [*source.sum, "", *source.group_by, "", source.sheet or ""]
    choice = (source.max_age, source.max_items) if source.path and has_magic(source.path) else ()
    return digest(
        "totals", source.place, *map(column_key, names), *map(str, choice), *reading.telling_headers
    )

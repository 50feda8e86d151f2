"""`sum`: what the readers of files, addresses and commands do with a table that code adds up."""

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
    source = reading.source
    # Other columns or another sheet are another table, which has its own history.
    names = [*source.sum, "", *source.group_by, "", source.sheet or ""]
    key = digest("totals", source.place, *map(column_key, names))
    kept = last_version(reading.db, reading.task.name, key)
    zone = reading.task.zone(reading.settings)
    last = LastReport(kept.content, kept.read_at.astimezone(zone).date()) if kept else None
    only_changes = source.watch or bool(source.only_new)
    return await reading.parser.call(totals_item, parts, label, key, last, only_changes)

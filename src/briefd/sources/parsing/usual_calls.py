"""What every brief asks of a parser process. A daemon names these without loading the parsers behind them."""

from briefd.core.items import Item
from briefd.net.document import Document
from briefd.sources.parsing.found import Found, Label
from briefd.sources.parsing.outages import Expected


def parse_source(document: Document, label: Label, expected: Expected) -> Found:
    from briefd.sources.parsing.tables.plain import parse_with_tables

    return parse_with_tables(document, label, expected)


def parse_article(document: Document, label: Label, entry: Item) -> Item:
    from briefd.sources.parsing import documents

    return documents.parse_article(document, label, entry)


def parse_link(document: Document, label: Label) -> Item:
    from briefd.sources.parsing import documents

    return documents.parse_link(document, label)

"""What a report's name says about its content."""

from enum import Enum
from pathlib import PurePath


class Format(Enum):
    HTML = (".html", ".htm")
    JSON = (".json",)
    MARKDOWN = (".md", ".markdown")
    XML = (".xml", ".svg", ".rss", ".atom", ".rdf", ".xhtml", ".xht", ".xsl", ".xslt")
    TEXT = ()

    @classmethod
    def of(cls, name: str) -> "Format":
        ending = PurePath(name).suffix.lower()
        return next((known for known in cls if ending in known.value), cls.TEXT)


def is_prose(name: str) -> bool:
    """Or else programs read the file, and a remark in it would break them."""
    return Format.of(name) in (Format.HTML, Format.MARKDOWN) or name.lower().endswith(".txt")


def asks_for_markdown(name: str) -> bool:
    return is_prose(name) or not PurePath(name).suffix

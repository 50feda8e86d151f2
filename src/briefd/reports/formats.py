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

"""A SAX driver for feedparser that hands over each run of text in one piece.

Expat otherwise reports every `&lt;` of escaped HTML apart, and feedparser spends a third of its time on them.
"""

from typing import Any
from xml.sax.expatreader import ExpatParser


class _BufferingParser(ExpatParser):
    _parser: Any

    def reset(self) -> None:
        super().reset()
        self._parser.buffer_text = True


def create_parser() -> ExpatParser:
    """What `xml.sax.make_parser` calls in a driver's module."""
    return _BufferingParser()

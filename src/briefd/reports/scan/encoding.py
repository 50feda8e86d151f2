"""Whether a browser would decode a file to the text that was scanned. Reports are saved as UTF-8."""

import re

from briefd.core.text import safe_name
from briefd.reports.scan.elements import Element
from briefd.reports.scan.findings import Scan
from briefd.reports.scan.vocabulary import names

# In these, no other character can swallow an ASCII one.
_SAFE = names("utf-8 utf8 ascii us-ascii iso-8859-1 iso-8859-15 latin1 windows-1252")
_IN_CONTENT_TYPE = re.compile(r"""charset\s*=[\s"']*([^\s"';]+)""", re.IGNORECASE)
_IN_XML_DECLARATION = re.compile(r"""\ufeff?<\?xml[^>]*?encoding\s*=\s*["']([^"']*)""")


def read_encoding(text: str, found: Scan) -> None:
    """An escape character makes a browser guess ISO-2022-JP, and a null UTF-16."""
    if "\x1b" in text or "\x00" in text:
        found.unreadable.append("it has escape or null characters (remove them)")
    if declared := _IN_XML_DECLARATION.match(text):
        _read_name(declared[1], text, found)


def read_charset(meta: Element, text: str, found: Scan) -> None:
    contents = meta.values("content") if meta.values("http-equiv") else []
    for name in meta.values("charset") + _IN_CONTENT_TYPE.findall(" ".join(contents)):
        _read_name(name, text, found)


def _read_name(name: str, text: str, found: Scan) -> None:
    if name and name.strip().lower() not in _SAFE and not text.isascii():
        found.unreadable.append(f"it declares the encoding {safe_name(name)} (declare utf-8)")

"""Telling an Office file by its content, also where it is cut off."""

import re
from enum import Enum, auto

from briefd.net.document import Unreadable
from briefd.sources.parsing.office.refusals import refusing_damage


class Format(Enum):
    XLSX = auto()
    XLS = auto()
    ODS = auto()
    DOCX = auto()
    DOC = auto()
    # An .xlsx or a .docx with a password.
    LOCKED = auto()


_ZIP = b"PK\x03\x04"
# The first of these counts, since a file may embed one of another format.
_TELLING_ZIP_ENTRY = re.compile(_ZIP + rb".{26}(xl[/\\]|word[/\\]|ppt[/\\]|mimetype)", re.DOTALL)
_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_STREAMS = {
    "EncryptedPackage": Format.LOCKED,
    "PowerPoint Document": None,
    "Workbook": Format.XLS,
    "WORKBOOK": Format.XLS,
    "Book": Format.XLS,
    "WordDocument": Format.DOC,
}


def format_of(body: bytes) -> Format | None:
    if body.startswith(_COMPOUND_FILE):
        return next((kind for name, kind in _STREAMS.items() if has_stream(body, name)), None)
    entry = _TELLING_ZIP_ENTRY.search(body) if body.startswith(_ZIP) else None
    if entry is None:
        return None
    if entry[1] == b"mimetype":
        return Format.ODS if _is_ods(body) else None
    return {b"xl": Format.XLSX, b"word": Format.DOCX}.get(entry[1][:-1])


def has_stream(body: bytes, name: str) -> bool:
    """Whether a compound file lists a stream: its name in 64 bytes, the name's length, and type 2."""
    spelled = f"{name}\0".encode("utf-16-le")
    entry = re.escape(spelled) + b".{%d}" % (64 - len(spelled)) + re.escape(bytes([len(spelled), 0, 2]))
    return re.search(entry, body, re.DOTALL) is not None


def _is_ods(body: bytes) -> bool:
    # The standard puts the type first and uncompressed. A file that was zipped again has it anywhere.
    if _ODS_TYPE in body[:200]:
        return True
    from briefd.sources.parsing.office.archive import Archive

    try:
        with refusing_damage():
            return Archive(body).start_of("mimetype", len(_ODS_TYPE)) == _ODS_TYPE
    except Unreadable:
        return False

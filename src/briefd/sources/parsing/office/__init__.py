"""Workbooks and Word documents as text. The readers, and their libraries, load on first use."""

from collections.abc import Iterator
from typing import Protocol

from briefd.net.document import Unreadable
from briefd.sources.parsing.office.formats import Format, format_of
from briefd.sources.parsing.office.refusals import Locked, OldWordDocument, refusing_damage
from briefd.sources.parsing.office.stored import StoredSheet
from briefd.sources.parsing.office.workbook import Workbook

# A locked file does not tell which of the two it is. Either reader gives the same advice.
_WORKBOOKS = (Format.XLSX, Format.XLS, Format.ODS, Format.LOCKED)
_WORD_DOCUMENTS = (Format.DOCX, Format.DOC)


class _WorkbookReader(Protocol):
    def read_sheets(self, body: bytes) -> Workbook: ...

    def stored_sheets(self, body: bytes) -> Iterator[StoredSheet]: ...


def is_workbook(body: bytes) -> bool:
    return format_of(body) in _WORKBOOKS


def is_word_document(body: bytes) -> bool:
    return format_of(body) in _WORD_DOCUMENTS


def read_workbook(body: bytes) -> str:
    reader = _reader_of(body)
    with refusing_damage():
        return reader.read_sheets(body).text()


def read_stored_sheets(body: bytes) -> list[StoredSheet]:
    reader = _reader_of(body)
    with refusing_damage():
        return list(reader.stored_sheets(body))


def _reader_of(body: bytes) -> _WorkbookReader:
    match format_of(body):
        case Format.XLSX:
            from briefd.sources.parsing.office import xlsx

            return xlsx
        case Format.XLS:
            from briefd.sources.parsing.office import xls

            return xls
        case Format.ODS:
            from briefd.sources.parsing.office import ods

            return ods
        case Format.LOCKED:
            raise Locked
    raise Unreadable("it is not a workbook. Save it as .xlsx.")


def read_word_document(body: bytes) -> str:
    match format_of(body):
        case Format.DOCX:
            from briefd.sources.parsing.office.docx import read_docx
        case Format.DOC:
            raise OldWordDocument
        case Format.LOCKED:
            raise Locked
        case _:
            raise Unreadable("it is not a Word document. Save it as .docx.")
    with refusing_damage():
        return read_docx(body)

"""Workbooks and Word documents as text. The readers, and their libraries, load on first use."""

from briefd.net.document import Unreadable
from briefd.sources.parsing.office.formats import Format, format_of
from briefd.sources.parsing.office.refusals import Locked, OldWordDocument, refusing_damage

# A locked file does not tell which of the two it is. Either reader gives the same advice.
_WORKBOOKS = (Format.XLSX, Format.XLS, Format.ODS, Format.LOCKED)
_WORD_DOCUMENTS = (Format.DOCX, Format.DOC)


def is_workbook(body: bytes) -> bool:
    return format_of(body) in _WORKBOOKS


def is_word_document(body: bytes) -> bool:
    return format_of(body) in _WORD_DOCUMENTS


def read_workbook(body: bytes) -> str:
    match format_of(body):
        case Format.XLSX:
            from briefd.sources.parsing.office.xlsx import read_sheets
        case Format.XLS:
            from briefd.sources.parsing.office.xls import read_sheets
        case Format.ODS:
            from briefd.sources.parsing.office.ods import read_sheets
        case Format.LOCKED:
            raise Locked
        case _:
            raise Unreadable("it is not a workbook. Save it as .xlsx.")
    with refusing_damage():
        return read_sheets(body).text()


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

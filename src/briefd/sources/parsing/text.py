"""The text of a document that is not a feed or a page."""

import io
import json
from dataclasses import dataclass, field
from typing import Any

from briefd.core.links import find_links
from briefd.core.text import one_line, whole_characters
from briefd.net.document import LARGEST, TooLarge, Unreadable
from briefd.sources.parsing.kinds import DocumentKind


@dataclass(frozen=True)
class Text:
    text: str
    links: list[str] = field(default_factory=list)
    title: str = ""
    exact: bool = False


def as_it_is(text: str, *, exact: bool) -> Text:
    return Text(text, find_links(text), exact=exact)


def read_plain(text: str, kind: DocumentKind) -> Text:
    if "\0" in text:
        raise Unreadable(
            "it is not text, a PDF, a spreadsheet or a .docx file. Save it as one of those. "
            'If it is text, name its encoding, such as encoding = "utf-16".'
        )
    if not text.strip():
        raise Unreadable("it is empty. Check what writes it.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # JSON may spell a link with escapes.
    spelled_out = json.dumps(parse_json(text), ensure_ascii=False) if kind is DocumentKind.JSON else text
    return Text(text, find_links(whole_characters(spelled_out)), exact=kind is not DocumentKind.TEXT)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"its JSON is broken or cut off ({error}). Check what writes it.") from error


def read_pdf(body: bytes) -> Text:
    import pypdf

    pages, size = [], 0
    try:
        reader = pypdf.PdfReader(io.BytesIO(body))
        title = str(reader.metadata.title or "") if reader.metadata else ""
        for page in reader.pages:
            pages.append(page.extract_text())
            if (size := size + len(pages[-1])) > LARGEST:
                raise TooLarge
    except (TooLarge, MemoryError):
        raise
    except Exception as error:  # On bad bytes it raises whatever its insides do.
        raise Unreadable(f"the PDF is damaged or locked ({error}). Use another copy.") from error
    if not (text := whole_characters("\n\n".join(pages)).replace("\0", "").strip()):
        raise Unreadable("the PDF has no text, as with a scan. Run it through OCR first.")
    return Text(text, find_links(text), one_line(title, 500))

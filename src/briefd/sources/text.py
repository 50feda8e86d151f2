"""The text of a document that is not a feed: a page, a PDF, JSON, a table or plain text."""

import io
import json
import time
from dataclasses import dataclass, field
from typing import Any

from briefd.core.links import find_links
from briefd.core.text import one_line, whole_characters
from briefd.net.document import LARGEST, Document, TooLarge, Unreadable
from briefd.sources.kinds import Kind

_PDF_SECONDS = 60
# A page with a password field and less text than this is a login form, not an article beside one.
_SHORTEST_BESIDE_A_LOGIN = 500


@dataclass(frozen=True)
class Text:
    text: str
    links: list[str] = field(default_factory=list)
    title: str = ""
    exact: bool = False


def read_text(document: Document, kind: Kind) -> Text:
    if kind is Kind.PAGE:
        return _page(document)
    if kind is Kind.PDF:
        return _pdf(document)
    text = _decode(document)
    # JSON may spell a link with escapes.
    spelled_out = json.dumps(parse_json(document), ensure_ascii=False) if kind is Kind.JSON else text
    return Text(text, find_links(whole_characters(spelled_out)), exact=kind is not Kind.TEXT)


def parse_json(document: Document) -> Any:
    try:
        return json.loads(_decode(document), strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"its JSON is broken or cut off ({error}). Check what writes it.") from error


def _decode(document: Document) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(document.body), document.charset or "utf-8").read()
    except (UnicodeError, LookupError) as error:
        raise Unreadable(
            f"it is not {document.charset or 'UTF-8'} text, a feed, a page or a PDF. Save it as UTF-8 text."
        ) from error
    if "\0" in text:
        raise Unreadable("it is binary, and not a PDF. Save it as UTF-8 text.")
    if not (text := text.removeprefix("\ufeff")).strip():
        raise Unreadable("it is empty. Check what writes it.")
    return text


def _page(document: Document) -> Text:
    import trafilatura

    try:
        html = document.body.decode(document.charset, "replace") if document.charset else document.body
        tree = trafilatura.load_html(html)
        if tree is None:
            raise ValueError("it is not HTML")
        tree.make_links_absolute(document.url, handle_failures="discard")
        title = one_line(tree.findtext(".//title") or "", 500)
        asks_for_password = bool(tree.xpath("//input[@type='password']"))
        text = trafilatura.extract(
            tree, output_format="markdown", include_links=True, include_images=True, include_comments=False
        )
    except Exception as error:  # On bad bytes it raises whatever its insides do.
        raise Unreadable(f"the page cannot be parsed ({error}). Check the address.") from error
    if asks_for_password and len(text or "") < _SHORTEST_BESIDE_A_LOGIN:
        raise Unreadable("it is a login page. Give the source its credentials in headers.")
    if not text:
        raise Unreadable("the page has no text without its scripts. Look for a feed or an API of the site.")
    return Text(text, find_links(text), title)


def _pdf(document: Document) -> Text:
    import pypdf

    deadline, size = time.monotonic() + _PDF_SECONDS, 0
    pages = []
    try:
        reader = pypdf.PdfReader(io.BytesIO(document.body))
        title = str(reader.metadata.title or "") if reader.metadata else ""
        for page in reader.pages:
            pages.append(page.extract_text())
            size += len(pages[-1])
            if size > LARGEST or time.monotonic() > deadline:
                break
        whole = len(pages) == len(reader.pages)
    except Exception as error:  # On bad bytes it raises whatever its insides do.
        raise Unreadable(f"the PDF is damaged or locked ({error}). Use another copy.") from error
    if size > LARGEST:
        raise TooLarge
    if not whole:
        raise Unreadable(f"the PDF takes more than {_PDF_SECONDS}s to read. Use a shorter one.")
    if not (text := whole_characters("\n\n".join(pages)).replace("\0", "").strip()):
        raise Unreadable("the PDF has no text, as with a scan. Run it through OCR first.")
    return Text(text, find_links(text), one_line(title, 500))

"""The text of a document that is not a feed: a page, a PDF, JSON, a table or plain text."""

import io
import json
import re
import time
import warnings
from dataclasses import dataclass, field
from typing import Any

from briefd.core.html_text import html_text
from briefd.core.links import find_links
from briefd.core.text import one_line, whole_characters
from briefd.net.document import LARGEST, Document, TooLarge, Unreadable
from briefd.sources.kinds import DocumentKind

_PDF_SECONDS = 60
# With less main text than this, a page is a form, a notice or a list of links.
_SHORTEST_ARTICLE = 300
# trafilatura writes code within a sentence as a block too.
_INLINE_CODE = re.compile(r"<pre>([^<\n]*)</pre>")


@dataclass(frozen=True)
class Text:
    text: str
    links: list[str] = field(default_factory=list)
    title: str = ""
    exact: bool = False


def read_text(document: Document, kind: DocumentKind) -> Text:
    if kind is DocumentKind.PAGE:
        return _page(document)
    if kind is DocumentKind.PDF:
        return _pdf(document)
    text = _decode(document)
    # JSON may spell a link with escapes.
    spelled_out = json.dumps(parse_json(document), ensure_ascii=False) if kind is DocumentKind.JSON else text
    return Text(text, find_links(whole_characters(spelled_out)), exact=kind is not DocumentKind.TEXT)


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
    # trafilatura would print this as it loads, about a downloader that briefd does not use.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura
    from lxml.html import tostring  # type: ignore[import-untyped]
    from trafilatura.utils import decode_file

    body = document.body
    try:
        html = body.decode(document.charset, "replace") if document.charset else decode_file(body)
        # trafilatura refuses a fragment, which browsers show.
        tree = trafilatura.load_html(html if "<html" in html.lower() else f"<html><body>{html}</body></html>")
        if tree is None:
            raise ValueError("it is not HTML")
        tree.make_links_absolute(document.url, handle_failures="discard")
        title = one_line(tree.findtext(".//title") or "", 500)
        asks_for_password = bool(tree.xpath("//input[@type='password']"))
        whole = tostring(tree, encoding="unicode")
        # Not its Markdown, whose escapes break the addresses in running text.
        main = trafilatura.extract(
            tree, output_format="html", include_links=True, include_images=True, include_comments=False
        )
    except Exception as error:  # On bad bytes it raises whatever its insides do.
        raise Unreadable(f"the page cannot be parsed ({error}). Check the address.") from error
    text, links = html_text(_INLINE_CODE.sub(r"\1", main or ""), document.url)
    if len(text) < _SHORTEST_ARTICLE:
        if asks_for_password:
            raise Unreadable("it is a login page. Give the source its credentials in headers.")
        text, links = html_text(whole, document.url)
    if not text:
        raise Unreadable("the page has no text without its scripts. Look for a feed or an API of the site.")
    return Text(text, links + find_links(text), title)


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

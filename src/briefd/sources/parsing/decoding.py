"""From bytes to text."""

from w3lib.encoding import html_to_unicode, to_unicode

from briefd.net.document import Document

_LOST = "\N{REPLACEMENT CHARACTER}"


def decode(document: Document) -> str:
    if document.encoding:
        return to_unicode(document.body, document.encoding).removeprefix("\ufeff")
    content_type = document.charset and f"text/html; charset={document.charset}"
    return html_to_unicode(content_type, document.body, url=document.url or None)[1]


def garbled(text: str, document: Document) -> int:
    """How many characters a wrong encoding has cost. One that is cut in two, as at a summary's end, does not count."""
    lost = text.count(_LOST) - document.body.count(_LOST.encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return lost if lost > max(1, beyond_ascii / 4) else 0

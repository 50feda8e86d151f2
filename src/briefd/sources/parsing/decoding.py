"""From bytes to text."""

from briefd.net.document import Document

_LOST = "\N{REPLACEMENT CHARACTER}"


def decode(document: Document) -> str:
    from w3lib.encoding import html_to_unicode, to_unicode

    if document.encoding:
        return to_unicode(document.body, document.encoding).removeprefix("\ufeff")
    content_type = document.charset and f"text/html; charset={document.charset}"
    return html_to_unicode(content_type, document.body, url=document.url or None)[1]


def garbled(text: str, document: Document) -> int:
    """How many characters a wrong encoding has cost. One that is cut in two, as at a summary's end, does not count."""
    as_utf_8 = document.body.decode("utf-8-sig", "replace")
    if _LOST not in as_utf_8 and as_utf_8 != text and "\0" not in as_utf_8 and not document.encoding:
        return _beyond_ascii(as_utf_8)  # It is UTF-8, and labelled as something else.
    lost = text.count(_LOST) - document.body.count(_LOST.encode())
    return lost if lost > max(1, _beyond_ascii(text) / 4) else 0


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))

"""A small web site on loopback, and things to serve on it."""

import io
import ssl
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.message import Message
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from xml.sax.saxutils import escape, quoteattr

# A function gives the body in chunks, which are sent as they come and without a length.
Body = str | bytes | Callable[[], Iterable[bytes]]

_RSS_TAGS = {"title": "title", "link": "link", "description": "description", "published": "pubDate"}


@dataclass(frozen=True)
class Request:
    # With its query.
    path: str
    headers: Message
    status: int


@dataclass(frozen=True)
class _Page:
    body: Body
    status: int
    headers: Mapping[str, str]


class Site:
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.requests: list[Request] = []
        # Set when the site closes. A body that is meant to hang waits for it.
        self.closed = threading.Event()
        self._pages: dict[str, _Page] = {}
        self._once: dict[str, list[_Page]] = {}
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
            self.url = f"https://localhost:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(
        self,
        path: str,
        body: Body = "",
        *,
        content_type: str | None = None,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        once: bool = False,
    ) -> str:
        """Answer `path` like this from now on, or just `once`. Gives the page's address."""
        labelled = {"Content-Type": content_type} if content_type else {}
        page = _Page(body, status, {**labelled, **(headers or {})})
        if once:
            self._once.setdefault(path, []).append(page)
        else:
            self._pages[path] = page
        return self.url + path

    def redirect(self, path: str, to: str) -> str:
        return self.serve(path, status=302, headers={"Location": to})

    def answer(self, path: str, headers: Message) -> _Page:
        if self._once.get(path):
            page = self._once[path].pop(0)
        else:
            page = self._pages.get(path) or self._pages.get(path.partition("?")[0]) or _Page("", 404, {})
        for given, asked in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
            if given in page.headers and page.headers[given] == headers[asked]:
                page = _Page("", 304, {})
        self.requests.append(Request(path, headers, page.status))
        return page


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    site: Site


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        page = self.server.site.answer(self.path, self.headers)
        body = page.body.encode() if isinstance(page.body, str) else page.body
        length = {} if callable(body) else {"Content-Length": str(len(body))}
        with suppress(ConnectionError):  # The client may hang up, as it should on an endless body.
            self.send_response(page.status)
            for name, value in {**length, **page.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in body() if callable(body) else [body]:
                self.wfile.write(chunk)

    def log_message(self, *_: Any) -> None:
        pass


def rss(items: Iterable[Mapping[str, Any]]) -> str:
    """A feed of items with any of: title, link, description, id, published (a datetime, or text)."""
    entries = "\n".join(f"<item>{''.join(_element(*pair) for pair in item.items())}</item>" for item in items)
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<rss version="2.0"><channel><title>A feed</title>\n{entries}\n</channel></rss>\n'
    )


def opml(feeds: Mapping[str, str]) -> str:
    """A list of feeds, from their titles and addresses."""
    outlines = (f"<outline text={quoteattr(title)} xmlUrl={quoteattr(url)}/>" for title, url in feeds.items())
    return f'<opml version="2.0"><body>{"".join(outlines)}</body></opml>'


def _element(key: str, value: object) -> str:
    text = escape(format_datetime(value) if isinstance(value, datetime) else str(value))
    if key == "id":
        return f'<guid isPermaLink="false">{text}</guid>'
    return f"<{_RSS_TAGS[key]}>{text}</{_RSS_TAGS[key]}>"


def article(html: str) -> str:
    """A page whose main text starts with `html`."""
    filler = "".join(f"<p>Paragraph {n} tells more of the story, at some length.</p>" for n in range(6))
    return (
        "<!doctype html><html><head><title>An article</title></head><body><nav><a href='/'>Home</a></nav>"
        f"<article><p>{html}</p>{filler}</article></body></html>"
    )


def pdf(words: str) -> bytes:
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def table(**entries: object) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, content, file = PdfWriter(), StreamObject(), io.BytesIO()
    font = table(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    content.set_data(f"BT /F1 12 Tf 20 100 Td ({words}) Tj ET".encode())
    page = writer.add_blank_page(200, 200)
    page.update(table(Resources=table(Font=table(F1=font))))
    page.replace_contents(content)
    writer.write(file)
    return file.getvalue()

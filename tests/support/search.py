"""SearXNG, Brave or Tavily on loopback. Like the real ones, it refuses a wrong request or a wrong key.

with SearchService("brave") as search:
    search.set_up(home)
    search.results = [Result("Otters are back", "https://post.example/otters", "Three families.", now())]
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.message import Message
from email.utils import format_datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from briefd.core.clock import now

SERVICES = ("searxng", "brave", "tavily")
KEY = "k3y-f0r-the-search-0123456789"

_ENDPOINTS = {"searxng": "/search", "brave": "/res/v1/web/search", "tavily": "/search"}
_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}
_FRESHNESS = {"pd": "day", "pw": "week", "pm": "month", "py": "year"}
_BRAVE_LANGUAGE = re.compile(
    "ar|eu|bn|bg|ca|zh-han[st]|hr|cs|da|nl|en|en-gb|et|fi|fr|gl|de|gu|he|hi|hu|is|it|jp|kn|ko|lv|lt|ms|ml|mr|nb"
    "|pl|pt-br|pt-pt|pa|ro|ru|sr|sk|sl|es|sv|ta|te|th|tr|uk|vi"
)


@dataclass(frozen=True)
class Result:
    title: str
    url: str
    text: str = ""
    published: datetime | None = None


@dataclass(frozen=True)
class Reply:
    status: int
    # A str is sent as it stands, and anything else as JSON.
    body: object = ""
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    # Those of the address, or of the JSON body.
    parameters: dict[str, Any]
    headers: Message

    @property
    def words(self) -> str:
        return self.parameters.get("q") or self.parameters.get("query") or ""

    @property
    def period(self) -> str | None:
        return self.parameters.get("time_range") or _FRESHNESS.get(self.parameters.get("freshness"))


class SearchService:
    def __init__(self, service: str = "searxng", sub_path: str = "") -> None:
        self.service = service
        # What any search finds, or what each one does, by its words. A period leaves out the older ones.
        self.results: list[Result] | dict[str, list[Result]] = []
        # Given in place of an answer: these in turn, and then `reply` for good.
        self.next_replies: list[Reply] = []
        self.reply: Reply | None = None
        self.requests: list[Request] = []
        self._endpoint = sub_path + _ENDPOINTS[service]
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.answer = self._answer
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}{sub_path}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self) -> dict[str, Any]:
        """The table for `[search]`."""
        return {"service": self.service, "url": self.url}

    def set_up(self, home, **other_settings) -> None:
        """Write the home's settings, and add the key to its .env."""
        home.settings(search=self.settings, **other_settings)
        env = home.root / ".env"
        if self.service != "searxng":
            before = env.read_text() if env.exists() else ""
            home.write(".env", f"{before}\n{self.service.upper()}_API_KEY={KEY}\n")

    def _answer(self, request: Request) -> Reply:
        self.requests.append(request)
        if self.next_replies:
            return self.next_replies.pop(0)
        if self.reply:
            return self.reply
        if request.path != self._endpoint:
            return Reply(404, "<h1>Page not found</h1>")
        answer = {"searxng": _searxng, "brave": _brave, "tavily": _tavily}[self.service]
        return answer(request, self._found(request))

    def _found(self, request: Request) -> list[Result]:
        results = self.results.get(request.words, []) if isinstance(self.results, dict) else self.results
        if request.period not in _DAYS:
            return results
        oldest = now() - timedelta(days=_DAYS[request.period])
        return [each for each in results if not each.published or each.published >= oldest]


def brave_error(status: int, code: str, detail: str) -> Reply:
    return Reply(
        status, {"type": "ErrorResponse", "error": {"status": status, "code": code, "detail": detail}}
    )


def tavily_error(status: int, detail: str) -> Reply:
    return Reply(status, {"detail": {"error": detail}})


def _searxng(request: Request, found: list[Result]) -> Reply:
    given = request.parameters
    if given.get("format") != "json":
        return Reply(200, "<!DOCTYPE html><title>SearXNG</title>")
    if not given.get("q"):
        return Reply(400, {"error": "No query"})
    for name, valid in (("language", r"[a-z]{2,3}(-[a-zA-Z]{2})?"), ("time_range", "day|week|month|year|")):
        if name in given and not re.fullmatch(valid, given[name]):
            return Reply(400, {"error": f'Invalid value "{given[name]}" for parameter {name}'})
    results = [
        {"url": each.url, "title": each.title, "content": each.text, "publishedDate": _bare(each.published)}
        for each in found
    ]
    return Reply(200, {"query": given["q"], "results": results, "answers": [], "unresponsive_engines": []})


def _brave(request: Request, found: list[Result]) -> Reply:
    given, words = request.parameters, request.parameters.get("q", "")
    count = given.get("count", "20")
    is_valid = (
        request.method == "GET"
        and "X-Subscription-Token" in request.headers
        and request.headers.get("Accept", "*/*") in ("application/json", "*/*")
        and 0 < len(words) <= 400
        and len(words.split()) <= 50
        and count in map(str, range(1, 21))
        and given.get("freshness", "pd") in _FRESHNESS
        and _BRAVE_LANGUAGE.fullmatch(given.get("search_lang", "en"))
    )
    if not is_valid:
        return brave_error(422, "VALIDATION", "Unable to validate request parameter(s)")
    if request.headers["X-Subscription-Token"] != KEY:
        return brave_error(422, "SUBSCRIPTION_TOKEN_INVALID", "The provided subscription token is invalid.")
    results = [
        {"url": each.url, "title": each.title, "description": _highlighted(each.text)}
        | ({"page_age": _bare(each.published)} if each.published else {})
        for each in found[: int(count)]
    ]
    web = {"web": {"type": "search", "results": results}} if results else {}
    return Reply(200, {"type": "search", "query": {"original": words}, **web})


def _tavily(request: Request, found: list[Result]) -> Reply:
    given = request.parameters
    topic, most = given.get("topic", "general"), given.get("max_results", 5)
    if request.method != "POST":
        return Reply(405, {"detail": "Method Not Allowed"})
    if request.headers["Authorization"] != f"Bearer {KEY}":
        return tavily_error(401, "Unauthorized: missing or invalid API key.")
    if len(given.get("query", "")) > 400:
        return tavily_error(400, "Query is too long. Max query length is 400 characters.")
    is_valid = given.get("query") and topic in ("general", "news", "finance") and most in range(21)
    if not is_valid or given.get("time_range", "day") not in _DAYS:
        return tavily_error(400, "Invalid request.")
    results = [{"url": each.url, "title": each.title, "content": each.text, "score": 0.8} for each in found]
    for result, each in zip(results, found, strict=True):
        if topic == "news" and each.published:
            result["published_date"] = format_datetime(each.published.astimezone(UTC), usegmt=True)
    return Reply(200, {"query": given["query"], "answer": None, "results": results[:most]})


def _bare(moment: datetime | None) -> str | None:
    return moment and f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}"


def _highlighted(text: str) -> str:
    first, space, rest = escape(text).partition(" ")
    return text and f"<strong>{first}</strong>{space}{rest}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._reply(dict(parse_qsl(urlsplit(self.path).query)))

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self._reply(json.loads(body) if self.headers.get_content_type() == "application/json" else {})

    def _reply(self, parameters: dict[str, Any]) -> None:
        reply = self.server.answer(Request(self.command, urlsplit(self.path).path, parameters, self.headers))
        is_text = isinstance(reply.body, str)
        body = (reply.body if is_text else json.dumps(reply.body)).encode()
        usual = {"Content-Type": "text/html" if is_text else "application/json", "Content-Length": len(body)}
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in (usual | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass

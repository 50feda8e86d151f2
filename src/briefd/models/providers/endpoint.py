"""A card's server: where it is, and one exchange with it, whatever the dialect."""

import asyncio
import json
import posixpath
import ssl
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import lru_cache

import httpx2

from briefd import __version__
from briefd.config.env import expand
from briefd.core.errors import ConfigError
from briefd.models.card import Card
from briefd.models.messages import Reply
from briefd.models.providers.advice import refused, unreachable
from briefd.models.providers.events import EventParser, GarbledEvent, carries_output
from briefd.models.providers.loose_json import Json, decoded, table
from briefd.models.providers.reply_builder import ReplyBuilder
from briefd.net import authorities, proxies

# In place of the OpenAI SDK's defaults, which take in organisations, tokens and headers from the environment.
HEADERS = {
    "Accept": "application/json",
    "Content-Type": "application/json",
    "User-Agent": f"briefd/{__version__}",
}
# A model on a CPU may read for minutes before its first word. The run's deadline bounds the whole.
TIMEOUT = httpx2.Timeout(900, connect=15)
# How long a stream may stay open after its last event. Reading to the end keeps the connection for reuse.
_LINGER = 1.0
BROKEN = (httpx2.RequestError, ssl.SSLError, TimeoutError, GarbledEvent, proxies.NOT_SOCKS)


class Endpoint(ABC):
    # What a connection that fails raises.
    broken: tuple[type[Exception], ...] = BROKEN

    def __init__(self, card: Card) -> None:
        self.base = _base_url(card)
        local = self.base.host in ("localhost", "127.0.0.1", "::1")
        # Redirects are not followed: they could carry the key to another host.
        try:
            self.http = httpx2.AsyncClient(verify=authorities.trusted(), trust_env=not local, timeout=TIMEOUT)
        except proxies.UNUSABLE as error:
            raise ConfigError(
                f'The model "{card.key}" is not asked, as a proxy\'s address cannot be used. {proxies.ADVICE}'
            ) from error

    @abstractmethod
    async def open(self, card: Card, url: str, content: bytes | None) -> httpx2.Response:
        """POST `content`, or GET without any. Returns once the headers are in, whatever the status."""

    async def close(self) -> None:
        await self.http.aclose()

    async def get(self, card: Card, path: str) -> object | None:
        try:
            async with aclosing(await self.open(card, _url(self.base, path), None)) as response:
                await response.aread()
        except self.broken as error:
            raise unreachable(card, error) from error
        if response.is_success:
            return decoded(response.content)
        if response.status_code in (404, 405, 501):
            return None
        raise refused(card, response.status_code, response.text, response.headers)

    async def exchange(
        self, card: Card, path: str, body: Json, builder: ReplyBuilder, on_output: Callable[[], None]
    ) -> Reply:
        sent = {name: value for name, value in (body | card.extra_body).items() if name not in card.omit}
        content = json.dumps(sent, ensure_ascii=False, separators=(",", ":"), default=str)
        try:
            response = await self.open(card, _url(self.base, path), content.encode(errors="replace"))
            async with aclosing(response):
                if not response.is_success:
                    raise refused(card, response.status_code, await _error_text(response), response.headers)
                await _ResponseReader(card, response, builder, on_output).read(self.broken)
        except self.broken as error:
            raise unreachable(card, error) from error
        return builder.reply()


class _ResponseReader:
    """Reads a 200 into a builder. It may hold a stream, a whole reply or an error, whichever was asked for."""

    def __init__(
        self, card: Card, response: httpx2.Response, builder: ReplyBuilder, on_output: Callable[[], None]
    ) -> None:
        self._card = card
        self._response = response
        self._builder = builder
        self._on_output = on_output
        self._parser = EventParser()
        self._streamed = False

    async def read(self, broken: tuple[type[Exception], ...]) -> None:
        try:
            await self._read_events()
        except broken:
            # A stream that broke midway is a reply without a finish.
            if not (self._streamed or self._parser.done):
                raise
        if not self._streamed:
            self._read_whole()
        elif self._parser.plain:
            self._check(table(decoded(self._parser.plain)))

    async def _read_events(self) -> None:
        async with asyncio.timeout(None) as linger:
            async for chunk in self._response.aiter_bytes():
                for event in self._parser.feed(chunk):
                    self._add(event)
                if (self._parser.done or self._builder.ended) and linger.when() is None:
                    linger.reschedule(asyncio.get_running_loop().time() + _LINGER)
        for event in self._parser.flush():
            self._add(event)

    def _add(self, event: Json) -> None:
        self._check(event)
        self._streamed = True
        self._builder.add_event(event)
        if carries_output(event):
            self._on_output()

    def _read_whole(self) -> None:
        plain = self._parser.plain
        body = decoded(plain)
        if body is None and plain[:1] in (b"", b"{"):
            raise unreachable(self._card, "it closed the connection before it had answered")
        self._check(table(body))
        if not self._builder.add_whole(table(body)):
            raise refused(self._card, 200, plain.decode(errors="replace"), self._response.headers)

    def _check(self, event: Json) -> None:
        if error := self._builder.error_in(event):
            raise refused(self._card, 200, error, self._response.headers)


async def _error_text(response: httpx2.Response) -> str:
    """As much of it as arrives. The status of a refusal counts even if its body breaks off."""
    body = bytearray()
    with suppress(*BROKEN):
        async for chunk in response.aiter_bytes():
            body += chunk
    return body.decode(response.encoding or "utf-8", "replace")


@lru_cache(maxsize=32)
def _url(base: httpx2.URL, path: str) -> str:
    path, _, query = path.partition("?")
    url = base.copy_with(path=posixpath.normpath(f"{base.path.rstrip('/')}/{path.lstrip('/')}"))
    return str(url.copy_merge_params(query) if query else url)


def _base_url(card: Card) -> httpx2.URL:
    wrong = ConfigError(
        f'The base_url of the model "{card.key}", {card.base_url}, is not a web address. '
        "Write one such as https://host/v1."
    )
    try:
        url = httpx2.URL(expand(card.base_url or ""))
    except httpx2.InvalidURL:
        raise wrong from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise wrong
    return url

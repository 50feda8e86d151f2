"""A card's server: where it is, and one exchange with it, whatever the dialect."""

import json
import posixpath
import ssl
from abc import ABC, abstractmethod
from contextlib import aclosing, suppress
from functools import lru_cache

import httpx2

from briefd import __version__
from briefd.core.errors import ConfigError
from briefd.models.card import Card
from briefd.models.loose_json import Json, decoded
from briefd.models.messages import Reply, Request
from briefd.models.providers.advice import refused, unreachable
from briefd.models.providers.events import GarbledEvent
from briefd.models.providers.reply_builder import ReplyBuilder
from briefd.models.providers.response_reader import ResponseReader, limit_error, limit_page
from briefd.net import authorities, proxies

# In place of the OpenAI SDK's defaults, which take in organisations, tokens and headers from the environment.
HEADERS = {
    "Accept": "application/json",
    "Content-Type": "application/json",
    "User-Agent": f"briefd/{__version__}",
}
# A model on a CPU may read for minutes before its first word. The run's deadline bounds the whole.
TIMEOUT = httpx2.Timeout(900, connect=15)
BROKEN = (httpx2.RequestError, ssl.SSLError, TimeoutError, GarbledEvent, proxies.NOT_SOCKS)


class Endpoint(ABC):
    # What a connection that fails raises.
    broken: tuple[type[Exception], ...] = BROKEN

    def __init__(self, card: Card) -> None:
        self.base = _base_url(card)
        local = self.base.host in ("localhost", "127.0.0.1", "::1")
        # Redirects are not followed: they could carry the key to another host.
        try:
            self.http = httpx2.AsyncClient(
                verify=authorities.trusted(),
                trust_env=not local,
                timeout=TIMEOUT,
                event_hooks={"response": [limit_error]},
            )
        except proxies.UNUSABLE as error:
            raise ConfigError(
                f'The model "{card.key}" is not asked, as a proxy\'s address cannot be used. {proxies.ADVICE}'
            ) from error

    @abstractmethod
    async def open(self, card: Card, url: str, content: bytes | None) -> httpx2.Response:
        """POST `content`, or GET without any. Returns once the headers are in, whatever the status."""

    async def close(self) -> None:
        await self.http.aclose()

    async def look_up(self, card: Card, path: str, question: Json | None = None) -> object | None:
        content = json.dumps(question).encode() if question else None
        try:
            async with aclosing(await self.open(card, _url(self.base, path), content)) as response:
                limit_page(response)
                await response.aread()
        except self.broken as error:
            raise unreachable(card, error) from error
        if response.is_success:
            return decoded(response.content)
        if response.status_code in (404, 405, 501):
            return None
        raise refused(card, response.status_code, response.text, response.headers)

    async def exchange(
        self, card: Card, path: str, body: Json, builder: ReplyBuilder, request: Request
    ) -> Reply:
        sent = {name: value for name, value in (body | card.extra_body).items() if name not in card.omit}
        content = json.dumps(sent, ensure_ascii=False, separators=(",", ":"), default=str)
        try:
            response = await self.open(card, _url(self.base, path), content.encode(errors="replace"))
            async with aclosing(response):
                if not response.is_success:
                    raise refused(card, response.status_code, await _error_text(response), response.headers)
                await ResponseReader(card, response, builder, request).read(self.broken)
        except self.broken as error:
            raise unreachable(card, error) from error
        return builder.reply()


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
        url = httpx2.URL(card.address)
    except httpx2.InvalidURL:
        raise wrong from None
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise wrong
    return url

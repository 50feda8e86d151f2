"""Reading a server's answer, up to a size that no honest one reaches."""

import asyncio
from collections.abc import AsyncIterator

import httpx2

from briefd.models.card import Card
from briefd.models.errors import ProviderError, Refusal, RefusalKind
from briefd.models.loose_json import Json, decoded, table
from briefd.models.messages import Request
from briefd.models.providers.advice import refused, unreachable
from briefd.models.providers.events import EventParser, carries_output
from briefd.models.providers.reply_builder import ReplyBuilder

# How long a stream may stay open after its last event. Reading to the end keeps the connection for reuse.
_LINGER = 1.0
_MB = 1_000_000
# For an error's body or a listing.
_LARGEST_PAGE = 16 * _MB


def largest_reply(max_tokens: int) -> int:
    """In bytes. A stream wraps each token in an event of a few hundred."""
    return min(4 * _MB + 1000 * max_tokens, 64 * _MB)


def limit_page(response: httpx2.Response) -> None:
    if isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _Head(response.stream)


async def limit_error(response: httpx2.Response) -> None:
    """A hook of the HTTP client, since the OpenAI SDK reads an error's body before briefd sees it."""
    if not response.is_success:
        limit_page(response)


class _Head(httpx2.AsyncByteStream):
    def __init__(self, whole: httpx2.AsyncByteStream) -> None:
        self._whole = whole

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._whole:
            yield chunk
            size += len(chunk)
            if size > _LARGEST_PAGE:
                return

    async def aclose(self) -> None:
        await self._whole.aclose()


class ResponseReader:
    """Reads a 200 into a builder. It may hold a stream, a whole reply or an error, whichever was asked for."""

    def __init__(
        self, card: Card, response: httpx2.Response, builder: ReplyBuilder, request: Request
    ) -> None:
        self._card = card
        self._response = response
        self._builder = builder
        self._request = request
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
        size, largest = 0, largest_reply(self._request.max_tokens)
        async with asyncio.timeout(None) as linger:
            async for chunk in self._response.aiter_bytes():
                size += len(chunk)
                if size > largest:
                    raise self._too_large(largest)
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
            self._request.on_output(self._builder.reply)

    def _read_whole(self) -> None:
        plain = self._parser.plain
        body = decoded(plain)
        if body is None and plain[:1] in (b"", b"{"):
            raise unreachable(self._card, "it closed the connection before it had answered")
        self._check(table(body))
        if not self._builder.add_whole(table(body)):
            raise refused(self._card, 200, plain.decode(errors="replace"), self._response.headers)

    def _too_large(self, largest: int) -> ProviderError:
        card, asked = self._card, self._request.max_tokens
        said = f"it sent more than {largest / _MB:.0f} MB for a reply of at most {asked:,} tokens"
        return ProviderError(
            Refusal(RefusalKind.BAD_REQUEST, said),
            f'The model "{card.key}" was cut off: {said}. Its server does not keep the output limit. '
            "Check the card's max_tokens_field and base_url, or give the task fallback_models.",
        )

    def _check(self, event: Json) -> None:
        if error := self._builder.error_in(event):
            raise refused(self._card, 200, error, self._response.headers)

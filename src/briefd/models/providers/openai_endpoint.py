"""The OpenAI SDK as a transport, for Chat Completions and Responses."""

import httpx2
import openai

from briefd.models.card import Card
from briefd.models.providers.endpoint import BROKEN, HEADERS, TIMEOUT, Endpoint


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {**HEADERS}


class OpenAIEndpoint(Endpoint):
    broken = (*BROKEN, openai.APIConnectionError)

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        # Each request brings its own key. This one only keeps the SDK from looking for another.
        self._client = _Client(
            api_key="unused", base_url=self.base, http_client=self.http, timeout=TIMEOUT, max_retries=0
        )

    async def open(self, card: Card, url: str, content: bytes | None) -> httpx2.Response:
        key = card.api_key()
        headers = card.with_headers({"Authorization": f"Bearer {key}"} if key else {})
        # The SDK merges names in any case, and the last one wins.
        options: openai.RequestOptions = {"headers": {"Authorization": openai.omit, **headers}}
        try:
            if content is None:
                return await self._client.get(url, cast_to=httpx2.Response, options=options, stream=True)
            response: httpx2.Response = await self._client.post(  # type: ignore[type-var]
                url, cast_to=httpx2.Response, content=content, options=options, stream=True
            )
        except openai.APIStatusError as error:
            return error.response
        return response

"""The Anthropic SDK as a transport."""

import anthropic
import httpx2

from briefd.models.card import Card
from briefd.models.providers.endpoint import BROKEN, HEADERS, TIMEOUT, Endpoint


class _Client(anthropic.AsyncAnthropic):
    @property
    def default_headers(self) -> dict[str, str | anthropic.Omit]:
        return {**HEADERS, "anthropic-version": "2023-06-01"}


class AnthropicEndpoint(Endpoint):
    broken = (*BROKEN, anthropic.APIConnectionError)

    def __init__(self, card: Card) -> None:
        super().__init__(card)
        self.base = self.base.copy_with(path=self.base.path.rstrip("/").removesuffix("/v1") + "/v1")
        # Each request brings its own key. This one only keeps the SDK from looking for another.
        self._client = _Client(
            api_key="unused",
            base_url=self.base,
            http_client=self.http,
            timeout=TIMEOUT,
            max_retries=0,
            open_telemetry=False,
        )
        # The SDK offers no way to turn ANTHROPIC_CUSTOM_HEADERS off.
        self._client._custom_headers = {}

    async def open(self, card: Card, url: str, content: bytes | None) -> httpx2.Response:
        options: anthropic.RequestOptions = {"headers": {"Authorization": anthropic.omit}}
        if key := card.api_key():
            # Compatible servers read one or the other.
            options = {"headers": {"Authorization": f"Bearer {key}", "X-Api-Key": key}}
        try:
            if content is None:
                return await self._client.get(url, cast_to=httpx2.Response, options=options)
            response: httpx2.Response = await self._client.post(  # type: ignore[type-var]
                url, cast_to=httpx2.Response, content=content, options=options, stream=True
            )
        except anthropic.APIStatusError as error:
            return error.response
        return response

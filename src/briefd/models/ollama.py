"""What Ollama tells of its models through its own API, which lies beside the one that a card points at."""

import asyncio
import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from briefd.core.errors import ConfigError
from briefd.core.links import is_web_link
from briefd.models.card import Card
from briefd.models.errors import ProviderError, RefusalKind
from briefd.models.known_providers import provider_named
from briefd.models.loose_json import Json, number, string, table, tables
from briefd.models.providers import Provider

# For a page that a server has at hand.
_PATIENCE = 3
_EVERY_INTERFACE = (None, "0.0.0.0", "::")
_SAMPLING = re.compile(r"^(temperature|top_p) +(\d+(?:\.\d+)?)$", re.MULTILINE)


class NoAnswer(Exception):
    """So it is not known whether the server is an Ollama."""


@dataclass(frozen=True)
class OllamaModel:
    id: str
    # Each of these three is None where Ollama does not say.
    capabilities: list[str] | None
    parameters: int | None
    trained_window: int | None
    # Run by Ollama's cloud service, and not on its machine.
    is_remote: bool
    # The model's own settings that `/v1` replaces with 1.0, unless a request gives them.
    sampling: dict[str, float]

    def can(self, capability: str) -> bool:
        return self.capabilities is None or capability in self.capabilities


def address_here() -> str:
    """From OLLAMA_HOST, as Ollama reads it: any part may be left out, and a scheme brings its own port."""
    host = os.environ.get("OLLAMA_HOST", "").strip(" '\"")
    wrong = ConfigError("OLLAMA_HOST is no address. Write it as HOST:PORT.")
    try:
        parts = urlsplit(host if "://" in host else f"//{host}")
        port = parts.port or (None if parts.scheme else 11434)
    except ValueError:
        raise wrong from None
    name = "127.0.0.1" if parts.hostname in _EVERY_INTERFACE else parts.hostname or ""
    place = (f"[{name}]" if ":" in name else name) + (f":{port}" if port else "")
    address = f"{parts.scheme or 'http'}://{place}{parts.path.rstrip('/').removesuffix('/v1')}/v1"
    if not is_web_link(address):
        raise wrong
    return address


def names_ollama(provider: object) -> bool:
    return provider_named(provider) is provider_named("ollama")


def may_be_ollama(card: Card) -> bool:
    """Hosted services are not asked for pages that they do not have."""
    if card.api_type == "embedded":
        return False
    return names_ollama(card.provider) or not card.address.startswith("https:")


class Ollama:
    def __init__(self, provider: Provider, card: Card) -> None:
        self._provider = provider
        self._card = card
        # Why it last refused a page.
        self.refusal: str | None = None

    async def is_there(self) -> bool:
        """Raises `NoAnswer`."""
        try:
            async with asyncio.timeout(_PATIENCE):
                return isinstance((await self._page("ps")).get("models"), list)
        except TimeoutError:
            raise NoAnswer("it did not answer in time") from None

    async def loaded_window(self, model: str) -> int | None:
        """Loads the model first: another program may have it loaded with a window that `/v1` would not get."""
        await self._page("generate", {"model": model, "stream": False})
        for entry in tables((await self._page("ps")).get("models")):
            if is_same_model(model, string(entry.get("name") or entry.get("model"))):
                return number(entry.get("context_length")) or None
        return None

    async def installed(self) -> list[str]:
        """Those that are loaded, then the others from the newest down."""
        entries = [
            entry for page in ("ps", "tags") for entry in tables((await self._page(page)).get("models"))
        ]
        return list(dict.fromkeys(filter(None, (string(entry.get("name")) for entry in entries))))

    async def describe(self, model: str) -> OllamaModel:
        shown = await self._page("show", {"model": model})
        facts, capabilities = table(shown.get("model_info")), shown.get("capabilities")
        parameters = facts.get("general.parameter_count")
        return OllamaModel(
            model,
            list(map(str, capabilities)) if isinstance(capabilities, list) else None,
            parameters if isinstance(parameters, int) else None,
            number(facts.get(f"{facts.get('general.architecture')}.context_length")) or None,
            bool(shown.get("remote_host")),
            {name: float(value) for name, value in _SAMPLING.findall(string(shown.get("parameters")))},
        )

    async def _page(self, name: str, question: Json | None = None) -> Json:
        """Empty if it is refused. Whatever is wrong with the model or the key, its first request will say."""
        try:
            return table(await self._provider.look_up(self._card, f"../api/{name}", question))
        except ProviderError as error:
            if error.refusal.kind is RefusalKind.UNREACHABLE:
                raise NoAnswer(error.refusal.said) from error
            self.refusal = error.refusal.said
            return {}


def is_same_model(one: str, other: str) -> bool:
    return one.lower().removesuffix(":latest") == other.lower().removesuffix(":latest")

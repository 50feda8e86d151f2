"""Filling a card from what a server of the user's own says about its models."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from briefd.core.errors import Failure
from briefd.core.text import one_line, suggestion
from briefd.models.card import Card
from briefd.models.ollama import NoAnswer, Ollama, OllamaModel, is_same_model, may_be_ollama
from briefd.models.probe.listing import limits_in, pages
from briefd.models.providers import Provider, connect
from briefd.models.router_prefix import id_without_prefix

# Ollama loads the model to tell its window.
_PATIENCE = 120
# Ollama has no output limit but the window, of which the input needs the other half.
_MOST_OUTPUT = 16_384
# In parameters. docs/models.md has the scorecards of two such models.
_WEAK_BELOW = 1_000_000_000


@dataclass
class Listed:
    # By the card's field.
    fields: dict[str, object] = field(default_factory=dict)
    # Those that the card gives, in a form that the server would refuse.
    mended: dict[str, object] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


async def listed_for(card: Card) -> Listed:
    """A server that cannot be asked is a note, since the card may be made before the server is."""
    try:
        if not may_be_ollama(card):
            return Listed()
        async with _asking(card) as provider:
            ollama = Ollama(provider, card)
            if await ollama.is_there():
                return await _from_ollama(ollama, card)
            return await _from_listing(provider, card)
    except NoAnswer as reason:
        return Listed(
            notes=[f"The card got no limits from {card.base_url}, which cannot be reached: {reason}."]
        )
    except Failure as failure:
        return Listed(notes=[f"The card got no limits from its server. {failure.message}"])


async def likeliest_model(card: Card) -> str | None:
    """Of the Ollama at the card's address, if there is one: the first that can chat, with tools if any can."""
    try:
        async with _asking(card) as provider:
            ollama = Ollama(provider, card)
            names = await ollama.installed() if await ollama.is_there() else []
            models = [await ollama.describe(name) for name in names]
    except NoAnswer:
        return None
    usable = [model for model in models if model.can("completion") and not model.is_remote]
    return max(usable, key=lambda model: model.can("tools")).id if usable else None


@asynccontextmanager
async def _asking(card: Card) -> AsyncIterator[Provider]:
    provider = connect(card)
    try:
        async with asyncio.timeout(_PATIENCE):
            yield provider
    except TimeoutError:
        raise NoAnswer("it did not answer in time") from None
    finally:
        await provider.close()


async def _from_ollama(ollama: Ollama, card: Card) -> Listed:
    listed = Listed({"provider": "ollama"})
    if card.api_type != "anthropic" and not urlsplit(card.address).path.rstrip("/").endswith("/v1"):
        root, mark, query = (card.base_url or "").partition("?")
        listed.mended["base_url"] = f"{root.rstrip('/').removesuffix('/api')}/v1{mark}{query}"
    installed = await ollama.installed()
    ids = filter(None, [card.id, id_without_prefix(card)])
    if not (
        found := next((each for each in ids if any(is_same_model(each, name) for name in installed)), None)
    ):
        advice = suggestion(card.id, [one_line(name, 120) for name in installed]) if installed else ""
        listed.notes.append(
            f'This Ollama has no model "{card.id}". {advice} Get it with `ollama pull {card.id}`, '
            f"or run: briefd models set {card.key} id ID"
        )
        return listed
    if found != card.id:
        listed.mended["id"] = found
    model = await ollama.describe(found)
    if model.can("completion"):
        listed.fields |= _described(model)
        await _add_limits(listed, ollama, model, card)
    else:
        listed.notes.append(f'"{found}" cannot write text, by what Ollama says of it. Choose another model.')
    return listed


async def _add_limits(listed: Listed, ollama: Ollama, model: OllamaModel, card: Card) -> None:
    window = await ollama.loaded_window(model.id)
    if not window:
        if ollama.refusal:
            listed.notes.append(f'Ollama could not load "{model.id}": {ollama.refusal}')
        return
    output = min(window // 2, (card.context_window or window) // 2, _MOST_OUTPUT)
    listed.fields |= {"context_window": window, "max_tokens": output}
    if window < (model.trained_window or 0):
        listed.notes.append(
            f"Ollama loads it with a window of {window:,} tokens, of the {model.trained_window:,} that it was "
            "trained for. For more, start Ollama with a larger OLLAMA_CONTEXT_LENGTH, and run: "
            f"briefd models probe {card.key} --write"
        )


def _described(model: OllamaModel) -> dict[str, object]:
    fields: dict[str, object] = {} if model.is_remote else {"cost_input": 0, "cost_output": 0}
    if model.sampling:
        fields["extra_body"] = model.sampling
    if not model.can("tools"):
        fields["supports_function_calling"] = False
    if model.parameters and model.parameters < _WEAK_BELOW:
        fields["tags"] = ["weak"]
    return fields


async def _from_listing(provider: Provider, card: Card) -> Listed:
    for page in pages(card):
        if limits := limits_in(await provider.look_up(card, page), card.id):
            return Listed({**limits})
    return Listed()

"""The limits that a server publishes about its models, which cost nothing to read."""

from collections.abc import Iterator
from urllib.parse import quote

from briefd.models.card import Card

# By limit, the names that servers give it. The window that a model was trained for is not among them.
_NAMES = {
    "context_window": (
        "top_provider.context_length",
        "max_input_tokens",
        "context_window",
        "context_length",
        "max_context_length",
        "max_model_len",
        "meta.n_ctx",
        "default_generation_settings.n_ctx",
    ),
    "max_tokens": (
        "top_provider.max_completion_tokens",
        "max_completion_tokens",
        "max_output_tokens",
        "max_output_length",
        "max_tokens",
    ),
}


def pages(card: Card) -> list[str]:
    """Where to look: the API's own list, then llama.cpp's and LM Studio's."""
    own = "models?limit=1000" if card.api_type == "anthropic" else "models"
    return [own, f"../props?model={quote(card.id)}", "../api/v1/models"]


def limits_in(page: object, model: str) -> dict[str, int]:
    found: dict[str, int] = {}
    for entry in _entries(page, model):
        for limit, names in _NAMES.items():
            for value in (_at(entry, name) for name in names):
                if type(value) is int and 0 < value < 2**31:
                    found.setdefault(limit, value)
    return found


def _entries(page: object, model: str) -> Iterator[object]:
    if _at(page, "default_generation_settings"):
        yield page
    for entry in _list(page) + _list(_at(page, "data")) + _list(_at(page, "models")):
        names = [_at(entry, name) for name in ("id", "name", "key")] + _list(_at(entry, "aliases"))
        if not any(name in (model, f"models/{model}", f"{model}:latest") for name in names):
            continue
        # LM Studio lists the trained window beside the loaded one, which is the one that holds.
        if (loaded := _at(entry, "loaded_instances")) is None:
            yield entry
        yield from (_at(instance, "config") for instance in _list(loaded))


def _at(value: object, path: str) -> object:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []

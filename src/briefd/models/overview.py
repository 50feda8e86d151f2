"""Every card at a glance: its values, where they came from, and what stands in its way."""

from typing import Any

from briefd.config.env import secret_variable
from briefd.models.budget import ASSUMED
from briefd.models.card import Card
from briefd.models.registry import Registry, built_in


def overview(registry: Registry) -> list[dict[str, Any]]:
    problems, keys = registry.readable().problems(), registry.keys()
    return [
        {"key": key, "source": _source(registry, key), "problem": problems.get(key)}
        | (_broken() if key in problems else _sound(registry, registry.card(key)))
        for key in keys
    ]


def limits_left_out(card: Card) -> dict[str, int]:
    """The limits that a run would have to assume, with what it would assume."""
    return {name: assumed for name, assumed in ASSUMED.items() if getattr(card, name) is None}


def _source(registry: Registry, key: str) -> str:
    if key not in registry.custom:
        return "built-in"
    return "overridden" if key in built_in()["models"] else "custom"


def _sound(registry: Registry, card: Card) -> dict[str, Any]:
    fields = card.model_dump(mode="json")
    return fields | {
        "key_set": bool(secret_variable(card.api_key_env)) if card.api_key_env else None,
        "origins": {name: registry.origin(card.key, name) for name in fields},
    }


def _broken() -> dict[str, Any]:
    return {name: None for name in Card.model_fields if name != "key"} | {"key_set": None, "origins": {}}

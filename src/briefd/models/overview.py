"""Every card at a glance: its values, where they came from, and what stands in its way."""

from dataclasses import dataclass, field

from briefd.config.env import secret_variable
from briefd.models.budget import ASSUMED
from briefd.models.card import Card
from briefd.models.registry import Registry, built_in

_FIELDS = [name for name in Card.model_fields if name != "key"]


@dataclass(frozen=True)
class CardSummary:
    key: str
    source: str
    # A broken card has a problem in place of its values.
    card: Card | None
    problem: str | None = None
    # Whether its variable holds a key. None if it needs none.
    key_set: bool | None = None
    # Where each field got its value.
    origins: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, object]:
        values = self.card.model_dump(mode="json") if self.card else dict.fromkeys(_FIELDS)
        head = {"key": self.key, "source": self.source, "problem": self.problem}
        return {**head, **values, "key_set": self.key_set, "origins": self.origins}


def overview(registry: Registry) -> list[CardSummary]:
    problems, keys = registry.readable().problems(), registry.keys()
    return [_summary(registry, key, problems.get(key)) for key in keys]


def limits_left_out(card: Card) -> dict[str, int]:
    """The limits that a run would have to assume, with what it would assume."""
    return {name: assumed for name, assumed in ASSUMED.items() if getattr(card, name) is None}


def _source(registry: Registry, key: str) -> str:
    if key not in registry.custom:
        return "built-in"
    return "overridden" if key in built_in()["models"] else "custom"


def _summary(registry: Registry, key: str, problem: str | None) -> CardSummary:
    if problem:
        return CardSummary(key, _source(registry, key), None, problem)
    card = registry.card(key)
    key_set = bool(secret_variable(card.api_key_env)) if card.api_key_env else None
    origins = {name: registry.origin(key, name) for name in _FIELDS}
    return CardSummary(key, _source(registry, key), card, None, key_set, origins)

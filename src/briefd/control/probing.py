"""Measuring a model's limits."""

from dataclasses import dataclass

from briefd.config.home import Home
from briefd.models.card import Card
from briefd.models.probe.measure import Measured, probe, save_measured
from briefd.models.probe.requests import Consent
from briefd.models.registry import load_registry

LIMITS = ("context_window", "max_tokens")


@dataclass(frozen=True)
class Probed:
    card: Card
    measured: Measured
    # The names of the values that were saved.
    saved: list[str]

    @property
    def differs_from_card(self) -> bool:
        return any(getattr(self.card, limit) != value for limit, value in self.measured.limits.items())

    def to_json(self) -> dict[str, object]:
        found = self.measured
        return {
            "model": self.card.key,
            **{limit: found.limits.get(limit) for limit in LIMITS},
            "tokens_per_char": found.tokens_per_char,
            "card": {limit: getattr(self.card, limit) for limit in LIMITS},
            "methods": found.methods,
            "notes": found.notes,
            "cost": found.cost,
            "saved": self.saved,
        }


def find_card(home: Home, key: str) -> Card:
    return load_registry(home.cards_file).card(key)


async def probe_card(home: Home, card: Card, consent: Consent, *, write: bool) -> Probed:
    measured = await probe(card, consent)
    return Probed(card, measured, save_measured(home, card, measured) if write else [])

"""The built-in cards with the user's laid over them. One broken card never stops the others."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from briefd.config.files import is_there, read_toml, validate
from briefd.config.windows_paths import MANGLED, is_mangled_path
from briefd.core.errors import ConfigError
from briefd.core.text import one_line, suggestion
from briefd.models.card import Card
from briefd.models.known_providers import address_advice, derived_fields, is_blank

# What other tools call these fields.
_NAMED_ELSEWHERE = {"key": "api_key_env", "api_base": "base_url", "model": "id"}


@cache
def built_in() -> dict[str, Any]:
    """`as_of`, the date of the figures, and `models`."""
    return read_toml(Path(__file__).with_name("cards.toml"))


@dataclass(frozen=True)
class Registry:
    file: Path
    # The user's tables by key, as written.
    custom: dict[str, Any] = field(default_factory=dict)
    # Set if the file as a whole cannot be read, which leaves every card in doubt.
    problem: str | None = None
    # The cards that have been built, if they are kept.
    built: dict[str, Card] | None = field(default=None, compare=False)

    def remembering(self) -> Self:
        """One that builds each card once. It misses later changes to the environment."""
        return replace(self, built={})

    def keys(self) -> list[str]:
        return list(self.custom | built_in()["models"])

    def __contains__(self, key: str) -> bool:
        return key in self.custom or key in built_in()["models"]

    def place(self, key: str) -> str:
        return f"{self.file}: [models.{one_line(key, 120)}]"

    def readable(self) -> Self:
        if self.problem:
            raise ConfigError(self.problem)
        return self

    def require(self, key: str) -> None:
        if key not in self.readable():
            raise ConfigError(
                f'There is no model card "{key}". {suggestion(key, self.keys())} '
                f"`briefd models` lists the cards; yours go in {self.file}."
            )

    def own(self, key: str) -> dict[str, Any]:
        """The fields that the user gave the card, as written."""
        self.require(key)
        table = self.custom.get(key, {})
        if not isinstance(table, dict):
            raise ConfigError(f"{self.file}: models.{key} is not a card. Head each card [models.KEY].")
        return table

    def card(self, key: str) -> Card:
        if self.built is None:
            return self._build(key)
        if key not in self.built:
            self.built[key] = self._build(key)
        return self.built[key]

    def _build(self, key: str) -> Card:
        own, place = self.own(key), self.place(key)
        for name in own.keys() & _NAMED_ELSEWHERE.keys():
            raise ConfigError(f'{place}: unknown key "{name}". Did you mean "{_NAMED_ELSEWHERE[name]}"?')
        if isinstance(folder := own.get("id"), str) and is_mangled_path(folder):
            raise ConfigError(f"{place}: id: {MANGLED}")
        for name, value in own.items():
            if isinstance(value, dict) and "id" in value and name not in Card.model_fields:
                raise ConfigError(f'{place}: a name with a dot takes quotes: [models."{key}.{name}"].')
        fields = {name: value for layer in self._layers(key).values() for name, value in layer.items()}
        card = validate(Card, fields | {"key": key}, place)
        if card.api_type != "embedded" and not card.base_url:
            advice = address_advice(card.provider, card.api_type, card.api_key_env)
            raise ConfigError(f'{place}: the key "base_url" is missing. {advice}')
        return card

    def sound_custom_cards(self) -> dict[str, Card]:
        broken = self.problems()
        return {key: self.card(key) for key in self.custom if key not in broken}

    def problems(self) -> dict[str, str]:
        """What is wrong with each of the user's broken cards."""
        found = {}
        for key in self.custom:
            try:
                self.card(key)
            except ConfigError as error:
                found[key] = error.message
        return found

    def origin(self, key: str, name: str) -> str:
        """Where a card's field got its value."""
        origins = [origin for origin, layer in self._layers(key).items() if name in layer]
        return origins[-1] if origins else "unset"

    def _layers(self, key: str) -> dict[str, dict[str, Any]]:
        """A card's fields by their origin. Each layer overrides those before it."""
        original, own = dict(built_in()["models"].get(key, {})), dict(self.own(key))
        if is_blank(own.get("base_url")):
            own.pop("base_url", None)
        # The built-in discount is no guide to another price list.
        if "cost_input" in own and own["cost_input"] != original.get("cost_input"):
            original.pop("cost_cached_input", None)
        return {"built-in": original, "custom": own, "provider": derived_fields(original | own)}


def cards_in(document: dict[str, Any], file: Path) -> dict[str, Any]:
    for name in document.keys() - {"models"}:
        raise ConfigError(f'{file}: unknown key "{one_line(name, 120)}". Head each card [models.KEY].')
    tables = document.get("models", {})
    if not isinstance(tables, dict):
        raise ConfigError(f"{file}: models is not a table. Head each card [models.KEY].")
    return tables


def load_registry(file: Path) -> Registry:
    try:
        return Registry(file, cards_in(read_toml(file), file) if is_there(file) else {})
    except ConfigError as error:
        return Registry(file, problem=error.message)

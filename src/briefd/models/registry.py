"""The built-in cards with the user's laid over them. One broken card never stops the others."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

from briefd.config.files import is_there, read_toml, validate
from briefd.config.windows_paths import MANGLED, is_mangled_path
from briefd.core.errors import ConfigError
from briefd.core.text import one_line, suggestion
from briefd.models.card import Card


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
        own, place = self.own(key), self.place(key)
        if "key" in own:
            raise ConfigError(f'{place}: unknown key "key". Did you mean "api_key_env"?')
        if isinstance(folder := own.get("id"), str) and is_mangled_path(folder):
            raise ConfigError(f"{place}: id: {MANGLED}")
        for name, value in own.items():
            if isinstance(value, dict) and "id" in value and name not in Card.model_fields:
                raise ConfigError(f'{place}: a name with a dot takes quotes: [models."{key}.{name}"].')
        return validate(Card, {**built_in()["models"].get(key, {}), **own, "key": key}, place)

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
        if name in self.custom.get(key, {}):
            return "custom"
        return "built-in" if name in built_in()["models"].get(key, {}) else "unset"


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

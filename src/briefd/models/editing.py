"""Changing the user's cards. An edit that would break a card is refused."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import tomli_w

from briefd.config.files import validate
from briefd.config.home import Home
from briefd.config.toml_editor import TomlEditor, editing
from briefd.core.errors import ConfigError
from briefd.core.text import suggestion
from briefd.models.card import Card
from briefd.models.known_providers import derived_fields
from briefd.models.registry import Registry, load_registry

_FIELDS = Card.model_fields.keys() - {"key"}
_LISTS = ("tags", "input_types", "omit")
_TABLES = ("extra_body", "price_tier", "headers")
# New values are judged on this card, so that another field's mistake cannot stand in their way.
_SOUND = {"key": "", "id": "model"}


def add_card(home: Home, key: str, given: Mapping[str, object]) -> Registry:
    with _editing(home) as (before, editor):
        if not key or key != key.strip() or not key.isprintable():
            raise ConfigError(f"{key!r} cannot name a card. Use letters, digits and dashes.")
        if key in before:
            raise ConfigError(
                f'There is a card "{key}" already. Choose another name, '
                f"or change it with: briefd models set {key} FIELD VALUE"
            )
        editor.set(("models", key), _typed(before, key, {"id": key, **given}))
        return _save(before, key, editor)


def set_fields(home: Home, key: str, given: Mapping[str, object]) -> Registry:
    with _editing(home) as (before, editor):
        own = before.own(key)  # which refuses a key that names no card
        if given.get("base_url") and "api_type" not in own and before.origin(key, "api_type") == "provider":
            given = {
                "api_type": derived_fields(own)["api_type"],
                **given,
            }  # which an address alone would undo
        editor.set(("models", key), _typed(before, key, given))
        return _save(before, key, editor)


def unset_field(home: Home, key: str, name: str) -> Registry:
    with _editing(home) as (before, editor):
        own = before.own(key)
        if name not in own:
            raise ConfigError(f'{before.place(key)} does not set "{name}". {suggestion(name, own)}')
        editor.remove(("models", key, name) if len(own) > 1 else ("models", key))
        return _save(before, key, editor)


def remove_card(home: Home, key: str) -> Registry:
    with _editing(home) as (before, editor):
        before.require(key)
        if key not in before.custom:
            raise ConfigError(f'"{key}" is built in, and {before.file} has nothing on it to remove.')
        editor.remove(("models", key))
        return _save(before, key, editor)


@contextmanager
def _editing(home: Home) -> Iterator[tuple[Registry, TomlEditor]]:
    with editing(home, home.cards_file) as editor:
        yield load_registry(home.cards_file).readable(), editor


def _typed(registry: Registry, key: str, given: Mapping[str, object]) -> dict[str, Any]:
    """Values as they were typed on a command line, checked and in the types that the file takes."""
    place = f"{registry.place(key)} was not changed"
    if unknown := sorted(given.keys() - _FIELDS):
        raise ConfigError(f'{place}: unknown key "{unknown[0]}". {suggestion(unknown[0], _FIELDS)}')
    values = {name: _structured(name, value) for name, value in given.items()}
    derived = derived_fields(values)
    typed = validate(Card, _SOUND | values | derived, place).model_dump(mode="json")
    # What is derived is not saved, so that it goes on following the provider.
    typed |= {name: values[name] for name in derived.keys() & values.keys()}
    # An empty api_key_env takes a built-in card's key away.
    fields = {name: "" if typed[name] is None else typed[name] for name in given}
    try:
        tomli_w.dumps(fields)
    except TypeError:
        raise ConfigError(f"{place}: TOML has no null. Leave that parameter out.") from None
    return fields


def _structured(name: str, value: object) -> object:
    """A list or a table may be written as JSON or as TOML, and a list also as words with commas."""
    if not isinstance(value, str) or name not in (*_LISTS, *_TABLES):
        return value
    if name in _LISTS and not value.startswith("["):
        return [word.strip() for word in value.split(",") if word.strip()]
    with suppress(ValueError):
        return json.loads(value)
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        example = '["a", "b"]' if name in _LISTS else '{"name": "value"}'
        raise ConfigError(
            f"Cannot read the value of {name}. Write it as JSON, such as '{example}'."
        ) from None


def _save(before: Registry, key: str, editor: TomlEditor) -> Registry:
    after = replace(before, custom=editor.values.get("models", {}))
    problem = after.problems().get(key)
    if problem and key not in before.problems():
        raise ConfigError(f"{problem} Nothing was changed.")
    editor.save(layout_advice="Head each card [models.KEY].")
    return after

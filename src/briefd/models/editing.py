"""Changing the user's cards. The file is replaced whole, and only by one that says what was meant."""

import json
import tomllib
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock

from briefd.config.files import read_text, validate
from briefd.config.home import Home
from briefd.core.disk import using_disk, write_whole
from briefd.core.errors import ConfigError
from briefd.core.text import suggestion
from briefd.models.card import Card
from briefd.models.card_text import with_card, with_fields, without
from briefd.models.registry import Registry, load_registry

_FIELDS = Card.model_fields.keys() - {"key"}
_LISTS = ("tags", "input_types", "omit")
_TABLES = ("extra_body", "price_tier")
# New values are judged on this card, so that another field's mistake cannot stand in their way.
_SOUND = {"key": "", "id": "model", "base_url": "http://localhost"}


def add_card(home: Home, key: str, given: Mapping[str, object]) -> Registry:
    with _editing(home) as (before, text):
        if not key or key != key.strip() or not key.isprintable():
            raise ConfigError(f"{key!r} cannot name a card. Use letters, digits and dashes.")
        if key in before:
            raise ConfigError(
                f'There is a card "{key}" already. Choose another name, '
                f"or change it with: briefd models set {key} FIELD VALUE"
            )
        fields = _typed(before, key, {"id": key, **given})
        return _save(before, key, fields, with_card(text, key, fields))


def set_fields(home: Home, key: str, given: Mapping[str, object]) -> Registry:
    with _editing(home) as (before, text):
        before.require(key)
        fields = _typed(before, key, given)
        if key not in before.custom:
            return _save(before, key, fields, with_card(text, key, fields))
        return _save(before, key, before.own(key) | fields, with_fields(text, key, fields))


def unset_field(home: Home, key: str, name: str) -> Registry:
    with _editing(home) as (before, text):
        own = before.own(key)
        if name not in own:
            raise ConfigError(f'{before.place(key)} does not set "{name}". {suggestion(name, own)}')
        kept = {each: value for each, value in own.items() if each != name}
        return _save(before, key, kept or None, without(text, key, name) if kept else without(text, key))


def remove_card(home: Home, key: str) -> Registry:
    with _editing(home) as (before, text):
        before.require(key)
        if key not in before.custom:
            raise ConfigError(f'"{key}" is built in, and {before.file} has nothing on it to remove.')
        return _save(before, key, None, without(text, key))


@contextmanager
def _editing(home: Home) -> Iterator[tuple[Registry, str]]:
    file = home.cards_file
    with using_disk(file), FileLock(home.state / "cards.lock"):
        yield load_registry(file).readable(), read_text(file) if file.exists() else ""


def _typed(registry: Registry, key: str, given: Mapping[str, object]) -> dict[str, Any]:
    """Values as they were typed on a command line, checked and in the types that the file takes."""
    place = f"{registry.place(key)} was not changed"
    if unknown := sorted(given.keys() - _FIELDS):
        raise ConfigError(f'{place}: unknown key "{unknown[0]}". {suggestion(unknown[0], _FIELDS)}')
    values = {name: _structured(name, value) for name, value in given.items()}
    typed = validate(Card, _SOUND | values, place).model_dump(mode="json")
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
        example = '["a", "b"]' if name in _LISTS else '{"name": 1}'
        raise ConfigError(
            f"Cannot read the value of {name}. Write it as JSON, such as '{example}'."
        ) from None


def _save(before: Registry, key: str, table: dict[str, Any] | None, text: str) -> Registry:
    """Write `text`, which must differ from the old file only in that the card is now `table`, or gone."""
    others = {each: card for each, card in before.custom.items() if each != key}
    after = replace(before, custom=others if table is None else others | {key: table})
    if (problem := after.problems().get(key)) and key not in before.problems():
        raise ConfigError(f"{problem} Nothing was changed.")
    if not _holds(text, after):
        raise ConfigError(
            f"{before.file}: cannot change it safely as it is laid out. Head each card [models.KEY]."
        )
    write_whole(before.file, _encoded_like(before.file, text))
    return after


def _holds(text: str, registry: Registry) -> bool:
    try:
        return bool(tomllib.loads(text).get("models", {}) == registry.custom)
    except tomllib.TOMLDecodeError:
        return False


def _encoded_like(file: Path, text: str) -> bytes:
    """With the line endings and the byte order mark that the user's editor gave the file."""
    old = file.read_bytes() if file.exists() else b""
    mark = BOM_UTF8 if old.startswith(BOM_UTF8) else b""
    return mark + text.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode()

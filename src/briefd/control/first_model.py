"""Giving a new home its model: a provider's with its key, a server of the user's own, or a running Ollama."""

import asyncio
import os
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count

from briefd.config.env import VARIABLE, read_env, save_variable, spells_a_password
from briefd.config.files import validate
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.config.starter import MODEL_FOR_KEY, Started
from briefd.config.toml_editor import editing
from briefd.control.cards import add_filled_card, set_fields
from briefd.core.errors import ConfigError, Failure
from briefd.core.secrets import register
from briefd.models.card import Card
from briefd.models.filling import likeliest_model
from briefd.models.ollama import address_here
from briefd.models.providers.embedded import has_runtime, require_runtime
from briefd.models.registry import load_registry

_KEY = "ollama"
_TINY = "local-tiny"
_OWN_MODEL = "my-model"


@dataclass(frozen=True)
class ModelChoice:
    card: str
    # The variable that holds its key, if it needs one.
    variable: str | None
    is_weak: bool
    is_embedded: bool
    # All that its key and its address come from.
    variables: list[str]

    @classmethod
    def of(cls, card: Card) -> "ModelChoice":
        variables = list(filter(None, [card.api_key_env, *VARIABLE.findall(card.base_url or "")]))
        return cls(card.key, card.api_key_env, card.is_weak, card.api_type == "embedded", variables)


@dataclass(frozen=True)
class OwnModel:
    base_url: str
    id: str
    card: str
    # For its key, if it wants one.
    variable: str


def model_choices(home: Home) -> list[ModelChoice]:
    """The user's own cards, one for each provider, and the one that needs nothing."""
    cards = load_registry(home.cards_file)
    keys = dict.fromkeys([*cards.sound_custom_cards(), *MODEL_FOR_KEY.values(), _TINY])
    broken = cards.problems()
    return [ModelChoice.of(cards.card(key)) for key in keys if key not in broken]


def usable_model(home: Home, key: str) -> ModelChoice:
    card = load_registry(home.cards_file).card(key)
    if card.api_type == "embedded":
        require_runtime(card)
    return ModelChoice.of(card)


def lacks_the_runtime() -> bool:
    return not has_runtime()


def failure_of(home: Home, key: str) -> Failure | None:
    """Asks the model for one word."""
    from briefd.review.check.online import try_model

    return asyncio.run(try_model(load_registry(home.cards_file).card(key)))


def failure_with_key(home: Home, card: str, variable: str, key: str) -> Failure | None:
    """As `failure_of`, with a key that takes the place of the usual one for this try alone."""
    usual, os.environ[variable] = os.environ.get(variable, ""), key
    try:
        return failure_of(home, card)
    finally:
        os.environ[variable] = usual


def default_model(home: Home) -> ModelChoice:
    return ModelChoice.of(load_registry(home.cards_file).card(load_settings(home).default_model))


def suggested_model(home: Home) -> str:
    """The home's, unless that is the one that it got for want of any other."""
    key = load_settings(home).default_model
    return key if key != _TINY else next(iter(MODEL_FOR_KEY.values()))


def check_base_url(address: str, place: str) -> None:
    validate(Card, {"key": _OWN_MODEL, "id": _OWN_MODEL, "base_url": address}, place)
    if spells_a_password(address):
        raise ConfigError(
            f"{place}: a password would be saved in the clear. Put it in .env, and write ${{ITS_NAME}} in its place."
        )


def save_setting(home: Home, key: str, value: str) -> None:
    with editing(home, home.settings_file) as editor:
        editor.set((), {key: value})
        editor.save()


def own_model(home: Home, base_url: str, model_id: str) -> OwnModel:
    """Each model has its own card, so that a typo spoils none, and each server its own key's variable."""
    custom = load_registry(home.cards_file).readable().custom
    tables = {key: table if isinstance(table, dict) else {} for key, table in custom.items()}
    there = {key: table for key, table in tables.items() if table.get("base_url") == base_url}
    key = next(key for key in _own_keys() if key not in tables or there.get(key, {}).get("id") == model_id)
    of_the_server = (table["api_key_env"] for table in there.values() if table.get("api_key_env"))
    in_use = [table.get("api_key_env") for table in tables.values()]
    unused = (name for name in map(_variable_for, chain([key], _own_keys())) if name not in in_use)
    return OwnModel(base_url, model_id, key, str(next(chain(of_the_server, unused))))


def add_own_model(home: Home, model: OwnModel) -> list[str]:
    """Gives the notes on the card. That of an earlier `init` keeps its other fields."""
    fields = {"id": model.id, "base_url": model.base_url}
    if key_of(model.variable):
        fields["api_key_env"] = model.variable
    if model.card in load_registry(home.cards_file):
        set_fields(home, model.card, fields)
        return [f"{model.card} had a card already. `briefd models` shows its limits."]
    return add_filled_card(home, model.card, fields).notes


def key_of(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def saved_key(home: Home, variable: str) -> str:
    return read_env(home.env_file).get(variable, "").strip()


def check_key(variable: str, key: str) -> None:
    """It is masked from now on."""
    register(key, variable)
    if not (key.isascii() and key.isprintable()) or " " in key or len(key) > 4000:
        raise ConfigError(f"That is no key for {variable}: it holds a space or a character that keys lack.")


def save_key(home: Home, variable: str, key: str) -> None:
    save_variable(home.env_file, variable, key)


def override_shell(variable: str, key: str) -> bool:
    """For this process. True if the shell has another key, which wins over the one in `.env`."""
    if key_of(variable) == key:
        return False
    os.environ[variable] = key
    return True


def offer_ollama(home: Home, started: Started, accept: Callable[[str], bool]) -> None:
    """Files that were there before are left as they are, and the user is told the command."""
    if _KEY in load_registry(home.cards_file):
        return
    try:
        address = address_here()
    except ConfigError as error:
        started.notes.append(f"No Ollama was looked for. {error.message}")
        return
    if not (model := asyncio.run(likeliest_model(Card(key=_KEY, id=_KEY, base_url=address)))):
        return
    are_new = started.settings and home.cards_file.relative_to(home.root).as_posix() in started.created
    if not (are_new and accept(model)):
        started.notes.append(
            f'Ollama is running with "{model}". To use it, set default_model = "{_KEY}" in {home.settings_file}, '
            f"and run: briefd models add {_KEY} --id {shlex.quote(model)} --provider ollama --base-url {address}"
        )
        return
    added = add_filled_card(home, _KEY, {"id": model, "provider": "ollama", "base_url": address})
    save_setting(home, "default_model", _KEY)
    started.settings["default_model"], started.ollama = _KEY, model
    started.notes += [*added.notes, f"To see which tasks it suits, run: briefd models try {_KEY}"]


def _own_keys() -> Iterator[str]:
    return (_OWN_MODEL if number == 1 else f"{_OWN_MODEL}-{number}" for number in count(1))


def _variable_for(key: str) -> str:
    return f"{key.upper().replace('-', '_')}_API_KEY"

"""Giving a new home that has no key the Ollama that is running on its machine."""

import asyncio
import shlex
from collections.abc import Callable

from briefd.config.home import Home
from briefd.config.starter import Started
from briefd.config.toml_editor import editing
from briefd.control.cards import add_filled_card
from briefd.core.errors import ConfigError
from briefd.models.card import Card
from briefd.models.filling import likeliest_model
from briefd.models.ollama import address_here
from briefd.models.registry import load_registry

_KEY = "ollama"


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
    with editing(home, home.settings_file) as editor:
        editor.set((), {"default_model": _KEY})
        editor.save()
    started.settings["default_model"], started.ollama = _KEY, model
    started.notes += [*added.notes, f"To see which tasks it suits, run: briefd models try {_KEY}"]

"""Giving a new home that has no key the Ollama that is running on its machine."""

import asyncio
import os
import shlex
from collections.abc import Callable
from urllib.parse import urlsplit

from briefd.config.home import Home
from briefd.config.starter import Started
from briefd.config.toml_editor import editing
from briefd.control.cards import add_filled_card
from briefd.models.card import Card
from briefd.models.filling import likeliest_model
from briefd.models.registry import load_registry

_KEY = "ollama"
_EVERY_INTERFACE = (None, "0.0.0.0", "::")


def offer_ollama(home: Home, started: Started, accept: Callable[[str], bool]) -> None:
    """Files that were there before are left as they are, and the user is told the command."""
    if _KEY in load_registry(home.cards_file):
        return
    try:
        address = _address(os.environ.get("OLLAMA_HOST", "").strip(" '\""))
        card = Card(key=_KEY, id=_KEY, base_url=address)
    except ValueError:
        started.notes.append("No Ollama was looked for, as OLLAMA_HOST is no address. Write it as HOST:PORT.")
        return
    if not (model := asyncio.run(likeliest_model(card))):
        return
    are_new = started.settings and home.cards_file.relative_to(home.root).as_posix() in started.created
    if not (are_new and accept(model)):
        started.notes.append(
            f'Ollama is running with "{model}". To use it, set default_model = "{_KEY}" in {home.settings_file}, '
            f"and run: briefd models add {_KEY} --id {shlex.quote(model)} --base-url {address}"
        )
        return
    added = add_filled_card(home, _KEY, {"id": model, "base_url": address})
    with editing(home, home.settings_file) as editor:
        editor.set((), {"default_model": _KEY})
        editor.save()
    started.settings["default_model"], started.ollama = _KEY, model
    started.notes += [*added.notes, f"To see which tasks it suits, run: briefd models try {_KEY}"]


def _address(host: str) -> str:
    """As Ollama reads OLLAMA_HOST: any part may be left out, and a scheme brings its own port."""
    parts = urlsplit(host if "://" in host else f"//{host}")
    name = "127.0.0.1" if parts.hostname in _EVERY_INTERFACE else parts.hostname or ""
    port = parts.port or (None if parts.scheme else 11434)
    place = (f"[{name}]" if ":" in name else name) + (f":{port}" if port else "")
    return f"{parts.scheme or 'http'}://{place}{parts.path.rstrip('/').removesuffix('/v1')}/v1"

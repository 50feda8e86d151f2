"""What a task's form would change, and what is wrong with it, field by field."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from briefd.config.files import Table, is_there, validate
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.config.task import MOST_STORIES, Task, check_task_name
from briefd.control.edit_limits import NeedsAShell, refuse_closed_source, refuse_variables
from briefd.control.limited_edits import known_channels
from briefd.control.new_tasks import USUAL_TOP
from briefd.control.task_forms import SavedTask, TaskForm
from briefd.control.timing import Timing, timing_for
from briefd.core.errors import ConfigError
from briefd.models.registry import load_registry

T = TypeVar("T", bound=Table)
_MOST_ADDED = 1000
_BETWEEN_ADDRESSES = re.compile(r"[,;]?[\s，；、]++|[,;](?=https?://)")
_BARE_ADDRESS = re.compile(r"(?:[a-zA-Z0-9-]++\.)++[a-zA-Z]{2,}+(?:/.*)?")
# Any one field can be tried in this task.
_SOUND_TASK = {"name": "task", "top": 1, "sources": [{"task": "task"}]}


def changed_keys(form: TaskForm, saved: SavedTask | None) -> dict[str, Any]:
    """None takes a key out."""
    keys: dict[str, Any] = {key: text or None for key, text in form.changed.items()}
    values = form.values
    if "notify" in keys:
        keys["notify"] = form.channels or None
    if "top" in keys and values["top"].isdecimal() and len(values["top"]) < 10:
        keys["top"] = int(values["top"])
    has_other_work = values["instruction"] or (saved and saved.task.each)
    if not values["top"] and (values["interests"] or not has_other_work):
        keys["top"] = USUAL_TOP
    return keys


def typed_addresses(form: TaskForm) -> list[str]:
    """Also several on a line, and those without their https://."""
    typed = filter(None, _BETWEEN_ADDRESSES.split(form.addresses))
    return list(dict.fromkeys(f"https://{each}" if _BARE_ADDRESS.fullmatch(each) else each for each in typed))


def problems_in(home: Home, form: TaskForm, saved: SavedTask | None) -> dict[str, str]:
    """By field. The edit makes all these checks again, but it stops at the first and names no field."""
    problems = {}
    for name, check in _checks(home, form, saved):
        try:
            check()
        except ConfigError as error:
            problems[name] = error.message
    return problems


def timing_in(form: TaskForm, saved: SavedTask | None, settings: Settings) -> Timing | None:
    """None also for a schedule that is not understood, which `problems_in` tells of."""
    keys: dict[str, Any] = {"schedule": form.values["schedule"] or None}
    if saved:
        keys |= {"timezone": saved.task.timezone, "enabled": saved.task.enabled}
    try:
        return timing_for(_valid_task(keys), settings)
    except ConfigError:
        return None


def _checks(home: Home, form: TaskForm, saved: SavedTask | None) -> Iterator[tuple[str, Callable[[], None]]]:
    if form.is_new:
        yield "name", partial(_check_name, home, form.name)
    keys = changed_keys(form, saved)
    for key, value in keys.items():
        yield key, partial(_check_key, home, saved, key, value)
    yield "addresses", partial(_check_addresses, typed_addresses(form))
    yield "opml", partial(_check_addresses, list(form.feeds))
    if keys.get("top", form.values["top"]) and not _has_sources(form, saved):
        yield "addresses", _ask_for_sources


def _check_name(home: Home, name: str) -> None:
    if not name:
        raise ConfigError("Give the task a name, such as morning.")
    check_task_name(name)
    if is_there(home.task_file(name)):
        raise ConfigError(f'There is a task "{name}" already. Choose another name.')


def _check_key(home: Home, saved: SavedTask | None, key: str, value: Any) -> None:
    if saved and key in saved.locked:
        raise ConfigError(saved.locked[key])
    if value is None:
        return
    if key == "notify":
        if not set(value) <= known_channels(home).keys():
            raise NeedsAShell("The home uses no such channel.")
        return
    if key == "top" and value not in range(1, MOST_STORIES + 1):
        raise ConfigError(f"Write a number from 1 to {MOST_STORIES}, in digits.")
    refuse_variables({key: value})
    _valid_task({key: value})
    if key == "model":
        load_registry(home.cards_file).card(value)


def _check_addresses(addresses: list[str]) -> None:
    if len(addresses) > _MOST_ADDED:
        raise ConfigError(f"Add at most {_MOST_ADDED:,} sources at a time.")
    for address in addresses:
        refuse_closed_source({"url": address})
        _validate(Source, {"url": address})


def _has_sources(form: TaskForm, saved: SavedTask | None) -> bool:
    return bool(form.addresses or form.feeds or (saved and saved.sources.keys() - form.removed))


def _ask_for_sources() -> None:
    raise ConfigError("A brief chooses among its sources' stories. Add an address or an OPML file.")


def _valid_task(keys: dict[str, Any]) -> Task:
    return _validate(Task, _SOUND_TASK | keys)


def _validate(shape: type[T], table: dict[str, Any]) -> T:
    """A message that stands at its field needs no place."""
    try:
        return validate(shape, table, place="")
    except ConfigError as error:
        raise ConfigError(error.message.removeprefix(": ")) from None

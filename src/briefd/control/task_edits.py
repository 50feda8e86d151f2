"""Changing a task's file. Only a file that is known to load is written, and its comments stay."""

import copy
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from briefd.config.files import read_text
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.config.source import KINDS, Source
from briefd.config.task import Task, build_task, check_task_name
from briefd.config.toml_editor import TomlEditor, editing, version_of
from briefd.core.clock import now
from briefd.core.errors import ConfigError, EditedMeanwhile
from briefd.core.text import counted, one_line, suggestion
from briefd.models.registry import load_registry

_SENTENCES = ("description", "schedule", "instruction", "each", "interests", "subject", "name", "search")
_MODEL_KEYS = ("model", "fallback_models", "choosing_model")


@dataclass(frozen=True)
class Edit:
    """Sources go by their numbers from 1, as the file has them before the edit."""

    # None takes a key out.
    keys: Mapping[str, Any] = field(default_factory=dict)
    keys_of_sources: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)
    add_sources: Sequence[Mapping[str, Any]] = ()
    remove_sources: Sequence[int] = ()
    # That of the file which the edit was made for. Without one, any will do.
    version: str | None = None


@dataclass(frozen=True)
class TaskFile:
    file: Path
    text: str
    keys: dict[str, Any]
    version: str
    # None if it does not load.
    task: Task | None
    problem: str | None = None


@dataclass(frozen=True)
class Edited:
    file: Path
    text: str
    task: Task
    version: str


def read_task_file(home: Home, name: str) -> TaskFile:
    file = home.require_task(name)
    editor, text = TomlEditor(file), read_text(file)
    try:
        return TaskFile(file, text, editor.values, editor.version, build_task(editor.values, file))
    except ConfigError as error:
        return TaskFile(file, text, editor.values, editor.version, None, error.message)


def edit_task(home: Home, name: str, edit: Edit, *, new: bool = False, save: bool = True) -> Edited:
    """Without `save`, it shows what would be written."""
    if new:
        check_task_name(name)
    for table in (edit.keys, *edit.keys_of_sources.values(), *edit.add_sources):
        check_storable({key: value for key, value in table.items() if value is not None})
    file = home.task_file(name) if new else home.require_task(name)
    with editing(home, file, new=new) as editor:
        if edit.version not in (None, editor.version):
            raise EditedMeanwhile(f"{file} was changed meanwhile, so nothing was saved. Look at it again.")
        before = copy.deepcopy(editor.values)
        _apply(edit, editor)
        text = editor.checked_text()
        edited = Edited(file, text, _checked_task(home, editor, before), version_of(text))
        if save and editor.values != before:
            editor.save()
    return edited


@contextmanager
def changing(home: Home, name: str) -> Iterator[TomlEditor]:
    """For a change that depends on what the file holds."""
    with editing(home, home.require_task(name)) as editor:
        before = copy.deepcopy(editor.values)
        yield editor
        _checked_task(home, editor, before)
        if editor.values != before:
            editor.save()


def set_typed(home: Home, name: str, key: str, typed: list[str], source: int | None = None) -> Edited:
    """Several words are a list, or a sentence. One is a TOML value where the key takes that, and else text."""
    typed = [" ".join(typed)] if key in _SENTENCES else typed
    *likely, last = (
        Edit(keys_of_sources={source: {key: value}}) if source is not None else Edit({key: value})
        for value in _readings(typed)
    )
    for edit in likely:
        with suppress(ConfigError):  # the last reading's error is the one that fits what was typed
            return edit_task(home, name, edit)
    return edit_task(home, name, last)


def source_number(found: TaskFile, wanted: str) -> int:
    """By its number, its address, path or other place, or its name."""
    sources = _sources_in(found.keys, found.file)
    if wanted.isdecimal() and len(wanted) < 9:
        return int(wanted)
    names = [[str(source[key]) for key in (*KINDS, "name") if key in source] for source in sources]
    numbers = [number for number, own in enumerate(names, 1) if wanted in own]
    if len(numbers) == 1:
        return numbers[0]
    problem = f"several sources go by {wanted}" if numbers else f"it has no source {wanted}"
    raise ConfigError(
        f"{found.file}: {problem}. Give its number, which `briefd tasks show {found.file.stem}` lists."
    )


def check_storable(value: object) -> None:
    """JSON and a shell can give what TOML cannot hold."""
    try:
        tomli_w.dumps({"value": value}).encode()
    except (TypeError, ValueError, RecursionError):
        raise ConfigError("A value holds a null, or text that is not Unicode. Give it again.") from None


def _apply(edit: Edit, editor: TomlEditor) -> None:
    numbers = [*edit.keys_of_sources, *edit.remove_sources]
    sources = _sources_in(editor.values, editor.file) if numbers or edit.add_sources else []
    for number in numbers:
        if not 0 < number <= len(sources):
            raise ConfigError(f"{editor.file} has {counted(len(sources), 'source')}, and no number {number}.")
    for key, value in edit.keys.items():
        if key == "sources":
            raise ConfigError("sources are added and removed one by one, as with `briefd tasks add-source`.")
        if _is_a_change(editor.values, key, value, Task):
            _set_or_remove(editor, key, value)
    for number, keys in edit.keys_of_sources.items():
        for key, value in keys.items():
            if _is_a_change(sources[number - 1], key, value, Source):
                editor.set_in_entry("sources", number - 1, key, value)
    # Added first, so that a list that would be emptied keeps its place and its form.
    if added := [
        {key: value for key, value in each.items() if value is not None} for each in edit.add_sources
    ]:
        editor.append("sources", added)
    editor.remove_entries("sources", [number - 1 for number in edit.remove_sources])


def _set_or_remove(editor: TomlEditor, key: str, value: Any) -> None:
    if value is None:
        editor.remove((key,))
    else:
        editor.set((), {key: value})


def _is_a_change(table: Mapping[str, Any], key: str, value: Any, shape: type[Task | Source]) -> bool:
    if value is None and key not in table and key not in shape.model_fields:
        raise ConfigError(f'unknown key "{one_line(key, 80)}". {suggestion(key[:80], shape.written_keys())}')
    return repr(table.get(key)) != repr(value)  # 1 equals true


def _sources_in(keys: Mapping[str, Any], file: Path) -> list[dict[str, Any]]:
    sources = keys.get("sources", [])
    if not (isinstance(sources, list) and all(isinstance(source, dict) for source in sources)):
        raise ConfigError(f"{file}: sources is no list of tables. Head each with [[sources]].")
    return sources


def _checked_task(home: Home, editor: TomlEditor, before: Mapping[str, Any]) -> Task:
    """What lies outside the file is checked only for the keys that have changed, so that it bars no other edit."""
    from briefd.tools.task_tools import check_tools

    file = editor.file
    task, settings = build_task(editor.values, file), load_settings(home)
    changed = {key for key, value in editor.values.items() if before.get(key) != value}
    if "tools" in changed:
        check_tools(task, settings, file)
    task.next_fires(now(), settings)  # which refuses a schedule whose zone cannot be told
    if changed.intersection(_MODEL_KEYS):
        cards = load_registry(home.cards_file)
        for key in filter(None, [task.model, *task.fallback_models, task.choosing_model]):
            cards.card(key)
    for source in editor.values.get("sources", []):
        is_new = source not in before.get("sources", [])
        if is_new and source.get("task", task.name) != task.name:
            home.require_task(source["task"])
    return task


def _readings(typed: list[str]) -> list[Any]:
    text = typed[0]
    if len(typed) > 1:
        return [typed]
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        return [text]
    if isinstance(value, list | dict):
        return [value]
    return [value, text] if isinstance(value, int | float) and "#" not in text else [text]

"""A task as a form shows it: a few keys as text, and the rest to look at."""

import json
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from briefd.config.home import Home
from briefd.config.task import Task
from briefd.control.edit_limits import NeedsAShell, refuse_steering
from briefd.control.limited_edits import show_task
from briefd.control.task_edits import read_task_file
from briefd.core.items import digest
from briefd.core.text import one_line, printable

LONG_FIELDS = ("interests", "instruction")
FIELDS = ("description", "schedule", "top", "language", "model", "notify", *LONG_FIELDS)


@dataclass(frozen=True)
class TaskForm:
    name: str = ""
    # That of the file which the form was filled from. A new task has none.
    version: str | None = None
    # The text of each of `FIELDS`, as it was first shown and as it is now.
    original: dict[str, str] = field(default_factory=lambda: dict.fromkeys(FIELDS, ""))
    values: dict[str, str] = field(default_factory=lambda: dict.fromkeys(FIELDS, ""))
    # The sources to add: addresses, one a line, and the titles of uploaded feeds by their addresses.
    addresses: str = ""
    feeds: dict[str, str] = field(default_factory=dict)
    # The marks of the sources to take out.
    removed: frozenset[str] = frozenset()

    @property
    def is_new(self) -> bool:
        return self.version is None

    @property
    def changed(self) -> dict[str, str]:
        return {key: text for key, text in self.values.items() if text != self.original[key]}

    @property
    def channels(self) -> list[str]:
        return self.values["notify"].splitlines()


@dataclass(frozen=True)
class SavedTask:
    """What its file holds. All but `task` may be shown."""

    task: Task
    version: str
    values: dict[str, str]
    # Why each of these fields cannot be changed from a form.
    locked: dict[str, str]
    # The keys that have no field, as text.
    other_keys: dict[str, str]
    # In the file's order, by marks that still mean the same source when others come or go.
    sources: dict[str, dict[str, Any]]

    def as_form(self) -> TaskForm:
        return TaskForm(self.task.name, self.version, self.values, self.values)

    def with_changes_of(self, form: TaskForm) -> TaskForm:
        """The form as if it had been filled from this file."""
        return replace(form, version=self.version, original=self.values, values=self.values | form.changed)


def read_saved_task(home: Home, name: str) -> SavedTask:
    while True:
        shown, found = show_task(home, name), read_task_file(home, name)
        if found.task and found.version == shown.version:
            break
    others = {key: value for key, value in shown.keys.items() if key not in (*FIELDS, "wishes")}
    return SavedTask(
        found.task,
        shown.version,
        values={key: as_text(key, shown.keys.get(key, "")) for key in FIELDS},
        locked=_locked(found.task, found.keys, shown.keys),
        other_keys={key: json.dumps(value, ensure_ascii=False, default=str) for key, value in others.items()},
        sources=_by_mark(shown.sources),
    )


def as_text(key: str, value: object) -> str:
    """The same for a file's value and for what a browser makes of it, such as CRLF for a line's end."""
    if isinstance(value, list):
        return "\n".join(sorted(set(value)))
    return printable(str(value)).strip() if key in LONG_FIELDS else one_line(str(value))


def _locked(task: Task, real: dict[str, Any], shown: dict[str, Any]) -> dict[str, str]:
    masked = [key for key in FIELDS if key != "notify" and real.get(key) != shown.get(key)]
    locked = dict.fromkeys(masked, "It holds a secret, so it can be changed only in the task's file.")
    for key in FIELDS:
        try:
            refuse_steering(task, [key])
        except NeedsAShell as error:
            locked[key] = error.message
    return locked


def _by_mark(sources: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    marked, counts = {}, Counter[str]()
    for source in sources:
        mark = digest(json.dumps(source, sort_keys=True, default=str))[:12]
        counts[mark] += 1
        marked[f"{mark}-{counts[mark]}"] = source
    return marked

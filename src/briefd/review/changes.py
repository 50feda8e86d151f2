"""What differs between the way two runs were made."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from briefd.audit.ledger import Event, Kind, latest, since_latest
from briefd.config.task import Task
from briefd.core.clock import local_time, spell_duration
from briefd.core.text import one_line

Fingerprint = dict[str, Any]

_WIDTH = 60


@dataclass(frozen=True)
class Change:
    # Such as "models.KEY.max_tokens", "task.instruction" or "version".
    what: str
    before: Any
    after: Any
    # When the file that holds it was last saved.
    edited: datetime | None = None

    def __str__(self) -> str:
        before, after = _spelled(self.before), _spelled(self.after)
        # Long texts are shown from just before the place where they part.
        alike = next((at for at, letter in enumerate(before) if after[at : at + 1] != letter), len(before))
        if alike > _WIDTH // 2:
            before, after = (f"…{text[alike - _WIDTH // 4 :]}" for text in (before, after))
        when = f", edited {local_time(self.edited)}" if self.edited else ""
        return f"{self.what}: {one_line(before, _WIDTH)} → {one_line(after, _WIDTH)}{when}"


def changes_between(earlier: list[Event], later: list[Event]) -> list[Change]:
    """The changes from one run's events to another's, those of the model first."""
    first, second = latest(earlier, Kind.ATTEMPT), latest(later, Kind.ATTEMPT)
    if not (first and second):
        return []
    old, new = first.data, second.data
    found = [*model_changes(old, new), *_served_models(earlier, later), *_task_changes(old, new)]
    if (saved := _edited(new, "env")) != (was_saved := _edited(old, "env")):
        found.append(Change(".env saved", was_saved and local_time(was_saved), saved and local_time(saved)))
    if old["version"] != new["version"]:
        found.append(Change("version", old["version"], new["version"]))
    return found


def model_changes(old: Fingerprint, new: Fingerprint) -> Iterator[Change]:
    """A first model that was swapped for another is compared with the one that it replaced."""
    was, now = old["models"][0], new["models"][0]
    if was != now:
        chosen_in = "task" if old["task"].get("model") != new["task"].get("model") else "settings"
        is_edit = old["edited"].get(chosen_in) != new["edited"].get(chosen_in)
        yield Change("model", was, now, _edited(new, chosen_in) if is_edit else None)
    edited = _edited(new, "cards") if old["edited"].get("cards") != new["edited"].get("cards") else None
    for key, card in new["cards"].items():
        before = old["cards"].get(was if key == now else key, {})
        for name in filter(card.__contains__, before):
            is_beside_the_point = was != now == key and name not in ("max_tokens", "context_window")
            if before[name] != card[name] and not is_beside_the_point:
                yield Change(f"models.{key}.{name}", before[name], card[name], edited)


def _served_models(earlier: list[Event], later: list[Event]) -> Iterator[Change]:
    """A provider may put another model behind the same name."""
    old, new = _served(earlier), _served(later)
    for key, served in new.items():
        if old.get(key, served) != served:
            yield Change(f"models.{key}.reported_id", old[key], served)


def _served(events: list[Event]) -> dict[str, str]:
    found, key = {}, ""
    for event in since_latest(events, Kind.ATTEMPT):
        if event.kind is Kind.SESSION:
            key = event.data["model"]
        elif event.kind is Kind.REPLY and event.data["model"]:
            found[key] = event.data["model"]
    return found


def _task_changes(old: Fingerprint, new: Fingerprint) -> Iterator[Change]:
    for name in old["task"] | new["task"]:
        before, after = task_value(old, name), task_value(new, name)
        if before != after and name != "model":
            yield Change(f"task.{name}", before, after, _edited(new, "task"))


def task_value(fingerprint: Fingerprint, name: str) -> Any:
    """A key of the task as its file would spell it. The fingerprint leaves defaults out."""
    given, field = fingerprint.get("task", {}), Task.model_fields.get(name)
    value = given.get(name, field and field.default)
    return spell_duration(value) if isinstance(value, timedelta) else list(value) if value == () else value


def _edited(fingerprint: Fingerprint, role: str) -> datetime | None:
    saved = fingerprint["edited"].get(role)
    return datetime.fromisoformat(saved) if saved else None


def _spelled(value: Any) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)

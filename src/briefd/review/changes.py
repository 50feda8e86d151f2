"""What differs between the way two runs were made."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from enum import Enum, auto
from typing import Any

from briefd.audit.events import (
    AttemptBegan,
    Event,
    Fingerprint,
    Replied,
    SessionBegan,
    latest,
    latest_attempt,
)
from briefd.config.task import Task
from briefd.core.clock import spell_duration, time_in
from briefd.core.text import one_line

_WIDTH = 60
# What a card had, in effect, in a run that was stored before cards had the field.
_BEFORE_IT_EXISTED: dict[str, Any] = {"headers": {}}


class Part(Enum):
    # Which card is the task's first.
    MODEL = auto()
    CARD = auto()
    TASK = auto()
    ENV = auto()
    VERSION = auto()


@dataclass(frozen=True)
class Change:
    part: Part
    before: Any
    after: Any
    # When the file that holds it was last saved.
    edited: datetime | None = None
    # The key of the task or of the card, and the card's name.
    field: str | None = None
    card: str | None = None

    @property
    def what(self) -> str:
        return {
            Part.MODEL: "model",
            Part.CARD: f"models.{self.card}.{self.field}",
            Part.TASK: f"task.{self.field}",
            Part.ENV: ".env saved",
            Part.VERSION: "version",
        }[self.part]

    def to_json(self) -> dict[str, Any]:
        before, after = map(_as_json, (self.before, self.after))
        return {"what": self.what, "before": before, "after": after, "edited": self.edited}

    def in_words(self, zone: tzinfo) -> str:
        when = f", edited {time_in(self.edited, zone)}" if self.edited else ""
        return self.difference(zone) + when

    def difference(self, zone: tzinfo) -> str:
        if self.part is Part.TASK and self.field == "wishes" and set(self.before) != set(self.after):
            added = [f'added "{wish}"' for wish in self.after if wish not in self.before]
            forgotten = [f'forgot "{wish}"' for wish in self.before if wish not in self.after]
            return f"{self.what}: {one_line(', '.join(added + forgotten), 8 * _WIDTH)}"
        before, after = _spelled(self.before, zone), _spelled(self.after, zone)
        # Long texts are shown from just before the place where they part.
        alike = next((at for at, letter in enumerate(before) if after[at : at + 1] != letter), len(before))
        if alike > _WIDTH // 2:
            before, after = (f"…{text[alike - _WIDTH // 4 :]}" for text in (before, after))
        return f"{self.what}: {one_line(before, _WIDTH)} → {one_line(after, _WIDTH)}"


def changes_between(earlier: list[Event], later: list[Event]) -> list[Change]:
    """The changes from one run's events to another's, those of the model first."""
    old, new = latest(earlier, AttemptBegan), latest(later, AttemptBegan)
    if not (old and new):
        return []
    found = [*model_changes(old, new), *_served_models(earlier, later), *_task_changes(old, new)]
    was_saved, saved = old.edited.get("env"), new.edited.get("env")
    if saved != was_saved:
        found.append(Change(Part.ENV, was_saved, saved))
    if old.version != new.version:
        found.append(Change(Part.VERSION, old.version, new.version))
    return found


def edits_between(old: Fingerprint, new: Fingerprint) -> list[Change]:
    """Only those of the model, the cards and the task."""
    return [*model_changes(old, new), *_task_changes(old, new)]


def model_changes(old: Fingerprint, new: Fingerprint) -> Iterator[Change]:
    """A first model that was swapped for another is compared with the one that it replaced."""
    was, now = old.models[0], new.models[0]
    if was != now:
        chosen_in = "task" if old.task.get("model") != new.task.get("model") else "settings"
        yield Change(Part.MODEL, was, now, _edited_between(old, new, chosen_in))
    for key, card in new.cards.items():
        is_replacement = key == now and was != now
        stored = old.cards.get(was if is_replacement else key)
        before = _BEFORE_IT_EXISTED | stored if stored else {}
        for name in filter(card.__contains__, before):
            is_beside_the_point = is_replacement and name not in ("max_tokens", "context_window")
            if before[name] != card[name] and not is_beside_the_point:
                edited = _edited_between(old, new, "cards")
                yield Change(Part.CARD, before[name], card[name], edited, field=name, card=key)


def task_value(fingerprint: Fingerprint | None, name: str) -> Any:
    """A key of the task as its file would spell it. The fingerprint leaves defaults out."""
    given, field = fingerprint.task if fingerprint else {}, Task.model_fields.get(name)
    value = given.get(name, field and field.default)
    return spell_duration(value) if isinstance(value, timedelta) else list(value) if value == () else value


def _served_models(earlier: list[Event], later: list[Event]) -> Iterator[Change]:
    """A provider may put another model behind the same name."""
    old, new = _served(earlier), _served(later)
    for key, served in new.items():
        if old.get(key, served) != served:
            yield Change(Part.CARD, old[key], served, field="reported_id", card=key)


def _served(events: list[Event]) -> dict[str, str]:
    found, key = {}, ""
    for event in latest_attempt(events):
        match event.payload:
            case SessionBegan(model=model):
                key = model
            # The choice of stories comes before any session, and may be another card's.
            case Replied(model=str(served)) if served and key:
                found[key] = served
    return found


def _task_changes(old: Fingerprint, new: Fingerprint) -> Iterator[Change]:
    for name in old.task | new.task:
        before, after = task_value(old, name), task_value(new, name)
        if before != after and name != "model":
            yield Change(Part.TASK, before, after, new.edited.get("task"), field=name)


def _edited_between(old: Fingerprint, new: Fingerprint, role: str) -> datetime | None:
    return new.edited.get(role) if old.edited.get(role) != new.edited.get(role) else None


def _as_json(value: Any) -> Any:
    """Programs read the times at which `.env` was saved in just this form, on this machine's clock."""
    return f"{value.astimezone():%Y-%m-%d %H:%M:%S}" if isinstance(value, datetime) else value


def _spelled(value: Any, zone: tzinfo) -> str:
    if isinstance(value, datetime):
        return time_in(value, zone)
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)

"""What has been edited since a run, which shows the advice that has been followed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any

from loguru import logger

from briefd.audit.events import AttemptBegan, Fingerprint, RequestFailed, latest
from briefd.config.env import read_env
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.clock import is_duration, parse_duration, time_in
from briefd.core.errors import ConfigError
from briefd.core.outcomes import Cause
from briefd.models.budget import ASSUMED
from briefd.models.registry import load_registry
from briefd.review.changes import Change, edits_between
from briefd.review.why.case import Case
from briefd.run.fingerprint import as_stored, fingerprint

# Sentences about edits. Empty if there was none.
Notes = tuple[str, ...]


@dataclass(frozen=True)
class LaterEdits:
    # Of the task, and of the card of the run's first model.
    changes: list[Change] = field(default_factory=list)
    zone: tzinfo = UTC
    new_model: Notes = ()
    new_key: Notes = ()

    def changed(self, *fields: str) -> Notes:
        return self._notes(self._of(fields))

    def raised(self, *fields: str) -> Notes:
        return self._notes(change for change in self._of(fields) if _growth(change) > 0)

    def raised_to(self, name: str, least: int) -> Notes:
        return self._notes(change for change in self._of((name,)) if _amount(change.after, 0) >= least)

    def altered(self, name: str) -> Notes:
        """Of a list. An entry that is only added alters nothing."""
        return self._notes(
            change
            for change in self._of((name,))
            if any(entry not in (change.after or ()) for entry in change.before or ())
        )

    def lowered(self, *fields: str) -> Notes:
        return self._notes(change for change in self._of(fields) if _growth(change) < 0)

    def _of(self, fields: tuple[str, ...]) -> list[Change]:
        return [change for change in self.changes if change.field in fields]

    def _notes(self, changes: Iterable[Change]) -> Notes:
        return tuple(f"Already changed: {change.in_words(self.zone)}." for change in changes)


def edits_since(home: Home, case: Case, task: Task | None, settings: Settings) -> LaterEdits:
    """A file that does not load shows none."""
    attempt = case.last(AttemptBegan)
    then = attempt or latest(case.baseline_events, AttemptBegan)
    if not (then and task):
        return LaterEdits()
    today = as_stored(fingerprint(home, task, then.models, load_registry(home.cards_file)))
    changes = [change for change in edits_between(then, today) if change.card in (None, case.model)]
    if not attempt:
        # A slot that did not run has no fingerprint, so only a file that was saved after it counts.
        later = [change for change in changes if change.edited and change.edited > case.run.created_at]
        return LaterEdits(later, case.zone)
    new_model = _new_model(then, today, task.model_keys(settings)[0])
    return LaterEdits(changes, case.zone, new_model, _new_key(home, case, then, today))


def _new_model(then: Fingerprint, today: Fingerprint, key: str) -> Notes:
    """A run's model may also differ because it was given `--model`."""
    named = today.task.get("model")
    may_be_a_new_default = not named and then.edited.get("settings") != today.edited.get("settings")
    if key != then.models[0] and (named != then.task.get("model") or may_be_a_new_default):
        return (f'The task now uses the model "{key}".',)
    return ()


def _new_key(home: Home, case: Case, then: Fingerprint, today: Fingerprint) -> Notes:
    variable, saved = case.card.get("api_key_env"), today.edited.get("env")
    if not (variable and saved) or saved == then.edited.get("env"):
        return ()
    try:
        if variable not in read_env(home.env_file):
            return ()
    except ConfigError as error:
        logger.debug("{}", error)
        return ()
    when = time_in(saved, case.zone)
    if any(request.cause is Cause.AUTH for request in case.all(RequestFailed)):
        # The ledger holds nothing of a key, so the two cannot be compared.
        return (f".env was saved at {when}, so {variable} may be a new key.",)
    return (f"{variable} has been set in .env, which was saved at {when}.",)


def _growth(change: Change) -> int:
    """1 if a limit went up, and -1 if it went down."""
    unset = ASSUMED.get(change.field or "", float("inf"))
    before, after = _amount(change.before, unset), _amount(change.after, unset)
    return (after > before) - (after < before)


def _amount(value: Any, unset: float) -> float:
    if isinstance(value, str) and is_duration(value):
        return parse_duration(value).total_seconds()
    return value if isinstance(value, int | float) else unset

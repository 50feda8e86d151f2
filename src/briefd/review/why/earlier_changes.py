"""What had changed before a run. A good run on a small input does not clear a lowered limit."""

from collections.abc import Iterator
from dataclasses import dataclass

from briefd.audit.events import AttemptBegan, Fingerprint
from briefd.audit.history import last_attempts
from briefd.audit.runs import Run, written_runs
from briefd.core.outcomes import Cause, WarningCode
from briefd.review.changes import Change, Part, changes_between, edits_between
from briefd.review.why.case import Case
from briefd.store.database import Database

_RUNS_BACK = 100
_MOST_EARLIER_GROUPS = 5
_LIMITS = ("max_tokens", "context_window")
_OF_THE_ACCOUNT = (Cause.AUTH, Cause.QUOTA, Cause.UNREACHABLE, Cause.UNKNOWN_MODEL)
_INPUT_KEYS = ("sources", "max_age", "only_new", "include", "exclude", "full_text", "each", "top")
# For each trouble, the keys of a task whose change may bring it about on some days only.
_TASK_KEYS: dict[str, tuple[str, ...]] = {
    Cause.OUTPUT_TRUNCATED: (*_INPUT_KEYS, "instruction"),
    Cause.CONTEXT_OVERFLOW: _INPUT_KEYS,
    Cause.CONTENT_FILTERED: _INPUT_KEYS,
    Cause.NO_REPORT: ("instruction", "tools", "output"),
    Cause.REPORT_INVALID: ("instruction", "must_contain", "min_chars", "check_links", "check_facts"),
    Cause.STEP_LIMIT: ("max_steps", "tools"),
    Cause.TIMEOUT: ("timeout", *_INPUT_KEYS),
    Cause.COST_LIMIT: ("max_cost", *_INPUT_KEYS),
    Cause.SOURCES_FAILED: ("sources",),
    WarningCode.UNSUPPORTED_FACT: ("check_facts",),
}


@dataclass(frozen=True)
class ChangeGroup:
    """What was changed after one good run."""

    compared_with: str
    # The later runs, up to the one that is explained, whose report a model wrote.
    good_runs_since: int
    # Whether the model wrote any of them, which shows that its address and key were right.
    has_answered: bool
    changes: list[Change]


@dataclass(frozen=True)
class _PastRun:
    run: Run
    made_with: Fingerprint
    runs_since: list[Run]


def changes_before(db: Database, case: Case) -> list[ChangeGroup]:
    """Newest first: all since the last good run, then the earlier ones that bear on the run's trouble."""
    attempt = case.last(AttemptBegan)
    if not (attempt and case.baseline):
        return []
    latest = changes_between(case.baseline_events, case.events)
    groups = [ChangeGroup(case.baseline.id, 0, False, latest)] if latest else []
    if case.concerns_the_model or case.troubles & _TASK_KEYS.keys():
        groups += list(_earlier(db, case, attempt, latest))[:_MOST_EARLIER_GROUPS]
    return groups


def _earlier(db: Database, case: Case, attempt: Fingerprint, shown: list[Change]) -> Iterator[ChangeGroup]:
    newer = attempt
    for past in _runs_to_compare(db, case):
        edits = edits_between(past.made_with, newer)
        changes = [change for change in edits if _bears_on(change, case) and change not in shown]
        if changes and past.runs_since:
            has_answered = any(run.model == case.model for run in past.runs_since)
            yield ChangeGroup(past.run.id, len(past.runs_since), has_answered, changes)
        newer = past.made_with


def _runs_to_compare(db: Database, case: Case) -> list[_PastRun]:
    """Those with the same first model, and the last one before it was chosen. Newest first."""
    written = written_runs(db, case.run.task, _RUNS_BACK, before=case.run)
    attempts = last_attempts(db, [run.id for run in written])
    known = [
        _PastRun(run, attempts[run.id], written[:at]) for at, run in enumerate(written) if run.id in attempts
    ]
    same = [at for at, past in enumerate(known) if past.made_with.models[0] == case.model]
    if same and same[-1] + 1 < len(known):
        same.append(same[-1] + 1)
    return [known[at] for at in same]


def _bears_on(change: Change, case: Case) -> bool:
    if change.part is Part.TASK:
        return any(change.field in _TASK_KEYS.get(trouble, ()) for trouble in case.troubles)
    if change.field in _LIMITS and case.run.cause in _OF_THE_ACCOUNT:
        return False
    return case.concerns_the_model and change.card in (None, case.model)

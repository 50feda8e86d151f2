"""Holding a task's model and budget of today against its past runs."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from briefd.audit.costs import Cost, costs, longest_replies
from briefd.audit.events import Fingerprint
from briefd.audit.history import last_attempts
from briefd.audit.runs import Run, last_run, written_runs
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.batches import batches
from briefd.core.outcomes import GOOD, PUBLISHED, Cause, Status
from briefd.models.budget import ASSUMED, Budget
from briefd.models.registry import Registry
from briefd.review.changes import Part, model_changes
from briefd.review.check.findings import Finding
from briefd.review.zones import zone_of_task
from briefd.run.fingerprint import as_stored, fingerprint
from briefd.store.database import Database

_RECENT_RUNS = 10
_WATCHED_FIELDS = ("id", "max_tokens", "context_window")


@dataclass(frozen=True)
class _Written:
    """A task's last run whose report a model wrote."""

    run: Run
    made_with: Fingerprint | None
    cost: float


@dataclass(frozen=True)
class _Past:
    task: Task
    last: Run
    made_with: Fingerprint | None
    written: _Written | None


def compare_with_past(
    db: Database, tasks: list[Task], settings: Settings, cards: Registry
) -> Iterator[Finding]:
    for batch in batches(tasks):
        for past in _pasts(db, batch):
            today = as_stored(fingerprint(db.home, past.task, past.task.model_keys(settings), cards))
            if today.models[0] not in today.cards:
                continue  # the broken card is a finding already
            yield from _since_the_last_run(db, past, today, settings)
            problems = [*_too_few_tokens(db, past, today), *_too_little_money(past, today)]
            yield from (Finding("error", past.task.name, problem, stops_task=True) for problem in problems)


def _pasts(db: Database, tasks: list[Task]) -> Iterator[_Past]:
    """Of those that have run."""
    lasts = [(task, run) for task in tasks if (run := last_run(db, task.name, *GOOD, Status.FAILED))]
    written = {task.name: _last_written(db, last) for task, last in lasts}
    written_ids = [run.id for run in written.values() if run]
    made_with = last_attempts(db, list({*written_ids, *(last.id for _, last in lasts)}))
    spent = costs(db, "run", only=written_ids)
    for task, last in lasts:
        run = written[task.name]
        report = _Written(run, made_with.get(run.id), spent.get(run.id, Cost()).priced_total) if run else None
        yield _Past(task, last, made_with.get(last.id), report)


def _last_written(db: Database, last: Run) -> Run | None:
    if last.status in PUBLISHED and not last.cause:
        return last
    return next(iter(written_runs(db, last.task, 1)), None)


def _since_the_last_run(
    db: Database, past: _Past, today: Fingerprint, settings: Settings
) -> Iterator[Finding]:
    task, last, then = past.task, past.last, past.made_with
    if not then:
        return
    for change in model_changes(then, today):
        if change.part is Part.MODEL or change.field in _WATCHED_FIELDS:
            told = change.in_words(zone_of_task(db, task.name, task, settings))
            yield Finding("warning", task.name, f"Changed since its last run: {told}.")
    ran_out = last.cause in (Cause.OUTPUT_TRUNCATED, Cause.CONTEXT_OVERFLOW)
    if ran_out and then.has_same_task_and_cards(today):
        message = f"Its last run ran out of budget ({last.cause}), and nothing has changed since."
        yield Finding("error", task.name, f"{message} See `briefd why {last.id}`.")


def _too_few_tokens(db: Database, past: _Past, today: Fingerprint) -> Iterator[str]:
    key, written = today.models[0], past.written
    if not (written and written.made_with):
        return
    now, before = _budget(today, key), _budget(written.made_with, written.run.model)
    # A report that was written within today's limits shows that they are enough.
    if now.max_tokens >= before.max_tokens and now.context_window >= before.context_window:
        return
    recent = written_runs(db, past.task.name, _RECENT_RUNS)
    for run_id, usage in longest_replies(db, [run.id for run in recent]):
        tokens_in, tokens_out = usage.input_tokens, usage.output_tokens
        left = min(_budget(today, key, tokens_in).effective, max(0, now.context_window - tokens_in))
        if left < tokens_out:
            yield (
                f"Run {run_id} needed {tokens_out} tokens for one reply, after {tokens_in:,} of input. "
                f'The card "{key}" (max_tokens = {now.max_tokens}, context_window = {now.context_window}) '
                f"now leaves a budget of {left}. Check its limits with "
                f"`briefd models probe {shlex.quote(key)}`, or use another model."
            )
            return


def _too_little_money(past: _Past, today: Fingerprint) -> Iterator[str]:
    task, written = past.task, past.written
    if written and written.run.model == today.models[0] and task.max_cost < written.cost:
        yield (
            f"Run {written.run.id} cost ${written.cost:.4f}, which is above max_cost = {task.max_cost:g}. "
            f"Raise it in tasks/{task.name}.toml."
        )


def _budget(made_with: Fingerprint, key: str | None, tokens_in: int = 0) -> Budget:
    card = made_with.cards.get(key or "", {})
    window, most = (card.get(name) or ASSUMED[name] for name in ("context_window", "max_tokens"))
    return Budget(window, most, tokens_in)

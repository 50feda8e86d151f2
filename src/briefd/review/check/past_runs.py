"""Holding a task's model and budget of today against its past runs."""

import shlex
from collections.abc import Iterator

from briefd.audit.costs import Cost, costs, longest_replies
from briefd.audit.events import AttemptBegan, Fingerprint
from briefd.audit.history import read_latest
from briefd.audit.runs import Run, last_run, written_runs
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.outcomes import GOOD, Cause, Status
from briefd.models.budget import ASSUMED, Budget
from briefd.models.registry import Registry
from briefd.review.changes import Part, model_changes
from briefd.review.check.findings import Finding
from briefd.review.zones import zone_of_task
from briefd.run.fingerprint import as_stored, fingerprint
from briefd.store.database import Database

_RECENT_RUNS = 10
_WATCHED_FIELDS = ("id", "max_tokens", "context_window")


def compare_with_past(db: Database, task: Task, settings: Settings, cards: Registry) -> Iterator[Finding]:
    last = last_run(db, task.name, *GOOD, Status.FAILED)
    if not last:
        return
    today = as_stored(fingerprint(db.home, task, task.model_keys(settings), cards))
    if today.models[0] not in today.cards:
        return  # the broken card is a finding already
    if then := read_latest(db, last.id, AttemptBegan):
        for change in model_changes(then, today):
            if change.part is Part.MODEL or change.field in _WATCHED_FIELDS:
                told = change.in_words(zone_of_task(db, task.name, task, settings))
                yield Finding("warning", task.name, f"Changed since its last run: {told}.")
        ran_out = last.cause in (Cause.OUTPUT_TRUNCATED, Cause.CONTEXT_OVERFLOW)
        if ran_out and then.has_same_task_and_cards(today):
            message = f"Its last run ran out of budget ({last.cause}), and nothing has changed since."
            yield Finding("error", task.name, f"{message} See `briefd why {last.id}`.")
    if written := written_runs(db, task.name, _RECENT_RUNS):
        written_with = then if written[0] == last else read_latest(db, written[0].id, AttemptBegan)
        problems = [
            *_too_few_tokens(db, written, written_with, today),
            *_too_little_money(db, task, written[0], today),
        ]
        yield from (Finding("error", task.name, problem, stops_task=True) for problem in problems)


def _too_few_tokens(
    db: Database, written: list[Run], then: Fingerprint | None, today: Fingerprint
) -> Iterator[str]:
    key = today.models[0]
    now, before = _budget(today, key), _budget(then, written[0].model) if then else None
    # A report that was written within today's limits shows that they are enough.
    if not before or (now.max_tokens >= before.max_tokens and now.context_window >= before.context_window):
        return
    for run_id, usage in longest_replies(db, [run.id for run in written]):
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


def _too_little_money(db: Database, task: Task, last: Run, today: Fingerprint) -> Iterator[str]:
    if last.model != today.models[0]:
        return
    spent = costs(db, "run", only=[last.id]).get(last.id, Cost()).priced_total
    if task.max_cost < spent:
        yield (
            f"Run {last.id} cost ${spent:.4f}, which is above max_cost = {task.max_cost:g}. "
            f"Raise it in tasks/{task.name}.toml."
        )


def _budget(made_with: Fingerprint, key: str | None, tokens_in: int = 0) -> Budget:
    card = made_with.cards.get(key or "", {})
    window, most = (card.get(name) or ASSUMED[name] for name in ("context_window", "max_tokens"))
    return Budget(window, most, tokens_in)

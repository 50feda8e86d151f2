"""Holding a task's model and budget of today against its past runs."""

import shlex
from collections.abc import Iterator

from sqlalchemy import select

from briefd.audit.charges import spent_by_run
from briefd.audit.ledger import Kind, latest, read_events
from briefd.audit.runs import Run, last_run
from briefd.config.task import Task
from briefd.core.outcomes import GOOD, Cause, Status
from briefd.core.secrets import seal
from briefd.models.budget import ASSUMED, Budget
from briefd.review.changes import Fingerprint, model_changes
from briefd.review.check.findings import Finding
from briefd.review.why.case import written_runs
from briefd.run.fingerprint import fingerprint
from briefd.run.setup import Setup
from briefd.store.database import Database
from briefd.store.tables import charges

_RECENT_RUNS = 10
_WATCHED = ("model", ".id", ".max_tokens", ".context_window")


def compare_with_past(setup: Setup, task: Task) -> Iterator[Finding]:
    db, last = setup.db, last_run(setup.db, task.name, *GOOD, Status.FAILED)
    if not last:
        return
    today = seal(fingerprint(setup.home, task, task.model_keys(setup.settings), setup.cards))
    if today["models"][0] not in today["cards"]:
        return  # the broken card is a finding already
    if then := _made_with(db, last):
        for change in model_changes(then, today):
            if change.what.endswith(_WATCHED):
                yield Finding("warning", task.name, f"Changed since its last run: {change}.")
        is_as_it_was = all(then[part] == today[part] for part in ("task", "cards"))
        if is_as_it_was and last.cause in (Cause.OUTPUT_TRUNCATED, Cause.CONTEXT_OVERFLOW):
            message = f"Its last run ran out of budget ({last.cause}), and nothing has changed since."
            yield Finding("error", task.name, f"{message} See `briefd why {last.id}`.")
    if written := written_runs(db, task.name, _RECENT_RUNS):
        for problem in (
            *_too_few_tokens(db, written, today),
            *_too_little_money(db, task, written[0], today),
        ):
            yield Finding("error", task.name, problem)


def _too_few_tokens(db: Database, written: list[Run], today: Fingerprint) -> Iterator[str]:
    key, then = today["models"][0], _made_with(db, written[0])
    now, before = _budget(today, key), _budget(then, written[0].model) if then else None
    # A report that was written within today's limits shows that they are enough.
    if not before or (now.max_tokens >= before.max_tokens and now.context_window >= before.context_window):
        return
    requests = select(charges.c.input_tokens, charges.c.output_tokens, charges.c.run)
    recent = requests.where(charges.c.run.in_([run.id for run in written]))
    for tokens_in, tokens_out, run_id in db.rows(recent.order_by(charges.c.output_tokens.desc())):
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
    if last.model == today["models"][0] and task.max_cost < (spent := spent_by_run(db, last.id).settled):
        yield (
            f"Run {last.id} cost ${spent:.4f}, which is above max_cost = {task.max_cost:g}. "
            f"Raise it in tasks/{task.name}.toml."
        )


def _made_with(db: Database, run: Run) -> Fingerprint | None:
    attempt = latest(read_events(db, run.id, Kind.ATTEMPT), Kind.ATTEMPT)
    return attempt.data if attempt else None


def _budget(made_with: Fingerprint, key: str | None, tokens_in: int = 0) -> Budget:
    card = made_with["cards"].get(key, {})
    window, most = (card.get(name) or ASSUMED[name] for name in ("context_window", "max_tokens"))
    return Budget(window, most, tokens_in)

"""Looking at what has happened: runs, calls, reports and costs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from briefd.audit.calls import AuditedCall as AuditedCall
from briefd.audit.calls import find_calls, tools_used
from briefd.audit.costs import Cost as Cost
from briefd.audit.costs import Grouping, costs
from briefd.audit.events import FactsChecked, ReportReady, Warned
from briefd.audit.history import FactCount, fact_counts, read_latest, warnings_of
from briefd.audit.reports import KeptReport, kept_report
from briefd.audit.runs import Run as Run
from briefd.audit.runs import (
    find_runs,
    last_run,
    next_published_run,
    published_runs,
    runs_by_id,
    runs_with_prefix,
)
from briefd.control.homes import OpenHome
from briefd.core.batches import batches
from briefd.core.clock import moment_since
from briefd.core.errors import ConfigError, NotFound
from briefd.core.facts import Fact
from briefd.core.outcomes import CallStatus, Status
from briefd.core.text import suggestion
from briefd.delivery.outbox import UNDER_WAY, Purpose, deliveries
from briefd.delivery.outbox import Delivery as Delivery
from briefd.review.zones import home_zone, zone_of_task
from briefd.tools.execute import problem_in

_RUN_FIELDS = (
    *("id", "task", "trigger", "status", "cause", "message", "scheduled_for", "slots"),
    *("started_at", "finished_at", "attempt", "model"),
)


@dataclass(frozen=True)
class RunSummary:
    run: Run
    # The report's full path.
    report: str | None
    tools_used: list[str]
    warnings: list[Warned]
    # The sends of its report, and those of its alerts and pings.
    deliveries: list[Delivery]
    notices: list[Delivery]
    cost: Cost
    facts: FactCount

    @property
    def is_sending(self) -> bool:
        return any(each.status in UNDER_WAY for each in (*self.deliveries, *self.notices))

    def to_json(self) -> dict[str, object]:
        tokens = {"input_tokens": self.cost.input_tokens, "output_tokens": self.cost.output_tokens}
        return {
            **{name: getattr(self.run, name) for name in _RUN_FIELDS},
            "report": self.report,
            "tools_used": self.tools_used,
            "warnings": self.warnings,
            "deliveries": self.deliveries,
            "notices": self.notices,
            "usage": {**tokens, "cost": self.cost.total},
            "facts": self.facts,
        }


@dataclass(frozen=True)
class CostRow:
    by: Grouping
    name: str
    cost: Cost

    def to_json(self) -> dict[str, object]:
        counts = {
            name: getattr(self.cost, name) for name in ("runs", "requests", "input_tokens", "output_tokens")
        }
        return {self.by: self.name, "name": self.name, **counts, "cost": self.cost.total}


def find_run(opened: OpenHome, wanted: str) -> Run:
    """A task's latest run, or the run with this id or unique prefix."""
    db = opened.db
    of_task = last_run(db, wanted) or next(iter(find_runs(db, wanted, limit=1)), None)
    if of_task:
        return of_task
    found = runs_with_prefix(db, wanted, limit=2)
    if len(found) == 1:
        return found[0]
    if found:
        raise NotFound(f'Several runs begin with "{wanted}". Give more of the id.')
    tasks = opened.home.task_names()
    if wanted in tasks:
        raise NotFound(f"{wanted} has not run yet. Start it with `briefd run {wanted}`.")
    raise NotFound(f'"{wanted}" is neither a run\'s id nor a task. {suggestion(wanted, tasks)}')


def require_a_task_run(run: Run, verb: str) -> None:
    if run.is_standalone:
        raise ConfigError(
            f"Run {run.id} is of `{run.trigger}` and belongs to no task, so there is nothing to {verb}. "
            f"`briefd transcript {run.id}` shows it."
        )


def has_runs(opened: OpenHome, task: str) -> bool:
    return bool(find_runs(opened.db, task, limit=1))


def zones_of(opened: OpenHome, runs: Iterable[Run]) -> dict[str, tzinfo]:
    """The zone that each of their tasks' times are shown in."""
    names = {run.task for run in runs}
    return {
        name: zone_of_task(opened.db, name, opened.task_if_sound(name), opened.settings) for name in names
    }


def list_runs(
    opened: OpenHome,
    task: str | None = None,
    status: Status | None = None,
    *,
    since: datetime | None = None,
    before: int | None = None,
    limit: int,
) -> list[RunSummary]:
    """Newest first. `before` is a run's number, for the next page."""
    if task and not has_runs(opened, task):
        opened.home.require_task(task)
    statuses = [status] if status else []
    return summarise(
        opened, find_runs(opened.db, task or None, statuses, since=since, before=before, limit=limit)
    )


def list_reports(
    opened: OpenHome,
    task: str | None,
    status: Status | None,
    *,
    due_before: datetime | None,
    before: int | None,
    limit: int,
) -> list[RunSummary]:
    return summarise(opened, published_runs(opened.db, task, status, due_before, before, limit))


def reports_beside(opened: OpenHome, run: Run) -> tuple[Run | None, Run | None]:
    """The runs that published its task's previous report and its next."""
    earlier = published_runs(opened.db, run.task, None, None, before=run.number, limit=1)
    return next(iter(earlier), None), next_published_run(opened.db, run)


def summarise(opened: OpenHome, runs: Sequence[Run]) -> list[RunSummary]:
    return [summary for batch in batches(runs) for summary in _summaries(opened, batch)]


def list_calls(
    opened: OpenHome, run: Run | None, status: CallStatus | None, tool: str | None, limit: int | None
) -> list[AuditedCall]:
    return find_calls(opened.db, run.id if run else None, status, tool, limit)


def runs_of_calls(opened: OpenHome, calls: list[AuditedCall]) -> dict[str, Run]:
    return runs_by_id(opened.db, {call.run for call in calls})


def gist_of_result(call: AuditedCall) -> str:
    """What it came to, without the advice that a failed call gives the model."""
    text = call.result or ""
    return text if call.status is CallStatus.SUCCESS else problem_in(text)


def read_report(opened: OpenHome, run: Run) -> KeptReport:
    report = kept_report(opened.db, run.id) if run.report else None
    if not report:
        raise NotFound(f"Run {run.id} is {run.status} and has no report. `briefd why {run.id}` says why.")
    return report


def unshown_note(opened: OpenHome, run: Run) -> str:
    """What the readers of its report must be told, unless the report says it."""
    ready = read_latest(opened.db, run.id, ReportReady)
    return ready.note if ready and not ready.shows_its_gaps else ""


def facts_of(opened: OpenHome, run: Run) -> list[Fact]:
    checked = read_latest(opened.db, run.id, FactsChecked)
    return checked.facts if checked else []


def list_costs(opened: OpenHome, by: Grouping, since: datetime | None) -> list[CostRow]:
    """Days newest first, and tasks or models dearest first."""
    rows = [CostRow(by, name, cost) for name, cost in costs(opened.db, by, runs_since=since).items()]
    if by == "day":
        return sorted(rows, key=lambda row: row.name, reverse=True)
    return sorted(rows, key=lambda row: (-(row.cost.total or 0), row.name))


def _summaries(opened: OpenHome, runs: Sequence[Run]) -> list[RunSummary]:
    db, ids = opened.db, [run.id for run in runs]
    warnings, tools = warnings_of(db, ids), tools_used(db, ids)
    sent, spent = deliveries(db, ids), costs(db, "run", only=ids)
    facts = fact_counts(db, ids)
    return [
        RunSummary(
            run,
            report=run.report and str(opened.home.root / run.report),
            tools_used=tools[run.id],
            warnings=warnings[run.id],
            deliveries=[each for each in sent[run.id] if each.kind is Purpose.REPORT],
            notices=[each for each in sent[run.id] if each.kind is not Purpose.REPORT],
            cost=spent.get(run.id, Cost()),
            facts=facts.get(run.id, FactCount()),
        )
        for run in runs
    ]


def start_of(opened: OpenHome, since: str | None) -> datetime | None:
    try:
        return moment_since(since, home_zone(opened.settings)) if since else None
    except ValueError as error:
        raise ConfigError(f"--since {since}: {error}.") from None

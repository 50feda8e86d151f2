"""What machines ask for. The figures come from the database, so they outlive a restart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from sqlalchemy import func, select
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from briefd.core.clock import now
from briefd.core.outcomes import BAD, GOOD, REAL
from briefd.daemon.daemon import Daemon
from briefd.daemon.overview import attention
from briefd.store.database import Database
from briefd.store.tables import calls, charges, outbox, runs
from briefd.web.params import daemon_of

_IS_REAL = runs.c.trigger.in_(REAL)


async def health(request: Request) -> Response:
    if daemon_of(request).is_healthy:
        return PlainTextResponse("ok\n")
    return PlainTextResponse("unhealthy: see `briefd status`\n", 503)


async def metrics(request: Request) -> Response:
    return Response(generate_latest(_Figures(daemon_of(request))), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class _Figures:
    """All are gauges, as the counts fall when old runs are pruned."""

    daemon: Daemon

    def collect(self) -> Iterator[Metric]:
        db, config = self.daemon.db, self.daemon.config
        yield _gauge("healthy", "1 while the daemon is healthy.", [], [[self.daemon.is_healthy]])
        yield _gauge("tasks", "Tasks that are loaded.", [], [[len(config.tasks)]])
        yield _gauge("attention", "Things that need attention.", [], [[len(attention(db, config.problems))]])
        yield from _of_runs(db)
        yield from _of_day(db, now().astimezone(config.settings.zone).date().isoformat())
        by_status = select(calls.c.status, func.count()).group_by(calls.c.status)
        yield _gauge("calls", "Tool calls on record.", ["status"], db.rows(by_status))
        sent = select(outbox.c.kind, outbox.c.status, func.count()).group_by(outbox.c.kind, outbox.c.status)
        yield _gauge("deliveries", "Messages in the outbox.", ["kind", "status"], db.rows(sent))


def _of_runs(db: Database) -> Iterator[Metric]:
    by_status = select(runs.c.task, runs.c.status, func.count(), func.max(runs.c.finished_at))
    groups = db.rows(by_status.where(_IS_REAL).group_by(runs.c.task, runs.c.status))
    yield _gauge("runs", "Runs on record.", ["task", "status"], (group[:3] for group in groups))

    ends = sorted((end.timestamp(), task) for task, status, _, end in groups if end and status in GOOD)
    latest = {task: end for end, task in ends}
    yield _gauge("last_good_run_timestamp_seconds", "When a task last ended well.", ["task"], latest.items())

    by_cause = select(runs.c.cause, func.count()).where(_IS_REAL, runs.c.status.in_(BAD))
    yield _gauge("failures", "Failed and missed runs.", ["cause"], db.rows(by_cause.group_by(runs.c.cause)))


def _of_day(db: Database, day: str) -> Iterator[Metric]:
    columns = {
        "cost_today_dollars": charges.c.cost,
        "input_tokens_today": charges.c.input_tokens,
        "output_tokens_today": charges.c.output_tokens,
    }
    query = select(charges.c.model, *(func.sum(column).label(name) for name, column in columns.items()))
    rows = db.rows(
        query.where(charges.c.day == day, charges.c.cost_if_lost.is_(None)).group_by(charges.c.model)
    )
    for name in columns:
        yield _gauge(
            name, "Used since midnight.", ["model"], ((row.model, getattr(row, name)) for row in rows)
        )


def _gauge(name: str, meaning: str, labels: list[str], rows: Iterable[Sequence[Any]]) -> Metric:
    """Each row holds its labels' values, then its figure."""
    gauge = GaugeMetricFamily(f"briefd_{name}", meaning, labels=labels)
    for *values, figure in rows:
        gauge.add_metric([str(value) for value in values], float(figure or 0))
    return gauge

"""What machines ask for. The figures come from the database, so they outlive a restart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from loguru import logger
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from briefd.control.attention import needs_attention
from briefd.control.figures import Totals, todays_costs, totals_on_record
from briefd.control.serving import ServedHome
from briefd.core.errors import StorageError
from briefd.core.outcomes import GOOD
from briefd.web.params import home_of

# Each metric of today's use, and the field of `Cost` that it shows.
_TODAY = {
    "cost_today_dollars": "priced_total",
    "input_tokens_today": "input_tokens",
    "output_tokens_today": "output_tokens",
}


async def health(request: Request) -> Response:
    if home_of(request).is_healthy:
        return PlainTextResponse("ok\n")
    return PlainTextResponse("unhealthy: see `briefd status`\n", 503)


async def metrics(request: Request) -> Response:
    return Response(generate_latest(_Figures(home_of(request))), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class _Figures:
    """All are gauges, as the counts fall when old runs are pruned."""

    served: ServedHome

    def collect(self) -> Iterator[Metric]:
        served = self.served
        try:
            on_record, troubles = list(self._on_record()), len(needs_attention(served))
            is_healthy = served.is_healthy
        except StorageError as error:
            logger.debug("The metrics lack the database's figures. {}", error.message)
            on_record, troubles, is_healthy = [], 1, False
        yield _gauge("healthy", "1 while the daemon is healthy.", [], [[is_healthy]])
        yield _gauge("tasks", "Tasks that are loaded.", [], [[len(served.tasks)]])
        yield _gauge("attention", "Things that need attention.", [], [[troubles]])
        yield from on_record

    def _on_record(self) -> Iterator[Metric]:
        totals, today = totals_on_record(self.served), todays_costs(self.served)
        yield from _of_runs(totals)
        for name, field in _TODAY.items():
            by_model = [(model, getattr(cost, field)) for model, cost in today.items()]
            yield _gauge(name, "Used since midnight.", ["model"], by_model)
        yield _gauge("calls", "Tool calls on record.", ["status"], totals.calls.items())
        sent = [(kind, status, count) for (kind, status), count in totals.deliveries.items()]
        yield _gauge("deliveries", "Messages in the outbox.", ["kind", "status"], sent)


def _of_runs(totals: Totals) -> Iterator[Metric]:
    by_status = [(group.task, group.status, group.count) for group in totals.runs]
    yield _gauge("runs", "Runs on record.", ["task", "status"], by_status)
    good_ends = [
        (group.last_end, group.task) for group in totals.runs if group.last_end and group.status in GOOD
    ]
    latest = {task: end.timestamp() for end, task in sorted(good_ends)}
    yield _gauge("last_good_run_timestamp_seconds", "When a task last ended well.", ["task"], latest.items())
    yield _gauge("failures", "Failed and missed runs.", ["cause"], totals.failures.items())


def _gauge(name: str, meaning: str, labels: list[str], rows: Iterable[Sequence[Any]]) -> Metric:
    """Each row holds its labels' values, then its figure."""
    gauge = GaugeMetricFamily(f"briefd_{name}", meaning, labels=labels)
    for *values, figure in rows:
        gauge.add_metric([str(value) for value in values], float(figure))
    return gauge

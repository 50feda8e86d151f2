"""One run: why it ended as it did, its budgets, and every step."""

from dataclasses import replace

from starlette.requests import Request
from starlette.responses import Response

from briefd.core.outcomes import OPEN, PUBLISHED
from briefd.delivery.outbox import DeliveryStatus
from briefd.review.records import run_records
from briefd.review.timeline import budgets, timeline
from briefd.review.why.explain import explain
from briefd.web.chart import chart_of
from briefd.web.params import daemon_of, show, wanted_run

_UNDER_WAY = (DeliveryStatus.PENDING, DeliveryStatus.SENDING)


async def page(request: Request) -> Response:
    daemon, run = daemon_of(request), wanted_run(request)
    db = daemon.db
    [record] = run_records(db, [run])
    why = explain(db, run)
    sent = record["deliveries"] + record["notices"]
    return show(
        request,
        "run",
        run=run,
        record=record,
        task=daemon.config.tasks.get(run.task),
        is_open=run.status in OPEN,
        has_report=run.status in PUBLISHED,
        why=why,
        # The page spells each edit's time itself, in its own zone.
        changes=[(replace(change, edited=None), change.edited) for change in why.changes],
        chart=chart_of(budgets(db, run)),
        timeline=timeline(db, run),
        sent=sent,
        live=run.status in OPEN or any(each["status"] in _UNDER_WAY for each in sent),
    )

"""One run: why it ended as it did, its budgets, and every step."""

from starlette.requests import Request
from starlette.responses import Response

from briefd.control.history import facts_of, summarise
from briefd.control.resending import lost_reports, missing_channels
from briefd.control.reviewing import budgets_of, explain_run, transcript_of
from briefd.control.stories import stories_of
from briefd.control.tuning import can_be_tuned
from briefd.core.outcomes import OPEN, PUBLISHED
from briefd.web.chart import chart_of
from briefd.web.params import home_of, wanted_run
from briefd.web.rendering import show


async def page(request: Request) -> Response:
    served, run = home_of(request), wanted_run(request)
    [summary] = summarise(served, [run])
    why = explain_run(served, run)
    return show(
        request,
        "run",
        run=run,
        cost=summary.cost,
        task=served.tasks.get(run.task),
        is_open=run.status in OPEN,
        has_report=run.status in PUBLISHED and not run.is_standalone,
        why=why,
        facts=facts_of(served, run),
        stories=stories_of(served, run),
        can_be_tuned=can_be_tuned(served, run),
        chart=chart_of(budgets_of(served, run)),
        timeline=transcript_of(served, run),
        sent=summary.deliveries + summary.notices,
        missing=missing_channels(served, run),
        is_lost=bool(lost_reports(served, run.task, run)),
        live=run.status in OPEN or summary.is_sending,
    )

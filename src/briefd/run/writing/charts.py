"""Offering a model the run's tables to draw, and telling the owner what came of it."""

from briefd.core.items import Item
from briefd.core.outcomes import WarningCode
from briefd.core.threads import in_thread
from briefd.delivery.mail_charts import picture_problems
from briefd.reports.charts.placing import Charts
from briefd.reports.charts.tables import Tables
from briefd.reports.formats import is_prose
from briefd.run.job import Job


def charts_for(job: Job, items: list[Item]) -> Charts | None:
    """None for a report that programs read."""
    task = job.task
    return (
        Charts(Tables(items), job.output, task.writes_file, task.language) if is_prose(job.output) else None
    )


def offer(charts: Charts | None) -> str:
    """For the prompt. A run without tables gets no word."""
    if not (charts and charts.tables):
        return ""
    return "\n".join(
        [
            "These tables can be drawn:",
            *(f"- {line}" for line in charts.tables.listed()),
            "Where a chart is asked for or would help, put this block. Code draws it from the table, "
            "so give no values, and draw no chart in any other way.",
            charts.example,
        ]
    )


async def warn_of_charts(job: Job, charts: Charts, text: str, report: str) -> None:
    for fault in await in_thread(charts.faults, text):
        job.ledger.warn(WarningCode.CHART_LEFT_OUT, f"The report went without a chart. {fault}")
    for problem in await in_thread(picture_problems, report, job.task):
        job.ledger.warn(WarningCode.CHART_NOT_IN_MAIL, problem)

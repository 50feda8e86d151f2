"""Explaining a run."""

from dataclasses import dataclass

from briefd.audit.runs import Run, last_troubled_run
from briefd.control.attention import needs_attention
from briefd.control.homes import OpenHome
from briefd.control.troubles import Trouble
from briefd.models.budget import DANGER_ZONE as DANGER_ZONE
from briefd.review.timeline import RequestBudget as RequestBudget
from briefd.review.timeline import TimelineRow, budgets, timeline
from briefd.review.why.explain import Explanation as Explanation
from briefd.review.why.explain import explain


@dataclass(frozen=True)
class RunToExplain:
    """The run that `why` explains when it is given none."""

    run: Run | None
    # If not, it is only the latest that had any trouble.
    needs_attention: bool
    # What else needs attention.
    other_troubles: list[Trouble]


def find_run_to_explain(opened: OpenHome) -> RunToExplain:
    troubles = needs_attention(opened)
    if run := next((trouble.run for trouble in troubles if trouble.run), None):
        return RunToExplain(run, True, [trouble for trouble in troubles if trouble.run != run])
    return RunToExplain(last_troubled_run(opened.db), False, troubles)


def explain_run(opened: OpenHome, run: Run) -> Explanation:
    return explain(opened.db, run, opened.task_if_sound(run.task), opened.settings)


def transcript_of(opened: OpenHome, run: Run) -> list[TimelineRow]:
    return timeline(opened.db, run)


def budgets_of(opened: OpenHome, run: Run) -> list[RequestBudget]:
    return budgets(opened.db, run)

"""Which fixes are still to be made, now that files have been edited and later runs have ended."""

from dataclasses import dataclass, replace

from briefd.audit.events import GaveUp
from briefd.audit.runs import Run, has_failed_alike, last_run, written_runs
from briefd.config.task import Task
from briefd.core.clock import time_in
from briefd.core.outcomes import BAD, GOOD, OPEN, Cause, Status
from briefd.delivery.resending import not_reached
from briefd.review.why.case import Case, open_case
from briefd.review.why.fix import Fix
from briefd.review.why.fixes import Adviser
from briefd.review.why.later_edits import LaterEdits
from briefd.store.database import Database

# Their fixes are for the next time, so a good run in between does not end them.
_OF_THE_SCHEDULE = (Cause.TOO_LATE, Cause.OVERLAP)
_OF_THE_BUDGET = (Cause.OUTPUT_TRUNCATED, Cause.CONTEXT_OVERFLOW)


@dataclass(frozen=True)
class Advice:
    fixes: list[Fix]
    # What has happened since the run.
    notes: list[str]


def advise(db: Database, adviser: Adviser, task: Task | None) -> Advice:
    """`task` is None if its file is gone or does not load."""
    run = adviser.case.run
    if run.is_standalone:
        return Advice(adviser.for_a_standalone_run(), [])
    parts = [_about_the_run(db, adviser), _about_its_deliveries(db, adviser, task)]
    fixes = list(dict.fromkeys(fix for part in parts for fix in part.fixes))
    # In a cluster, another machine may have the file.
    if fixes and not task and not db.shared and run.task not in db.home.task_names():
        return Advice([], [f"tasks/{run.task}.toml is gone."])
    return Advice(fixes, list(dict.fromkeys(note for part in parts for note in part.notes)))


def _about_the_run(db: Database, adviser: Adviser) -> Advice:
    case, fixes = adviser.case, adviser.for_the_run()
    proof = _run_without_the_trouble(db, adviser, fixes) if fixes or case.run.cause else None
    if proof:
        return Advice([], [f"{_how_it_stands(proof, case)}, so nothing is left to mend here."])
    again = _about_running_again(db, adviser)
    notes: list[str] = []
    if adviser.edits.new_model and case.concerns_the_model and fixes:
        notes += adviser.edits.new_model
        fixes = [fix for fix in fixes if not fix.is_about_the_card]
    notes += [note for fix in fixes for note in fix.followed]
    left = [fix for fix in fixes if not fix.followed]
    return Advice([*left, *again.fixes], [*notes, *again.notes])


def _run_without_the_trouble(db: Database, adviser: Adviser, fixes: list[Fix]) -> Run | None:
    """A later run that shows that the trouble has passed. A quiet one shows nothing about a model."""
    run = adviser.case.run
    if adviser.case.concerns_the_model:
        later = next(iter(written_runs(db, run.task, limit=1)), None)
    elif run.cause in (None, Cause.SOURCES_FAILED):
        later = last_run(db, run.task, Status.SUCCEEDED, Status.QUIET)
    else:
        later = last_run(db, run.task, *GOOD)
    if not later or later.number <= run.number or run.cause in _OF_THE_SCHEDULE:
        return None
    sequel = open_case(db, later, adviser.case.zone)
    if run.cause:
        return later if _is_past_its_cause(db, adviser, fixes, sequel) else None
    its_fixes = replace(adviser, case=sequel, changes=[], edits=LaterEdits()).for_the_run()
    needs_the_same = any(fix in fixes for fix in its_fixes)
    return None if needs_the_same or later.status is Status.DEGRADED else later


def _is_past_its_cause(db: Database, adviser: Adviser, fixes: list[Fix], sequel: Case) -> bool:
    case, has_new_model = adviser.case, bool(adviser.edits.new_model)
    is_saved_by_a_fallback = any(ended.cause is case.run.cause for ended in sequel.all(GaveUp))
    has_borrowed_a_model = case.concerns_the_model and sequel.model != case.model and not has_new_model
    has_come_back = has_failed_alike(db, case.run, sequel.run.finished_at or sequel.run.created_at)
    is_edited = has_new_model or any(fix.followed for fix in fixes)
    may_have_had_less_to_do = case.run.cause in _OF_THE_BUDGET and not is_edited
    return not (is_saved_by_a_fallback or has_borrowed_a_model or has_come_back or may_have_had_less_to_do)


def _about_running_again(db: Database, adviser: Adviser) -> Advice:
    case, run = adviser.case, adviser.case.run
    if run.status not in BAD:
        return Advice([], [])
    later = last_run(db, run.task, *GOOD, *OPEN, Status.FAILED)
    if later and later.number > run.number:
        fixes = [adviser.command("why", later.id)] if later.status is Status.FAILED else []
        return Advice(fixes, [f"{_how_it_stands(later, case)}."])
    is_worth_it = run.is_real and run.cause is not Cause.OVERLAP
    return Advice([adviser.command("run", run.task)] if is_worth_it else [], [])


def _about_its_deliveries(db: Database, adviser: Adviser, task: Task | None) -> Advice:
    fixes = adviser.for_deliveries()
    is_replaced = bool(adviser.edits.changed("notify"))
    if (
        fixes
        and task
        and is_replaced
        and adviser.case.run.report
        and not not_reached(db, adviser.case.run, task.notify)
    ):
        # The report does not show that a channel for alerts works.
        left = [adviser.command("check", "--send")] if adviser.case.has_lost_a_notice else []
        return Advice(left, ["The task's channels have been changed, and none of them lacks the report."])
    return Advice(fixes, [])


def _how_it_stands(later: Run, case: Case) -> str:
    state = f"is {later.status}" if later.status in OPEN else f"has ended as {later.status}"
    cause = f" ({later.cause})" if later.cause else ""
    return f"Run {later.id} of {time_in(later.slot, case.zone)} {state}{cause}"

"""From a checked draft to a published report, in steps that recovery can finish."""

from typing import Any

from briefd.audit.ledger import Kind, append_warning
from briefd.audit.reports import keep_report, kept_report
from briefd.core.errors import StorageError
from briefd.core.outcomes import Cause, Status
from briefd.reports.publish import free_path, is_in_place, put_in_place, set_earlier_report_aside, write_index
from briefd.run.draft import Draft
from briefd.run.job import Job
from briefd.run.outcome import conclude
from briefd.sources.items import Gathered
from briefd.sources.seen import mark_seen
from briefd.store.task_state import update_task


def record(job: Job, draft: Draft, gathered: Gathered) -> dict[str, Any]:
    """Put the report and its hash in the ledger, with all that is needed to publish it."""
    status = Status.QUIET if draft.content is None else Status.DEGRADED if draft.remarks else Status.SUCCEEDED
    plan: dict[str, Any] = {
        "status": status,
        "cause": draft.cause,
        "message": " ".join(draft.remarks) or None,
        "notes": draft.notes,
    }
    plan["seen"] = [key for item in gathered.items for key in item.keys] if draft.content is not None else []
    with job.ledger.write(durable=True):
        if draft.content is not None:
            trial = f"state/runs/{job.run.id}/report/{job.output}"
            path = free_path(job.db, job.task, job.output) if job.run.is_real else trial
            plan |= {"path": path, "sha256": keep_report(job.db, job.run.id, path, draft.content).sha256}
        return job.ledger.append(Kind.REPORT, plan).data


def publish(job: Job, plan: dict[str, Any]) -> None:
    """Rename the report into place, and commit the outcome, the seen items and the outbox together."""
    db, task, report = job.db, job.task, kept_report(job.db, job.run.id)
    with job.ledger.write(durable=True):
        if job.run.is_real:
            mark_seen(db, task.name, plan["seen"])
            if plan["notes"] is not None:
                update_task(db, task.name, notes=plan["notes"])
            if report:
                set_earlier_report_aside(db, task.name, report.path)
        cause = plan["cause"] and Cause(plan["cause"])
        conclude(job, Status(plan["status"]), cause, plan["message"], report=report and report.path)
        # Last, so that a database that will not take the outcome leaves nothing published.
        if report and not is_in_place(job.home, report):
            put_in_place(job.home, job.run.id, report.path, report.content)
        if report and job.run.is_real:
            _update_index(job)


def _update_index(job: Job) -> None:
    try:
        write_index(job.home, job.run.id, job.task, job.task.zone(job.settings))
    except StorageError as error:
        append_warning(
            job.db, job.run.id, "index_stale", f"The report is published, but its index is not. {error}"
        )

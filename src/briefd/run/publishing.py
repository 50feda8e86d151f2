"""From a checked draft to a published report, in steps that recovery can finish."""

from briefd.audit.events import FactsChecked, ReportReady
from briefd.audit.ledger import append_warning
from briefd.audit.reports import keep_report, kept_report
from briefd.audit.transitions import finish_run
from briefd.core.clock import now
from briefd.core.errors import StorageError
from briefd.core.facts import unsupported
from briefd.core.gap_words import describe_gaps, describe_unsupported
from briefd.core.items import Gathered, LeftOut
from briefd.core.outcomes import Status, Trigger, WarningCode
from briefd.delivery.announce import announce
from briefd.reports.publish import free_path, is_in_place, put_in_place, set_earlier_report_aside, write_index
from briefd.run.job import Job
from briefd.run.waiting import replace_retries
from briefd.run.writing.draft import Draft, NothingNew
from briefd.sources.seen import mark_seen
from briefd.store.task_state import save_notes
from briefd.store.told import remember_told
from briefd.store.versions import forget_unused_versions, keep_versions


def ready_to_publish(job: Job, written: Draft | NothingNew, gathered: Gathered) -> ReportReady:
    """Put the report in the ledger, and say all that is needed to publish it."""
    if isinstance(written, NothingNew):
        seen = [*gathered.also_seen, *written.seen]
        reason = written.reason or None
        versions = _settled_versions(written, gathered)
        return ReportReady(
            Status.QUIET, None, reason, [], written.notes, seen, skipped=written.skipped, versions=versions
        )
    trial_path = f"state/runs/{job.run.id}/report/{job.output}"
    path = free_path(job.db, job.task, job.output) if job.run.is_real else trial_path
    _record_facts(job, written)
    unused = {key for item in written.unused for key in item.keys}
    return ReportReady(
        status=Status.DEGRADED if written.gaps else Status.SUCCEEDED,
        cause=written.cause,
        message=" ".join(describe_gaps(written.gaps)) or None,
        gaps=written.gaps,
        notes=written.notes,
        seen=[key for key in gathered.keys if key not in unused],
        path=path,
        sha256=keep_report(job.db, job.run.id, path, written.content).sha256,
        told=written.told,
        skipped=written.skipped,
        footnotes=[] if written.shows_its_gaps else gathered.footnotes,
        language=job.task.language,
        shows_its_gaps=written.shows_its_gaps,
        subject=job.task.subject_for(job.slot, written.told[0].headline if written.told else written.lead),
        versions=_settled_versions(written, gathered),
    )


def _settled_versions(written: Draft | NothingNew, gathered: Gathered) -> list[str]:
    """A change that this run has not told stays a change, so that the next run has it again."""
    dealt_with = {item.identity for item in written.dealt_with if item.version}
    untold = {item.version for item in gathered.items if item.version and item.identity not in dealt_with}
    is_a_report = isinstance(written, Draft)
    settled = [version for version in gathered.versions if is_a_report or not version.needs_a_report]
    return [version.key for version in settled if version.key not in untold]


def _record_facts(job: Job, draft: Draft) -> None:
    # Also where there are none, since an earlier model's refused text may have had some.
    if job.task.checks_facts:
        job.ledger.append(FactsChecked(draft.facts))
    if missing := unsupported(draft.facts):
        job.ledger.warn(WarningCode.UNSUPPORTED_FACT, describe_unsupported(missing))


def publish(job: Job, ready: ReportReady, gathered: Gathered) -> None:
    """Rename the report into place, and commit the outcome, the seen items and the outbox together."""
    db, task, report = job.db, job.task, kept_report(job.db, job.run.id)
    with job.ledger.write(durable=True):
        if job.run.is_real:
            mark_seen(db, task.name, ready.seen)
            _move_versions_on(job, set(ready.versions), gathered)
            if task.top or ready.told:
                remember_told(db, task.name, ready.told, forget_before=now() - task.remember_for)
            if ready.notes is not None:
                save_notes(db, task.name, ready.notes)
            if report:
                set_earlier_report_aside(db, task.name, report.path)
        ended = finish_run(
            job.ledger, ready.status, ready.cause, ready.message, report.path if report else None
        )
        announce(db, ended, task, job.settings)
        if ended.trigger is Trigger.MANUAL and not ended.has_headlines_only:
            replace_retries(db, ended)
        # Last, so that a database that will not take the outcome leaves nothing published.
        if report and not is_in_place(job.home, report):
            put_in_place(job.home, job.run.id, report.path, report.content)
        if report and job.run.is_real:
            _update_index(job, report.name, ready.note)


def _move_versions_on(job: Job, settled: set[str], gathered: Gathered) -> None:
    newer = [version for version in gathered.versions if version.key in settled]
    keep_versions(job.db, job.task.name, newer, job.run.started_at or now())
    # Which versions are in use shows only when every source that has any was read, with nothing left waiting.
    comparing = {source.key for source in job.task.sources if source.watch or source.sum}
    read = [source for source in gathered.coverage if source.key in comparing]
    if all(source.is_whole and LeftOut.OVER_MAX_ITEMS not in source.left_out for source in read):
        forget_unused_versions(job.db, job.task.name, {version.key for version in gathered.versions}, now())


def _update_index(job: Job, name: str, note: str) -> None:
    try:
        write_index(job.db, job.run.id, job.task, job.task.zone(job.settings), name, note)
    except StorageError as error:
        message = f"The report is published, but its index is not. {error}"
        append_warning(job.db, job.run.id, WarningCode.INDEX_STALE, message)

"""A run's stages. Each is recorded before the next begins, so a resumed run goes through them unchanged."""

from loguru import logger

from briefd.audit.events import AttemptBegan, ReportReady, SourcesRead
from briefd.audit.transitions import begin_attempt
from briefd.core.clock import now
from briefd.core.errors import Failure
from briefd.core.gap_words import describe_gaps
from briefd.core.gaps import EntriesUnreadable
from briefd.core.items import Gathered
from briefd.core.outcomes import Cause
from briefd.core.text import counted, one_line
from briefd.delivery.announce import announce_start
from briefd.delivery.source_alerts import watch_optional_sources
from briefd.run.editing.edition import Edition
from briefd.run.editing.stage import edit
from briefd.run.fingerprint import fingerprint
from briefd.run.job import Job
from briefd.run.preflight import preflight
from briefd.run.publishing import publish, ready_to_publish
from briefd.run.writing.draft import Draft, NothingNew, all_passed_over
from briefd.run.writing.fallbacks import write_report
from briefd.sources.backlog import note_first_reads
from briefd.sources.gather import gather
from briefd.sources.seen import mark_seen


async def run_stages(job: Job) -> None:
    await _begin(job)
    gathered = await _gather(job)
    edition = await _edit(job, gathered)
    report = await _write(job, gathered, edition)  # which includes the checks
    publish(job, report, gathered)  # which fills the outbox that the courier delivers


async def _begin(job: Job) -> None:
    async def describe() -> AttemptBegan:
        made_with = fingerprint(job.home, job.task, job.model_keys, job.cards)
        return AttemptBegan(**vars(made_with), number=job.run.attempt, output=job.output)

    def record(attempt: AttemptBegan) -> AttemptBegan:
        patience = job.task.catch_up_from(job.run.slot, job.settings)
        begin_attempt(job.ledger, attempt.models[0], resume_until=now() + patience)
        if job.run.is_real and attempt.number == 1:
            announce_start(job.db, job.run, job.task, job.settings)
        return attempt

    logger.info("{} {}", "Resuming" if job.ledger.recorded(AttemptBegan) else "Starting", job.task.name)
    attempt = await job.ledger.once(AttemptBegan, describe, record)
    # A report that is ready is published, whatever has become of the files since.
    if not job.ledger.recorded(ReportReady):
        preflight(
            job.home, job.task, attempt.models[0], job.settings, job.cards, is_replay=bool(job.recording)
        )


async def _gather(job: Job) -> Gathered:
    async def read() -> SourcesRead:
        async with job.deadline.enforced("reading the sources"):
            return SourcesRead(
                **vars(await gather(job.task, job.settings, job.db, job.deadline.at, job.slot))
            )

    def note(found: SourcesRead) -> None:
        if job.run.is_real:
            note_first_reads(job.db, job.task, found)
            watch_optional_sources(job.db, job.run, job.task, job.settings, found.coverage)

    gathered = await job.ledger.once_at_length(SourcesRead, read, note)
    if gathered.failed:
        raise _unreadable(job, gathered)
    if gathered.coverage:
        items, sources = counted(len(gathered.items), "item"), counted(len(gathered.coverage), "source")
        logger.info("{} from {}", items, sources)
    return gathered


def _unreadable(job: Job, gathered: Gathered) -> Failure:
    """An entry that is broken stays so. It is not tried again, and its alert is not repeated every quiet day."""
    is_lasting = all(isinstance(gap, EntriesUnreadable) for gap in gathered.gaps)
    if is_lasting and job.run.is_real:
        with job.ledger.write():
            mark_seen(job.db, job.task.name, gathered.also_seen)
    return Failure(Cause.SOURCES_FAILED, " ".join(describe_gaps(gathered.gaps)), passing=not is_lasting)


async def _edit(job: Job, gathered: Gathered) -> Edition | None:
    is_to_edit = job.task.top and gathered.items and not job.ledger.recorded(ReportReady)
    return await edit(job, gathered) if is_to_edit else None


async def _write(job: Job, gathered: Gathered, edition: Edition | None) -> ReportReady:
    async def write() -> Draft | NothingNew:
        if job.task.sources and not gathered.items:
            return NothingNew(_nothing_new(gathered))
        if edition and not edition.stories:
            items = counted(len(gathered.items), "new item")
            return all_passed_over(gathered, f"Of {items}, no story is both untold and worth telling.")
        return await write_report(job, gathered, edition)

    return await job.ledger.once(
        ReportReady, write, lambda written: ready_to_publish(job, written, gathered), durable=True
    )


def _nothing_new(gathered: Gathered) -> str:
    if not gathered.footnotes:
        return "Every source was read, and nothing is new."
    down = one_line(", ".join(gathered.footnotes), 500)
    return f"Nothing is new in the sources that could be read. Down: {down}."

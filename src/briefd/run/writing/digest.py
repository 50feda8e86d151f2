"""Reports that briefd lays out item by item: the answers to `each`, or only the headlines."""

from briefd.core.errors import Failure
from briefd.core.facts import unsupported
from briefd.core.gaps import Gap, HeadlinesOnly
from briefd.core.items import Gathered, Item
from briefd.core.language_words import wording
from briefd.core.outcomes import Cause
from briefd.core.threads import in_thread
from briefd.reports.checks import check_report
from briefd.reports.heading import HEADLINES_LABEL
from briefd.reports.pages import DigestItem, Heading, render_digest
from briefd.run.job import Job
from briefd.run.writing.draft import Draft
from briefd.run.writing.each import Answer, facts_in
from briefd.run.writing.session import Session


async def write_digest(session: Session, answered: list[tuple[Item, Answer]], gaps: list[Gap]) -> Draft:
    task = session.job.task
    shown = [_shown(item, answer, task.language) for item, answer in answered]
    # briefd lays it out, so only what the task asks of its words is left to check.
    words = "\n".join([task.title, *(f"{item.title}\n{item.summary or ''}" for item in shown)])
    if problems := check_report(words, "digest.txt", task, None, markdown=False):
        raise Failure(Cause.REPORT_INVALID, f"The digest failed its checks: {' '.join(problems)}")
    facts = facts_in([answer for _, answer in answered])
    gaps = [*gaps, *session.gaps_in_writing(facts)]
    content = await in_thread(render_digest, shown, session.job.output, session.heading(gaps))
    return Draft(content, gaps, facts=facts, lead=_lead(shown))


def write_headlines(job: Job, gathered: Gathered, cause: Cause) -> Draft:
    gaps = [HeadlinesOnly(cause), *gathered.gaps]
    heading = headlines_heading(job, gathered, gaps)
    shown = [_shown(item, Answer(None), job.task.language) for item in gathered.items]
    return Draft(render_digest(shown, job.output, heading), gaps, cause=cause, lead=_lead(shown))


def headlines_heading(job: Job, gathered: Gathered, gaps: list[Gap]) -> Heading:
    return Heading(
        job.task.title, job.slot, None, gaps, HEADLINES_LABEL, job.task.language, gathered.footnotes
    )


def _lead(shown: list[DigestItem]) -> str | None:
    return shown[0].title if shown else None


def _shown(item: Item, answer: Answer, language: str | None) -> DigestItem:
    missing = wording(language).say("no_summary") if answer.cause else None
    return DigestItem(
        item.title, item.url, item.source, item.published, answer.text, missing, unsupported(answer.facts)
    )

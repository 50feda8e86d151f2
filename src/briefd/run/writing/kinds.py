"""Which kind of report a task makes."""

from dataclasses import replace

from briefd.core.errors import Failure
from briefd.core.gap_words import describe_gap
from briefd.core.gaps import InputDropped
from briefd.core.items import Gathered
from briefd.core.outcomes import Cause
from briefd.core.text import counted
from briefd.run.editing.edition import Edition
from briefd.run.writing import prompts
from briefd.run.writing.brief import write_brief, write_own_page
from briefd.run.writing.digest import write_digest
from briefd.run.writing.draft import Draft, NothingNew, all_passed_over
from briefd.run.writing.each import EachItem, Question, facts_in, left_out, unanswered
from briefd.run.writing.instruction import follow_instruction
from briefd.run.writing.session import Session


async def write_in(session: Session, gathered: Gathered, edition: Edition | None) -> Draft | NothingNew:
    written = await _write(session, gathered, edition)
    if isinstance(written, NothingNew) and session.model.has_dropped_input:
        message = (
            f"The model found nothing new, but it did not see everything. {describe_gap(InputDropped())}"
        )
        raise Failure(Cause.CONTEXT_OVERFLOW, message)
    return written


async def _write(session: Session, gathered: Gathered, edition: Edition | None) -> Draft | NothingNew:
    task = session.job.task
    if edition:
        return await (write_own_page(session, edition) if task.tools else write_brief(session, edition))
    if task.each:
        return await _ask_of_each(session, gathered, task.each)
    return await follow_instruction(session, gathered.items, gathered.gaps)


async def _ask_of_each(session: Session, gathered: Gathered, question: str) -> Draft | NothingNew:
    task, every = session.job.task, gathered.items
    system = prompts.item_system_prompt(task, session.job.slot, may_skip=not session.model.card.is_weak)
    questions = [Question(question, session.readings_of([item])) for item in every]
    answered = await EachItem(session, system).answer_all(every, questions)
    relevant = [(item, answer) for item, answer in zip(every, answered, strict=True) if not answer.is_skip]
    if not relevant:
        return all_passed_over(
            gathered, f"Of {counted(len(every), 'new item')}, the model found none relevant."
        )
    answers = [answer for _, answer in relevant]
    gaps = [*gathered.gaps, *unanswered(answers), *left_out(session, answers)]
    kept = [(item, answer) for item, answer in relevant if not answer.is_left_out]
    if task.instruction:
        summaries = [replace(item, text=answer.text or "(no summary)") for item, answer in kept]
        written = await follow_instruction(session, summaries, gaps)
    else:
        written = await write_digest(session, kept, gaps)
    if isinstance(written, NothingNew):
        return written
    refused = [(item, answer) for item, answer in relevant if answer.is_left_out]
    facts = [*written.facts, *facts_in([answer for _, answer in refused])]
    return replace(written, facts=facts, unused=[item for item, _ in refused])

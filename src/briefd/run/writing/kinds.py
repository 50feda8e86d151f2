"""Which kind of report a task makes."""

from dataclasses import replace

from briefd.core.errors import Failure
from briefd.core.gap_words import describe_gap
from briefd.core.gaps import InputDropped, ItemsShortened
from briefd.core.items import Gathered, Item
from briefd.core.outcomes import Cause
from briefd.core.text import counted
from briefd.run.editing.edition import COPIES_READ, Edition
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
    return replace(written, dealt_with=_seen_whole(written, gathered))


def _seen_whole(written: Draft | NothingNew, gathered: Gathered) -> list[Item]:
    """Which items were cut to fit the window is not known, but an exact one is never shortened."""
    gaps = [gap for gap in written.gaps if gap not in gathered.gaps] if isinstance(written, Draft) else []
    if InputDropped() in gaps:
        return []
    was_shortened = any(isinstance(gap, ItemsShortened) for gap in gaps)
    return [item for item in written.dealt_with if item.exact or not was_shortened]


async def _write(session: Session, gathered: Gathered, edition: Edition | None) -> Draft | NothingNew:
    task = session.job.task
    if edition:
        written = await (write_own_page(session, edition) if task.tools else write_brief(session, edition))
        return replace(written, dealt_with=_in_stories(session, edition, written))
    if task.each:
        return await _ask_of_each(session, gathered, task.each)
    written = await follow_instruction(session, gathered.items, gathered.gaps)
    return replace(written, dealt_with=gathered.items)


def _in_stories(session: Session, edition: Edition, written: Draft | NothingNew) -> list[Item]:
    """What the writer read of the stories that it summed up, or found to add nothing."""
    stories = edition.stories
    if isinstance(written, Draft):
        shown = [story for position, story in enumerate(stories) if position not in written.skipped]
        summed_up = [story for story, told in zip(shown, written.told, strict=True) if told.summary]
        skipped = [stories[position] for position in written.skipped]
        stories = summed_up + [story for story in skipped if story.items[0] not in written.unused]
    copies = 1 if session.model.card.is_weak else COPIES_READ
    return [item for story in stories for item in story.items[:copies]]


async def _ask_of_each(session: Session, gathered: Gathered, question: str) -> Draft | NothingNew:
    task, every = session.job.task, gathered.items
    system = prompts.item_system_prompt(task, session.job.slot, may_skip=not session.model.card.is_weak)
    questions = [Question(question, session.readings_of([item])) for item in every]
    answered = await EachItem(session, system).answer_all(every, questions)
    relevant = [(item, answer) for item, answer in zip(every, answered, strict=True) if not answer.is_skip]
    if not relevant:
        reason = f"Of {counted(len(every), 'new item')}, the model found none relevant."
        return replace(all_passed_over(gathered, reason), dealt_with=every)
    answers = [answer for _, answer in relevant]
    gaps = [*gathered.gaps, *unanswered(answers), *left_out(session, answers)]
    kept = [(item, answer) for item, answer in relevant if not answer.is_left_out]
    if task.instruction:
        summaries = [replace(item, text=answer.text or "(no summary)") for item, answer in kept]
        written = await follow_instruction(session, summaries, gaps)
    else:
        written = await write_digest(session, kept, gaps)
    pairs = zip(every, answered, strict=True)
    dealt_with = [item for item, answer in pairs if not (answer.cause or answer.is_left_out)]
    written = replace(written, dealt_with=dealt_with)
    if isinstance(written, NothingNew):
        return written
    refused = [(item, answer) for item, answer in relevant if answer.is_left_out]
    facts = [*written.facts, *facts_in([answer for _, answer in refused])]
    return replace(written, facts=facts, unused=[item for item, _ in refused])

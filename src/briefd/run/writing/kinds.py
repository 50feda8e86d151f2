"""Which kind of report a task makes."""

from dataclasses import replace

from briefd.core.items import Gathered
from briefd.core.text import counted
from briefd.run.editing.edition import Edition
from briefd.run.writing import prompts
from briefd.run.writing.brief import write_brief, write_own_page
from briefd.run.writing.digest import write_digest
from briefd.run.writing.draft import Draft, NothingNew, all_passed_over
from briefd.run.writing.each import EachItem, Question, unanswered
from briefd.run.writing.instruction import follow_instruction
from briefd.run.writing.session import Session


async def write_in(session: Session, gathered: Gathered, edition: Edition | None) -> Draft | NothingNew:
    task = session.job.task
    if edition:
        return await (write_own_page(session, edition) if task.tools else write_brief(session, edition))
    if task.each:
        return await _ask_of_each(session, gathered, task.each)
    return await follow_instruction(session, gathered.items, gathered.gaps)


async def _ask_of_each(session: Session, gathered: Gathered, question: str) -> Draft | NothingNew:
    task, every = session.job.task, gathered.items
    system = prompts.item_system_prompt(task, may_skip=not session.model.card.is_weak)
    answered = await EachItem(session, system).answer_all(every, [Question(question)] * len(every))
    kept = [(item, answer) for item, answer in zip(every, answered, strict=True) if not answer.is_skip]
    if not kept:
        return all_passed_over(
            gathered, f"Of {counted(len(every), 'new item')}, the model found none relevant."
        )
    items, answers = [item for item, _ in kept], [answer for _, answer in kept]
    gaps = [*gathered.gaps, *unanswered(answers)]
    if not task.instruction:
        return await write_digest(session, items, answers, gaps)
    summaries = [replace(item, text=answer.text or "(no summary)") for item, answer in kept]
    return await follow_instruction(session, summaries, gaps)

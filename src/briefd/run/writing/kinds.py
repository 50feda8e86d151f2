"""Which kind of report a task makes."""

from dataclasses import replace

from briefd.core.items import Gathered
from briefd.run.writing.digest import write_digest
from briefd.run.writing.draft import Draft, NothingNew
from briefd.run.writing.each import EachItem, unanswered
from briefd.run.writing.instruction import follow_instruction
from briefd.run.writing.session import Session


async def write_in(session: Session, gathered: Gathered) -> Draft | NothingNew:
    task, items = session.job.task, gathered.items
    if not task.each:
        return await follow_instruction(session, items, gathered.gaps)

    answers = await EachItem(session).answer_all(items)
    gaps = [*gathered.gaps, *unanswered(answers)]
    if not task.instruction:
        return await write_digest(session, items, answers, gaps)

    pairs = zip(items, answers, strict=True)
    summaries = [replace(item, text=answer.text or "(no summary)") for item, answer in pairs]
    return await follow_instruction(session, summaries, gaps)

"""Reports that follow the task's `instruction`: the model's final answer, or the file that it wrote."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from briefd.agent.assignment import Assignment
from briefd.agent.conversation import Conversation
from briefd.agent.tool_calls import ToolCalls
from briefd.audit.events import Interrupted, Replied, payloads
from briefd.audit.runs import last_run
from briefd.core.facts import SourceText, unsupported
from briefd.core.gaps import Gap, ItemsShortened
from briefd.core.items import Item
from briefd.core.outcomes import GOOD, Cause
from briefd.core.reader_words import what_is_missing
from briefd.core.threads import in_thread
from briefd.reports.charts.placing import Charts
from briefd.reports.checks import check_report
from briefd.reports.lead import lead_of
from briefd.reports.pages import render_answer
from briefd.run.job import Job
from briefd.run.writing import prompts
from briefd.run.writing.charts import charts_for, offer, warn_of_charts
from briefd.run.writing.draft import Draft, NothingNew
from briefd.run.writing.fitting import shortened
from briefd.run.writing.session import Session, spelled
from briefd.store.task_state import notes_of
from briefd.tools.task_tools import open_toolbox
from briefd.tools.workspace import Workspace


async def follow_instruction(
    session: Session,
    items: list[Item],
    gaps: list[Gap],
    default: str = "",
    also_read: Sequence[SourceText] = (),
) -> Draft | NothingNew:
    job, task = session.job, session.job.task
    instruction, (since, notes) = task.instruction or default, _last_run(job)
    charts = charts_for(job, items)
    prompt = partial(
        prompts.user_prompt,
        instruction,
        gaps=gaps,
        slot=job.slot,
        is_file=task.writes_file,
        charts=offer(charts),
    )
    form = (
        _file_form(session, len(prompt(items))) if task.writes_file else prompts.answer_form(task, job.output)
    )
    system = prompts.system_prompt(task, form, job.slot, since, notes)
    citable = session.known if session.checks_links else None
    faults = partial(check_report, name=job.output, task=task, known=citable, markdown=not task.writes_file)
    read = [*_readings(session, items, gaps, since, notes), *also_read]
    checks = session.report_checks(faults, [system, instruction], read, items, charts)
    assignment = Assignment(
        system=system,
        prompt=partial(_fitted_prompt, prompt, items),
        checks=checks,
        output=job.output,
        is_file=task.writes_file,
        known=session.known,
        exact=any(item.exact for item in items),
    )
    workspace = _clean_workspace(session)
    async with open_toolbox(task, job.settings, workspace, session.known, job.recording) as toolbox:
        tools = ToolCalls(toolbox, workspace, input_has_gaps=bool(gaps))
        conversation = Conversation(session.model, assignment, tools)
        text = await conversation.hold()

    transcript = conversation.transcript
    if text is None:
        return NothingNew(transcript.nothing_new or "", transcript.notes)
    facts = await in_thread(checks.facts, text, transcript.results)
    all_gaps = [*gaps, *transcript.gaps, *tools.gaps(transcript), *session.gaps_in_writing(facts)]
    return await _finished(session, Draft(text, all_gaps, transcript.notes, facts=facts), charts)


async def _finished(session: Session, draft: Draft, charts: Charts | None) -> Draft:
    job, marks = session.job, unsupported(draft.facts)
    if session.is_strict and marks:
        session.refuse(draft.facts)
    if not charts:  # Programs read this report.
        return replace(draft, shows_its_gaps=False)
    text, is_file = draft.content, job.task.writes_file
    if "{lead}" in job.task.subject:
        words = await in_thread(charts.left_out, text)
        draft = replace(draft, lead=await in_thread(lead_of, words, is_html=charts.is_own_page))

    def lay_out(content: str) -> str:
        return content if is_file else render_answer(content, job.output, session.heading(draft.gaps), marks)

    report = await in_thread(charts.placed, text, lay_out, marks)
    await warn_of_charts(job, charts, text, report)
    return replace(draft, content=report, shows_its_gaps=not is_file)


def _readings(
    session: Session, items: list[Item], gaps: list[Gap], since: datetime | None, notes: str | None
) -> list[SourceText]:
    """The items as they were read, not as a model has summed them up, and what else the prompt tells."""
    counts = {len(items), len(session.items), len({item.source for item in session.items})}
    told = {
        "the notes": notes,
        "what is missing": "\n".join(what_is_missing(gaps, None)),
        "the date of the last report": since and spelled(since),
        "the number of items and of sources": "; ".join(map(str, sorted(counts))) if items else None,
    }
    return [
        *session.readings_of(session.items),
        *(SourceText(name, text) for name, text in told.items() if text),
    ]


def _clean_workspace(session: Session) -> Workspace:
    """The owner is in its name, so that a resumed session never finds what a dead or frozen one left."""
    job = session.job
    interruptions = len(payloads(job.ledger.progress, Interrupted))
    name = f"{session.model.session}-{job.ledger.owner}-{interruptions}"
    return Workspace(job.home.run_folder(job.run.id) / name, job.home, job.task.read_paths)


def _last_run(job: Job) -> tuple[datetime | None, str | None]:
    """The slot of the last good run, and its notes."""
    if job.recording:
        since, notes = job.recording.since, job.recording.notes
    else:
        previous = last_run(job.db, job.task.name, *GOOD, before=job.run)
        since, notes = previous.slot if previous else None, notes_of(job.db, job.task.name)
    return since and since.astimezone(job.slot.tzinfo), notes


def _file_form(session: Session, characters: int) -> str:
    job = session.job
    was_cut = any(reply.cause is Cause.OUTPUT_TRUNCATED for reply in payloads(job.ledger.history, Replied))
    return prompts.file_form(
        job.task, job.output, session.model.budget(characters).effective, was_cut=was_cut
    )


def _fitted_prompt(
    prompt: Callable[[list[Item]], str], items: list[Item], most: int
) -> tuple[str, list[Gap]]:
    excess = len(prompt(items)) - most
    fitted = shortened(items, excess)
    pairs = zip(items, fitted, strict=True)
    lost = [len(whole.text) - len(part.text) for whole, part in pairs if part is not whole]
    lacking: list[Gap] = [ItemsShortened(len(lost), sum(lost))] if lost else []
    return prompt(fitted), lacking

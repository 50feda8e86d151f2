"""Reports that follow the task's `instruction`: the model's final answer, or the file that it wrote."""

from functools import partial

from briefd.agent.conversation import Assignment, Conversation
from briefd.agent.tool_calls import ToolCalls
from briefd.audit.events import Interrupted, payloads
from briefd.audit.runs import last_run
from briefd.core.gaps import Gap, ItemsShortened
from briefd.core.items import Item
from briefd.core.outcomes import GOOD
from briefd.core.threads import in_thread
from briefd.models.budget import chunk_size
from briefd.reports.checks import check_report
from briefd.reports.pages import render_answer, with_gaps_on_top
from briefd.run.writing import prompts
from briefd.run.writing.draft import Draft, NothingNew
from briefd.run.writing.fitting import shortened
from briefd.run.writing.session import Session
from briefd.store.task_state import notes_of
from briefd.tools.task_tools import open_toolbox
from briefd.tools.workspace import Workspace


async def follow_instruction(
    session: Session, items: list[Item], gaps: list[Gap], default: str = ""
) -> Draft | NothingNew:
    job, task = session.job, session.job.task
    citable = session.known if session.checks_links else None
    assignment = Assignment(
        system=_system_prompt(session),
        prompt=partial(_fitted_prompt, task.instruction or default, items, gaps),
        check=partial(check_report, name=job.output, task=task, known=citable, markdown=not task.writes_file),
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
    all_gaps = [*gaps, *transcript.gaps]
    if not task.writes_file:
        text = with_gaps_on_top(text, job.output, all_gaps, task.language)
        text = await in_thread(render_answer, text, job.output, session.heading(all_gaps))
    return Draft(text, all_gaps, transcript.notes)


def _clean_workspace(session: Session) -> Workspace:
    """The owner is in its name, so that a resumed session never finds what a dead or frozen one left."""
    job = session.job
    interruptions = len(payloads(job.ledger.progress, Interrupted))
    name = f"{session.model.session}-{job.ledger.owner}-{interruptions}"
    return Workspace(job.home.run_folder(job.run.id) / name, job.home, job.task.read_paths)


def _system_prompt(session: Session) -> str:
    job = session.job
    if job.recording:
        since, notes = job.recording.since, job.recording.notes
    else:
        previous = last_run(job.db, job.task.name, *GOOD, before=job.run)
        since, notes = previous.slot if previous else None, notes_of(job.db, job.task.name)
    since = since and since.astimezone(job.slot.tzinfo)
    chunk = chunk_size(session.model.budget().max_tokens)
    return prompts.system_prompt(job.task, job.output, chunk, job.slot, since, notes)


def _fitted_prompt(instruction: str, items: list[Item], gaps: list[Gap], most: int) -> tuple[str, list[Gap]]:
    excess = len(prompts.user_prompt(instruction, items, gaps)) - most
    fitted = shortened(items, excess)
    pairs = zip(items, fitted, strict=True)
    lost = [len(whole.text) - len(part.text) for whole, part in pairs if part is not whole]
    lacking: list[Gap] = [ItemsShortened(len(lost), sum(lost))] if lost else []
    return prompts.user_prompt(instruction, fitted, gaps), lacking

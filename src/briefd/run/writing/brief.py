"""The edited brief: one small request a story, one for the opening, and the layout by code."""

from dataclasses import replace

from briefd.agent.conversation import Assignment, Conversation
from briefd.core.errors import Failure, StorageError
from briefd.core.gaps import HeadlinesOnly
from briefd.core.outcomes import Cause, WarningCode
from briefd.core.threads import in_thread
from briefd.reports.brief import Brief, BriefStory, Outlet, render_brief
from briefd.reports.checks import check_report
from briefd.run.editing.edition import COPIES_READ, ChosenStory, Edition
from briefd.run.job import Job
from briefd.run.writing import story_prompts as prompts
from briefd.run.writing.digest import headlines_heading
from briefd.run.writing.draft import Draft, NothingNew, all_passed_over
from briefd.run.writing.each import AT_ONCE, Answer, EachItem, unanswered
from briefd.run.writing.instruction import follow_instruction
from briefd.run.writing.session import Session

# A weak model loses its way in more than this.
_WEAK_CHARACTERS = 1200


async def write_brief(session: Session, edition: Edition) -> Draft | NothingNew:
    job, task = session.job, session.job.task
    answers = await _answers(session, edition.stories)
    pairs = list(zip(edition.stories, answers, strict=True))
    skipped = [
        position
        for position, (story, answer) in enumerate(pairs)
        if story.told and prompts.is_a_skip(answer.text)
    ]
    kept = [pair for position, pair in enumerate(pairs) if position not in skipped]
    if not kept:
        quiet = all_passed_over(edition.gathered, "The chosen stories add nothing to what was told.")
        # If they took every place, the other stories have not had their turn.
        seen = [key for item in edition.items for key in item.keys] if len(pairs) == task.top else quiet.seen
        return replace(quiet, seen=seen, skipped=skipped)
    shown = [_shown(story, answer, has_headline=bool(task.language)) for story, answer in kept]
    brief = _brief(job, edition, shown, await _opening(session, shown))
    # briefd lays it out, so only what the task asks of its words is left to check.
    words = [
        task.title,
        brief.opening or "",
        *(f"{story.headline}\n{story.summary or ''}" for story in shown),
    ]
    if problems := check_report("\n".join(words), "brief.txt", task, None, markdown=False):
        raise Failure(Cause.REPORT_INVALID, f"The brief failed its checks: {' '.join(problems)}")
    gaps = [*edition.gaps, *unanswered([answer for _, answer in kept])]
    content = await in_thread(render_brief, brief, job.output, session.heading(gaps))
    told = [
        story.as_told(job.slot, each.headline, each.summary or "")
        for (story, _), each in zip(kept, shown, strict=True)
    ]
    return Draft(content, gaps, told=told, skipped=skipped)


async def write_own_page(session: Session, edition: Edition) -> Draft | NothingNew:
    most = _room(session) // len(edition.stories)
    items = [prompts.with_its_links(story, min(most, prompts.MOST_CHARACTERS)) for story in edition.stories]
    written = await follow_instruction(session, items, edition.gaps, default=prompts.OWN_PAGE)
    if isinstance(written, NothingNew):
        return replace(written, seen=edition.gathered.keys)
    return replace(written, told=[story.as_headline_told(session.job.slot) for story in edition.stories])


def write_top_headlines(job: Job, edition: Edition, cause: Cause) -> Draft:
    gaps = [HeadlinesOnly(cause), *edition.gaps]
    heading = headlines_heading(job, edition.gathered, gaps)
    brief = _brief(job, edition, [_shown(story, Answer(None)) for story in edition.stories], None)
    told = [story.as_headline_told(job.slot) for story in edition.stories]
    return Draft(render_brief(brief, job.output, heading), gaps, cause=cause, told=told)


async def _answers(session: Session, stories: list[ChosenStory]) -> list[Answer]:
    task, is_weak = session.job.task, session.model.card.is_weak
    most = min(_room(session), _WEAK_CHARACTERS if is_weak else prompts.MOST_CHARACTERS)
    items = [prompts.as_one_item(story, most, copies=1 if is_weak else COPIES_READ) for story in stories]
    questions = [prompts.story_question(task, story, is_weak=is_weak) for story in stories]
    return await EachItem(session, prompts.system_prompt(task)).answer_all(items, questions)


def _room(session: Session) -> int:
    """For the stories' text, beside the rest of a request."""
    return session.model.estimate.characters(session.model.budget().most_input) * 2 // 3


async def _opening(session: Session, stories: list[BriefStory]) -> str | None:
    """A brief is whole without one."""
    model, task = session.model, session.job.task
    if model.card.is_weak or len(stories) < 2:
        return None
    prompt = prompts.opening_prompt(task, stories)
    assignment = Assignment(
        prompts.system_prompt(task), lambda _: (prompt, []), session.invented_links, sharers=AT_ONCE
    )
    try:
        opening = await Conversation(model, assignment, session=f"{model.session}.opening").hold()
        return None if prompts.is_a_skip(opening) else opening
    except StorageError:
        raise
    except Failure as failure:
        model.ledger.warn(WarningCode.ITEM_FAILED, f"The opening lines: {failure.message}", model.session)
        return None


def _shown(story: ChosenStory, answer: Answer, *, has_headline: bool = False) -> BriefStory:
    # Only a story that was told may be skipped. Any other keeps its headline.
    headline, summary = None, None if prompts.is_a_skip(answer.text) else answer.text
    if summary and has_headline:
        headline, summary = prompts.split_headline(summary)
    outlets = [Outlet(item.source, item.title, item.url, item.published) for item in story.items]
    return BriefStory(
        headline or story.items[0].title, summary, story.section, bool(story.told), outlets, answer.cause
    )


def _brief(job: Job, edition: Edition, stories: list[BriefStory], opening: str | None) -> Brief:
    read = [source for source in edition.gathered.coverage if not source.error]
    return Brief(opening, stories, list(job.task.sections), len(edition.gathered.items), len(read))

"""The edited brief: one small request a story, one for the opening, and the layout by code."""

from dataclasses import replace

from briefd.agent.assignment import Assignment
from briefd.agent.conversation import Conversation
from briefd.core.errors import Failure, StorageError
from briefd.core.facts import SourceText, unsupported
from briefd.core.gap_words import describe_unsupported
from briefd.core.gaps import Gap, HeadlinesOnly
from briefd.core.outcomes import Cause, WarningCode
from briefd.core.stories import Told
from briefd.core.threads import in_thread
from briefd.reports.answers.mends import without_facts
from briefd.reports.brief import Brief, BriefStory, Outlet, render_brief
from briefd.reports.checks import check_report
from briefd.run.editing.edition import COPIES_READ, ChosenStory, Edition
from briefd.run.job import Job
from briefd.run.writing import story_prompts as prompts
from briefd.run.writing.digest import headlines_heading
from briefd.run.writing.draft import Draft, NothingNew, all_passed_over
from briefd.run.writing.each import AT_ONCE, Answer, EachItem, facts_in, left_out, unanswered
from briefd.run.writing.instruction import follow_instruction
from briefd.run.writing.session import Session

# A weak model loses its way in more than this.
_WEAK_CHARACTERS = 1200


async def write_brief(session: Session, edition: Edition) -> Draft | NothingNew:
    task = session.job.task
    answers = await _answers(session, edition.stories)
    pairs = list(zip(edition.stories, answers, strict=True))
    skipped = [
        position
        for position, (story, answer) in enumerate(pairs)
        if story.told and prompts.is_a_skip(answer.text)
    ]
    relevant = [pair for position, pair in enumerate(pairs) if position not in skipped]
    if not relevant:
        quiet = all_passed_over(edition.gathered, "The chosen stories add nothing to what was told.")
        # If they took every place, the other stories have not had their turn.
        seen = [key for item in edition.items for key in item.keys] if len(pairs) == task.top else quiet.seen
        return replace(quiet, seen=seen, skipped=skipped)
    answers = [answer for _, answer in relevant]
    gaps = [*edition.gaps, *unanswered(answers), *left_out(session, answers)]
    draft = await _laid_out(session, edition, [pair for pair in relevant if not pair[1].is_left_out], gaps)
    refused = {
        position: pair
        for position, pair in enumerate(pairs)
        if pair[1].is_left_out and position not in skipped
    }
    return replace(
        draft,
        skipped=[*skipped, *refused],
        facts=[*draft.facts, *facts_in([answer for _, answer in refused.values()])],
        unused=[item for story, _ in refused.values() for item in story.items],
    )


async def _laid_out(
    session: Session, edition: Edition, kept: list[tuple[ChosenStory, Answer]], gaps: list[Gap]
) -> Draft:
    job, task = session.job, session.job.task
    stories = [story for story, _ in kept]
    shown = [_shown(story, answer, has_headline=bool(task.language)) for story, answer in kept]
    opening = await _opening(session, stories, shown)
    brief = _brief(job, edition, shown, opening)
    # briefd lays it out, so only what the task asks of its words is left to check.
    words = [task.title, opening.text or "", *(f"{story.headline}\n{story.summary or ''}" for story in shown)]
    if problems := check_report("\n".join(words), "brief.txt", task, None, markdown=False):
        raise Failure(Cause.REPORT_INVALID, f"The brief failed its checks: {' '.join(problems)}")
    facts = facts_in([opening, *(answer for _, answer in kept)])
    gaps = [*gaps, *session.gaps_in_writing(facts)]
    content = await in_thread(render_brief, brief, job.output, session.heading(gaps))
    told = [_told(job, story, each) for story, each in zip(stories, shown, strict=True)]
    return Draft(content, gaps, told=told, facts=facts)


def _told(job: Job, story: ChosenStory, shown: BriefStory) -> Told:
    """An update is held to what was told, so that must hold no fact that was not found."""
    headline = without_facts(shown.headline, shown.unsupported) or story.items[0].title
    return story.as_told(job.slot, headline, without_facts(shown.summary or "", shown.unsupported))


async def write_own_page(session: Session, edition: Edition) -> Draft | NothingNew:
    items = [prompts.with_its_links(story) for story in edition.stories]
    written = await follow_instruction(
        session, items, edition.gaps, prompts.OWN_PAGE, _told_before(edition.stories)
    )
    if isinstance(written, NothingNew):
        return replace(written, seen=edition.gathered.keys)
    return replace(written, told=[story.as_headline_told(session.job.slot) for story in edition.stories])


def write_top_headlines(job: Job, edition: Edition, cause: Cause) -> Draft:
    gaps = [HeadlinesOnly(cause), *edition.gaps]
    heading = headlines_heading(job, edition.gathered, gaps)
    brief = _brief(job, edition, [_shown(story, Answer(None)) for story in edition.stories], Answer(None))
    told = [story.as_headline_told(job.slot) for story in edition.stories]
    return Draft(render_brief(brief, job.output, heading), gaps, cause=cause, told=told)


async def _answers(session: Session, stories: list[ChosenStory]) -> list[Answer]:
    task, is_weak = session.job.task, session.model.card.is_weak
    most = _WEAK_CHARACTERS if is_weak else prompts.MOST_CHARACTERS
    items = [prompts.as_one_item(story, most, copies=1 if is_weak else COPIES_READ) for story in stories]
    questions = [
        prompts.story_question(task, story, _readings(session, [story]), is_weak=is_weak) for story in stories
    ]
    return await EachItem(
        session, prompts.system_prompt(task, None if is_weak else session.job.slot)
    ).answer_all(items, questions)


def _readings(session: Session, stories: list[ChosenStory]) -> list[SourceText]:
    return [*session.readings_of([item for story in stories for item in story.items]), *_told_before(stories)]


def _told_before(stories: list[ChosenStory]) -> list[SourceText]:
    return [
        SourceText("what was told", f"{story.told.at:%Y-%m-%d}\n{prompts.what_was_told(story)}")
        for story in stories
        if story.told
    ]


async def _opening(session: Session, stories: list[ChosenStory], shown: list[BriefStory]) -> Answer:
    """A brief is whole without one."""
    model, task = session.model, session.job.task
    if model.card.is_weak or len(stories) < 2:
        return Answer(None)
    system, prompt = prompts.system_prompt(task, session.job.slot), prompts.opening_prompt(task, shown)
    checks = session.answer_checks([system, prompts.OPENING], _readings(session, stories))
    assignment = Assignment(system, lambda _: (prompt, []), checks, sharers=AT_ONCE)
    try:
        opening = await Conversation(model, assignment, session=f"{model.session}.opening").hold() or ""
    except StorageError:
        raise
    except Failure as failure:
        model.ledger.warn(WarningCode.ITEM_FAILED, f"The opening lines: {failure.message}", model.session)
        return Answer(None)
    facts = await in_thread(checks.facts, opening)
    if session.is_strict and (missing := unsupported(facts)):
        message = f"The opening lines are left out. {describe_unsupported(missing)}"
        model.ledger.warn(WarningCode.UNSUPPORTED_FACT, message, model.session)
        return Answer(None)
    return Answer(None) if prompts.is_a_skip(opening) else Answer(opening, None, facts)


def _shown(story: ChosenStory, answer: Answer, *, has_headline: bool = False) -> BriefStory:
    # Only a story that was told may be skipped. Any other keeps its headline.
    headline, summary = None, None if prompts.is_a_skip(answer.text) else answer.text
    if summary and has_headline:
        headline, summary = prompts.split_headline(summary)
    outlets = [Outlet(item.source, item.title, item.url, item.published) for item in story.items]
    return BriefStory(
        headline or story.items[0].title,
        summary,
        story.section,
        bool(story.told),
        outlets,
        bool(answer.cause),
        unsupported(answer.facts),
    )


def _brief(job: Job, edition: Edition, stories: list[BriefStory], opening: Answer) -> Brief:
    read = [source for source in edition.gathered.coverage if not source.error]
    return Brief(
        opening.text,
        stories,
        list(job.task.sections),
        len(edition.gathered.items),
        len(read),
        unsupported(opening.facts),
    )

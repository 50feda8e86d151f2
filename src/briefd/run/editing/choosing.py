"""Asking a model which stories to tell. Whatever goes wrong, code's ranking stands."""

from dataclasses import replace
from itertools import accumulate, takewhile

from loguru import logger

from briefd.agent.assignment import Assignment
from briefd.agent.conversation import Conversation
from briefd.agent.model_client import ModelClient, open_model
from briefd.audit.events import StoriesChosen, StoriesRanked
from briefd.core.errors import Failure, StorageError
from briefd.core.items import Item
from briefd.core.outcomes import WarningCode
from briefd.core.stories import Pick
from briefd.core.threads import in_thread
from briefd.run.editing import prompts
from briefd.run.job import Job
from briefd.run.preflight import usable_card
from briefd.stories.choice import UnusableChoice, read_choice
from briefd.stories.ranking import REFUSED

# For the whole request, however many stories there are.
_MOST_CHARACTERS = 40_000
_SHARE_OF_THE_TIME = 0.25


async def choose(job: Job, items: list[Item], ranked: StoriesRanked) -> StoriesChosen:
    task = job.task
    # Repeats rank last, so the others keep their positions.
    ranked = replace(ranked, stories=[story for story in ranked.stories if not story.is_repeat])
    if not ranked.stories:
        return StoriesChosen([])
    deadline = job.deadline.share(_SHARE_OF_THE_TIME)
    keys = [task.choosing_model] if task.choosing_model else job.model_keys
    problems = []
    for number, key in enumerate(keys, 1):
        try:
            card = usable_card(job.home, key, job.cards)
            if card.is_weak:
                break
            context = job.context_for(card, deadline.with_patience(1 / (len(keys) - number + 1)))
            # One reply: a cut or empty one is not worth another request.
            context = replace(context, limits=replace(context.limits, max_steps=1))
            async with open_model(context, f"{job.run.id}-choice{job.run.attempt}-{number}") as model:
                return await _ask(job, model, items, ranked)
        except StorageError:
            raise
        except UnusableChoice as error:
            problems.append(f'The answer of "{key}" was not usable: {error}.')
            break
        except Failure as failure:
            problems.append(f'"{key}" did not choose ({failure.cause}): {failure.message}')
    if problems:
        job.ledger.warn(WarningCode.RANKING_FALLBACK, f"briefd's own ranking stands. {problems[0]}")
    return by_rank(ranked, task.top or 0)


def by_rank(ranked: StoriesRanked, top: int) -> StoriesChosen:
    best = enumerate(ranked.stories[:top])
    return StoriesChosen([Pick([at]) for at, story in best if not story.is_repeat and story.score > REFUSED])


async def _ask(job: Job, model: ModelClient, items: list[Item], ranked: StoriesRanked) -> StoriesChosen:
    task = job.task
    numbered = enumerate(ranked.stories, 1)
    lines = await in_thread(
        lambda: [prompts.headline_line(number, story, items) for number, story in numbered]
    )

    def prompt(most: int) -> str:
        room = min(most, _MOST_CHARACTERS) - len(prompts.choice_prompt(task, [], ranked.recently_told))
        fitting = takewhile(lambda size: size <= room, accumulate(len(line) + 1 for line in lines))
        return prompts.choice_prompt(task, lines[: max(1, len(list(fitting)))], ranked.recently_told)

    logger.info("Asking {} to choose", model.card.key)
    assignment = Assignment(prompts.CHOICE_SYSTEM, lambda most: (prompt(most), []), sharers=2)
    conversation = Conversation(model, assignment)
    try:
        answer = await conversation.hold() or ""
    except Failure as failure:
        if not conversation.transcript.step:
            raise
        raise UnusableChoice(f"it is cut or empty ({failure.cause})") from failure
    if model.has_dropped_input:
        raise UnusableChoice("its server dropped a part of the headlines")
    sent = set(conversation.transcript.messages[0].text.splitlines())
    shown = ranked.stories[: sum(line in sent for line in lines)]
    headlines = [items[story.items[0]].title for story in shown]
    return StoriesChosen(
        read_choice(answer, headlines, task.sections, task.top or 0), model.card.key, len(shown)
    )

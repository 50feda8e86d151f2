"""Rank, choose, read. Each step is recorded, so that a resumed run and a replay tell the same stories."""

from itertools import chain, islice, zip_longest

from loguru import logger

from briefd.audit.events import ArticlesRead, StoriesChosen, StoriesRanked
from briefd.core.clock import now
from briefd.core.items import Gathered
from briefd.core.stories import Story
from briefd.run.editing.choosing import choose
from briefd.run.editing.edition import COPIES_READ, ChosenStory, Edition
from briefd.run.editing.ranking import rank
from briefd.run.job import Job
from briefd.sources.articles import with_articles


async def edit(job: Job, gathered: Gathered) -> Edition:
    ledger, items = job.ledger, gathered.items

    async def rank_in_time() -> StoriesRanked:
        async with job.deadline.enforced("grouping the stories"):
            return await rank(job.db, job.task, items, now().astimezone(job.slot.tzinfo))

    ranked = await ledger.once_at_length(StoriesRanked, rank_in_time)
    chosen = await ledger.once(StoriesChosen, lambda: choose(job, items, ranked), lambda event: event)
    groups = [[ranked.stories[position] for position in pick.stories] for pick in chosen.picks]
    listed = [[items[position] for position in _in_turns(group)] for group in groups]

    async def read() -> ArticlesRead:
        wanted = [item for story in listed for item in story[:COPIES_READ]]
        if job.recording:  # A replay reaches no source. Its items come with the articles that were read.
            return ArticlesRead(wanted, [])
        async with job.deadline.enforced("reading the articles"):
            return ArticlesRead(*await with_articles(job.task, job.settings, wanted, job.deadline.at))

    articles = await ledger.once(ArticlesRead, read, lambda event: event)
    logger.info("{} of {} stories chosen", len(groups), len(ranked.stories))
    in_full, stories = iter(articles.items), []
    for pick, group, story in zip(chosen.picks, groups, listed, strict=True):
        told = max((each.told for each in group if each.told), key=lambda each: each.at, default=None)
        read_items = [*islice(in_full, len(story[:COPIES_READ])), *story[COPIES_READ:]]
        stories.append(ChosenStory(read_items, story, pick.section, told))
    return Edition(stories[: job.task.top], gathered, [*gathered.gaps, *articles.gaps])


def _in_turns(merged: list[Story]) -> list[int]:
    """The first item of each story, then the second of each, so that all of them reach the writer."""
    positions = chain.from_iterable(zip_longest(*(story.items for story in merged)))
    return [position for position in positions if position is not None]

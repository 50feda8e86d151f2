"""Grouping, recalling and ranking a task's items, in a process of its own."""

from dataclasses import replace
from datetime import datetime

from briefd.audit.events import StoriesRanked
from briefd.config.task import Task
from briefd.core.errors import Failure
from briefd.core.items import Item
from briefd.core.outcomes import Cause
from briefd.core.text import counted
from briefd.core.threads import in_thread
from briefd.net.document import Unreadable
from briefd.sources.parser import Parser
from briefd.store.database import Database
from briefd.store.told import told_since
from briefd.stories.editing import ranked_stories

# Of each item. What a story is about stands at its start.
_CHARACTERS_COMPARED = 3000
_RECENT = 30


async def rank(db: Database, task: Task, items: list[Item], at: datetime) -> StoriesRanked:
    memory = told_since(db, task.name, at - task.remember_for) if task.only_new else []
    openings = await in_thread(lambda: [_opening(item) for item in items])
    searched = "\n".join(source.search for source in task.sources if source.search)
    try:
        stories = await Parser().call(
            ranked_stories, openings, memory, task.interests, at, searched, task.wishes
        )
    except Unreadable as error:
        message = f"{counted(len(items), 'item')} could not be grouped: {error} Or set max_age or max_items."
        raise Failure(Cause.SOURCES_FAILED, message, passing=False) from error
    # What a story was recognised by is of no more use.
    stories = [
        replace(story, told=story.told and replace(story.told, texts=[], links=[])) for story in stories
    ]
    return StoriesRanked(stories, [told.headline for told in memory[-_RECENT:]])


def _opening(item: Item) -> Item:
    text = item.text[:_CHARACTERS_COMPARED]
    return Item(item.source, item.title, text, item.url, item.published, version=item.version)

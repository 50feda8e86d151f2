"""Showing how items are grouped, ranked and chosen."""

from dataclasses import dataclass

from briefd.audit.runs import Run
from briefd.control.homes import OpenHome
from briefd.core.clock import now
from briefd.core.errors import ConfigError, NotFound
from briefd.core.gap_words import describe_gap
from briefd.review.stories import JudgedStory as JudgedStory
from briefd.review.stories import judged, stories_of_run

_USUAL_TOP = 10


@dataclass(frozen=True)
class Preview:
    stories: list[JudgedStory]
    # Why each source that is down could not be read.
    outages: list[str]
    failed: bool


async def preview_stories(opened: OpenHome, name: str) -> Preview:
    """By code alone. Nothing is remembered."""
    from briefd.run.editing.choosing import by_rank
    from briefd.run.editing.ranking import rank
    from briefd.sources.gather import gather

    task = opened.task(name)
    if not task.sources:
        raise ConfigError(f"{opened.home.task_file(name)} has no [[sources]], so it has no stories.")
    top = task.top or _USUAL_TOP
    gathered = await gather(task.model_copy(update={"top": top}), opened.settings, opened.db)
    ranked = await rank(opened.db, task, gathered.items, now().astimezone(task.zone(opened.settings)))
    outages = [describe_gap(source.down) for source in gathered.coverage if source.down]
    return Preview(judged(gathered.items, ranked.stories, by_rank(ranked, top), []), outages, gathered.failed)


def stories_of(opened: OpenHome, run: Run) -> list[JudgedStory]:
    return stories_of_run(opened.db, run)


def require_stories(opened: OpenHome, run: Run) -> list[JudgedStory]:
    if stories := stories_of(opened, run):
        return stories
    raise NotFound(
        f"Run {run.id} chose no stories: its task had no top, it had no new item, or it did not get that far. "
        f"`briefd why {run.id}` says what it did."
    )

"""Showing a brief's stories and a task's wishes, to be tuned."""

from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response

from briefd.control.history import Run
from briefd.control.serving import ServedHome
from briefd.control.tuning import briefed_stories, mark_of
from briefd.core.stories import Told
from briefd.core.threads import in_thread
from briefd.web.params import home_of, wanted_run
from briefd.web.rendering import from_markdown, show


@dataclass(frozen=True)
class StoryToTune:
    told: Told
    is_wanted: bool | None


def stories_to_tune(served: ServedHome, run: Run) -> list[StoryToTune]:
    """There are none unless the task is there to keep the wishes."""
    task = served.tasks.get(run.task)
    if not task:
        return []
    return [StoryToTune(story.told, story.is_wanted(task.wishes)) for story in briefed_stories(served, run)]


def marked_wishes(served: ServedHome, name: str) -> list[tuple[str, str]]:
    return [(mark_of(wish), wish) for wish in served.task(name).wishes]


async def stories(request: Request) -> Response:
    served, run = home_of(request), wanted_run(request)
    task, listed = served.task(run.task), stories_to_tune(served, run)
    summaries = await in_thread(lambda: [from_markdown(story.told.summary) for story in listed])
    return show(
        request, "stories", run=run, title=task.title, stories=listed, summaries=summaries, live=False
    )

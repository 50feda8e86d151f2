"""Making and forgetting a task's wishes."""

from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.control.serving import ServedHome
from briefd.control.task_edits import read_task_file
from briefd.control.tuning import briefed_stories
from briefd.control.tuning_edits import forget_marked_wish, judge_story
from briefd.control.wishes import tell_task
from briefd.core.errors import ConfigError
from briefd.core.threads import in_thread
from briefd.web.memory import memory_of
from briefd.web.params import home_of, posted_fields, wanted_run, wanted_task
from briefd.web.rendering import show
from briefd.web.tuning import marked_wishes

_CHOICES = {"more": True, "less": False, "neither": None}


async def judge(request: Request) -> Response:
    served, run, posted = home_of(request), wanted_run(request), await posted_fields(request)
    numbered = {str(number): story for number, story in enumerate(briefed_stories(served, run), 1)}
    number, choice = posted.get("story", ""), posted.get("choice", "")
    if number not in numbered or choice not in _CHOICES:
        raise HTTPException(400, "Give the number of one of the brief's stories, and more, less or neither.")
    before = await in_thread(read_task_file, served.home, run.task)
    await in_thread(judge_story, served.home, run.task, numbered[number], _CHOICES[choice])
    served.reload_files()
    if preview := memory_of(request).previews.by_key.get(run.id):
        preview.follow_a_wish(
            before.version, (await in_thread(read_task_file, served.home, run.task)).version
        )
    page = f"/previews/{run.id}" if preview else f"/runs/{run.id}/stories"
    return RedirectResponse(f"{page}#story-{number}", 303)


async def wish(request: Request) -> Response:
    served, name, typed = (
        home_of(request),
        wanted_task(request),
        (await posted_fields(request)).get("wish", ""),
    )
    wishes = marked_wishes(served, name)
    try:
        await in_thread(tell_task, served.home, name, typed, limited=True)
    except ConfigError as error:
        return show(
            request, "wish_refused", 422, name=name, wishes=wishes, typed=typed, problem=error.message
        )
    return _back_to_the_wishes(served, name)


async def forget(request: Request) -> Response:
    served, name, posted = home_of(request), wanted_task(request), await posted_fields(request)
    await in_thread(forget_marked_wish, served.home, name, posted.get("mark", ""))
    return _back_to_the_wishes(served, name)


def _back_to_the_wishes(served: ServedHome, name: str) -> Response:
    served.reload_files()
    return RedirectResponse(f"/tasks/{quote(name)}#wishes", 303)

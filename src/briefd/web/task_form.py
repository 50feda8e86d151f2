"""The form that creates or changes a task. Whatever goes wrong, it comes back with all that was typed."""

import time
from dataclasses import dataclass, field
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.control.form_checks import timing_in
from briefd.control.form_edits import LARGEST_OPML_MB, WrongFields, submit_form, with_opml
from briefd.control.limited_edits import known_channels
from briefd.control.new_tasks import USUAL_TOP
from briefd.control.serving import ServedHome
from briefd.control.task_forms import SavedTask, TaskForm, read_saved_task
from briefd.core.errors import ConfigError, EditedMeanwhile, StorageError
from briefd.core.threads import in_thread
from briefd.web.memory import Save, memory_of
from briefd.web.params import home_of, wanted_task
from briefd.web.posted_task import PostedTask, packed, read_posted_task
from briefd.web.preview_page import start_preview
from briefd.web.rendering import show

# Seconds.
_DOUBLE_CLICK = 2
_EDITED_MEANWHILE = (
    "The task's file was changed since this form was opened, so nothing was saved. The form now shows the file "
    "as it is, with your changes on top. Look it over, and save again."
)


@dataclass
class _Page:
    form: TaskForm
    saved: SavedTask | None = None
    # By field. That of the form as a whole is under "".
    problems: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_checked: bool = False


async def page(request: Request) -> Response:
    name = wanted_task(request) if request.path_params else None
    if request.method == "POST":
        return await _submit(request, await read_posted_task(request, name))
    saved = await in_thread(read_saved_task, home_of(request).home, name) if name else None
    return await _show(request, _Page(saved.as_form() if saved else TaskForm(), saved))


async def _submit(request: Request, posted: PostedTask) -> Response:
    shown = _Page(posted.form)
    try:
        return await _act(request, posted, shown)
    except WrongFields as error:
        shown.problems, status = error.problems, 422
    except EditedMeanwhile:
        await _catch_up(home_of(request), shown)
        status = 409
    except ConfigError as error:
        shown.problems, status = {"": error.message}, 409
    except StorageError as error:
        shown.problems, status = {"": error.message}, 503
    return await _show(request, shown, status)


async def _act(request: Request, posted: PostedTask, shown: _Page) -> Response:
    """`shown` gathers what the form must have, should a later step fail."""
    served = home_of(request)
    try:
        if posted.opml is not None:
            shown.form, shown.notes = await with_opml(served.home, shown.form, posted.opml)
    finally:
        if not shown.form.is_new:
            shown.saved = await in_thread(read_saved_task, served.home, shown.form.name)
    if posted.action == "change":
        return await _show(request, shown)
    if posted.action == "save":
        return await _save(request, shown)
    done = await submit_form(served.home, shown.form, shown.saved, save=False)
    shown.notes += done.notes
    if posted.action == "preview":
        return start_preview(request, shown.form, done.task, shown.notes)
    shown.is_checked = True
    return await _show(request, shown)


async def _save(request: Request, shown: _Page) -> Response:
    """A second click on Save gets the answer of the first."""
    served, memory = home_of(request), memory_of(request)
    async with memory.saving:
        last = memory.last_save
        if not (last and last.form == shown.form and time.monotonic() - last.at < _DOUBLE_CLICK):
            done = await submit_form(served.home, shown.form, shown.saved, save=True)
            served.reload_files()
            notice = memory.notices.keep(["Saved.", *shown.notes, *done.notes])
            last = memory.last_save = Save(shown.form, time.monotonic(), notice)
    return RedirectResponse(f"/tasks/{quote(shown.form.name)}?notice={last.notice}", 303)


async def _catch_up(served: ServedHome, shown: _Page) -> None:
    """Lay the form's changes over the file as it is now, and point out where the two clash."""
    form = shown.form
    try:
        saved = await in_thread(read_saved_task, served.home, form.name)
    except ConfigError as error:
        shown.problems = {"": error.message}
        return
    shown.form, shown.saved, shown.problems = saved.with_changes_of(form), saved, {"": _EDITED_MEANWHILE}
    for key, typed in form.changed.items():
        if saved.values[key] not in (typed, form.original[key]):
            shown.problems[key] = (
                f"Saving again replaces what the file now has: {saved.values[key] or 'nothing'}"
            )


async def _show(request: Request, shown: _Page, status: int = 200) -> Response:
    served, form = home_of(request), shown.form
    response = show(
        request,
        "task_form",
        status,
        **vars(shown),
        packed=packed,
        timing=await in_thread(timing_in, form, shown.saved, served.settings),
        models=list(dict.fromkeys(filter(None, [*served.cards.keys(), form.values["model"]]))),
        default_model=served.settings.default_model,
        channels=await _channels(served),
        usual_top=USUAL_TOP,
        largest_opml=LARGEST_OPML_MB,
    )
    if request.method == "POST":
        # Under no-store, Back leads to an error. No cache gives the answer to a POST to another request.
        response.headers["Cache-Control"] = "private"
    return response


async def _channels(served: ServedHome) -> dict[str, list[str]]:
    """The tasks that use each, by its label, which alone says little."""
    known = await in_thread(known_channels, served.home)
    return {
        label: [name for name, task in served.tasks.items() if address in task.notify + task.alert]
        for label, address in known.items()
    }

"""A dry run of what a task's form holds, before it is saved."""

import asyncio
from dataclasses import dataclass, replace

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from briefd.config.task import Task
from briefd.control.history import summarise
from briefd.control.previews import begin_preview, make_preview
from briefd.control.task_forms import TaskForm
from briefd.control.timing import Timing, timing_for
from briefd.core.errors import NotFound
from briefd.core.outcomes import OPEN
from briefd.web.memory import failure_of, memory_of
from briefd.web.params import home_of, wanted_run
from briefd.web.posted_task import packed
from briefd.web.rendering import show
from briefd.web.tuning import stories_to_tune


@dataclass
class Preview:
    form: TaskForm
    # Not the task itself, which with 1,000 sources is too large to keep many of.
    title: str
    source_count: int
    timing: Timing | None
    notes: list[str]
    work: asyncio.Task[None]

    def follow_a_wish(self, before: str, after: str) -> None:
        """A wish that is made on the preview's own page is no edit by someone else."""
        if self.form.version == before:
            self.form = replace(self.form, version=after)


def start_preview(request: Request, form: TaskForm, task: Task, notes: list[str]) -> Response:
    served, memory = home_of(request), memory_of(request)
    for run_id, preview in memory.previews.by_key.items():
        if preview.form == form and not preview.work.done():  # as after a double click
            return RedirectResponse(f"/previews/{run_id}", 303)
    memory.require_room()
    timing = timing_for(task, served.settings)
    run = begin_preview(served, task)
    work = memory.start(make_preview(served, run, task))
    memory.previews.keep(Preview(form, task.title, len(task.sources), timing, notes, work), run.id)
    return RedirectResponse(f"/previews/{run.id}", 303)


async def page(request: Request) -> Response:
    served, run = home_of(request), wanted_run(request)
    preview = memory_of(request).previews.by_key.get(run.id)
    if not preview:
        raise NotFound(f"This preview's form is no longer kept. Its run, {run.id}, is under Runs.")
    [summary] = summarise(served, [run])
    failure = failure_of(preview.work)
    is_waiting = run.status in OPEN and not failure
    return show(
        request,
        "preview",
        run=run,
        cost=summary.cost,
        failure=failure,
        is_waiting=is_waiting,
        form=preview.form,
        packed=packed,
        title=preview.title,
        source_count=preview.source_count,
        timing=preview.timing,
        notes=preview.notes,
        stories=stories_to_tune(served, run),
        live=is_waiting,
    )

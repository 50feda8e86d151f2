"""Trying and saving a task's form, within the limits of a face that has no shell."""

from dataclasses import dataclass, replace

from briefd.config.home import Home
from briefd.config.task import Task
from briefd.control.edit_limits import NeedsAShell
from briefd.control.form_checks import changed_keys, problems_in, typed_addresses
from briefd.control.limited_edits import edit_within_limits, read_uploaded_opml
from briefd.control.task_edits import Edit
from briefd.control.task_forms import SavedTask, TaskForm
from briefd.core.errors import ConfigError, EditedMeanwhile
from briefd.core.threads import in_thread

LARGEST_OPML_MB = 2
LARGEST_OPML = LARGEST_OPML_MB * 1024 * 1024


class WrongFields(ConfigError):
    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(problems.values()))
        self.problems = problems


@dataclass(frozen=True)
class Submitted:
    task: Task
    # What became of the sources that were to be added.
    notes: list[str]


async def with_opml(home: Home, form: TaskForm, content: bytes) -> tuple[TaskForm, list[str]]:
    """Also gives a sentence for each feed that is refused."""
    if len(content) > LARGEST_OPML:
        raise WrongFields({"opml": f"The file is larger than {LARGEST_OPML_MB} MB. Export fewer feeds."})
    try:
        uploaded = await read_uploaded_opml(home, content)
    except ConfigError as error:
        raise WrongFields({"opml": error.message}) from error
    feeds = {source["url"]: source.get("name", "") for source in uploaded.sources}
    return replace(form, feeds=form.feeds | feeds), uploaded.refused


async def submit_form(home: Home, form: TaskForm, saved: SavedTask | None, *, save: bool) -> Submitted:
    """`saved` is what the task's file holds now."""
    if saved and saved.version != form.version:
        raise EditedMeanwhile(f"{home.task_file(form.name)} was changed meanwhile, so nothing was saved.")
    if problems := await in_thread(problems_in, home, form, saved):
        raise WrongFields(problems)
    numbers = (
        [number for number, mark in enumerate(saved.sources, 1) if mark in form.removed] if saved else []
    )
    typed = [{"url": address} for address in typed_addresses(form)]
    uploaded = [{"url": url, "name": title or None, "optional": True} for url, title in form.feeds.items()]
    edit = Edit(changed_keys(form, saved), {}, [*typed, *uploaded], numbers, form.version)
    try:
        done = await edit_within_limits(home, form.name, edit, new=form.is_new, save=save)
    except NeedsAShell as error:  # The keys have passed, and only a lookup shows where an address leads.
        raise WrongFields({"addresses": error.message}) from error
    return Submitted(done.edited.task, done.notes)

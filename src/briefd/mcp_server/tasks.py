"""`list`, `show`, `choices` and `pause`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from briefd.config.files import Table
from briefd.control import tasks
from briefd.control.cards import list_cards
from briefd.control.history import list_runs
from briefd.control.lasting_home import LastingHome
from briefd.control.limited_edits import known_channels, show_task
from briefd.control.tasks import BrokenTask, TaskState
from briefd.control.timing import Timing, timing_of
from briefd.mcp_server.results import RunInShort
from briefd.mcp_server.tool import TaskName, shaped


class NoArguments(Table):
    pass


@dataclass(frozen=True)
class ListedTask:
    name: str
    description: str
    schedule: str | None
    in_words: str
    deliver_by: str | None
    timezone: str
    state: TaskState
    next_fire: datetime | None
    last_run: RunInShort | None


@dataclass(frozen=True)
class TaskList:
    tasks: list[ListedTask]
    broken: list[BrokenTask]
    daemon_running: Annotated[bool, Field(description="Schedules are kept only while `briefd serve` runs.")]


async def list_tasks(home: LastingHome, given: NoArguments) -> TaskList:
    """List the tasks, each with its state, its schedule, when it is next due and how its last run ended."""
    with home.to_review() as opened:
        found = tasks.list_tasks(opened)
        sound = [shaped(ListedTask, task.to_json()) for task in found.sound]
        return TaskList(sound, found.broken, opened.is_served)


class ShowArguments(Table):
    task: TaskName
    runs: int = Field(5, ge=1, le=100, description="How many of its latest runs to list.")


@dataclass(frozen=True)
class NumberedSource:
    number: int
    keys: dict[str, Any]


@dataclass(frozen=True)
class TaskInFull:
    name: str
    keys: Annotated[dict[str, Any], Field(description="Those that are set. The others have their defaults.")]
    sources: list[NumberedSource]
    version: Annotated[str, Field(description="Of the task's file, for `edit`.")]
    timing: Timing | None
    runs: Annotated[list[RunInShort], Field(description="Newest first, dry runs included.")]


async def show(home: LastingHome, given: ShowArguments) -> TaskInFull:
    """Show one task: its keys and wishes, its numbered sources and its latest runs. Call it before `edit`."""
    with home.to_review() as opened:
        shown = show_task(opened.home, given.task)
        runs = list_runs(opened, given.task, limit=given.runs)
    return TaskInFull(
        name=shown.name,
        keys=shown.keys,
        sources=[NumberedSource(number, keys) for number, keys in enumerate(shown.sources, 1)],
        version=shown.version,
        timing=timing_of(home.home, given.task),
        runs=[shaped(RunInShort, tasks.run_in_short(each.run)) for each in runs],
    )


@dataclass(frozen=True)
class Model:
    key: str
    key_set: Annotated[bool | None, Field(description="Whether its API key is there. Null if it needs none.")]
    tags: list[str] | None
    context_window: int | None
    cost_input: Annotated[float | None, Field(description="US dollars for a million tokens.")]
    cost_output: float | None
    problem: str | None


@dataclass(frozen=True)
class Choices:
    default_model: str
    models: list[Model]
    channels: Annotated[list[str], Field(description="Labels for a task's notify and alert.")]
    timezone: str
    has_web_search: bool


async def choices(home: LastingHome, given: NoArguments) -> Choices:
    """List what a task may choose from: the home's models, and the channels that it already sends to.

    A model whose key_set is false cannot run. Only the owner can add a model, a key or a channel.
    """
    with home.to_review() as opened:
        settings = opened.settings
    return Choices(
        default_model=settings.default_model,
        models=[shaped(Model, card.to_json()) for card in list_cards(home.home).cards],
        channels=list(known_channels(home.home)),
        timezone=str(settings.zone),
        has_web_search=settings.search is not None,
    )


class PauseArguments(Table):
    task: TaskName
    paused: bool = Field(True, description="False resumes the task.")


@dataclass(frozen=True)
class Paused:
    name: str
    paused: bool


async def pause(home: LastingHome, given: PauseArguments) -> Paused:
    """Pause a task's schedule, or resume it with paused = false.

    Pausing drops its runs and retries that have not begun. The slots that pass meanwhile are not made up.
    """
    with home.to_act() as opened:
        tasks.pause_task(opened, given.task, given.paused)
    return Paused(given.task, given.paused)

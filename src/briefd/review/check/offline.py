"""What can be seen to be wrong in files that parse, without contacting anything."""

import os
from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cached_property

from briefd.config.env import expand
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.core.clock import now, spell_duration
from briefd.core.errors import Failure
from briefd.core.links import is_web_link
from briefd.core.text import suggestion
from briefd.delivery.channels import alert_channels, check_channel, label, ping_address
from briefd.delivery.mail_charts import foreseen_picture_problems
from briefd.models.card import Card
from briefd.models.providers import connect
from briefd.models.registry import Registry
from briefd.review.check.findings import Finding, objection
from briefd.run.preflight import card_for
from briefd.sources.subscriptions import opml_file
from briefd.tools.task_tools import check_tools

_NOWHERE_TO_ALERT = (
    "there is nowhere to send an alert, so a failure would go unnoticed. "
    'Add alert = ["${ALERT_URL}"] to config/briefd.toml, or notify to the task.'
)
_SLOTS_LOOKED_AT = 50
_LONGEST_LIKELY_TIME = timedelta(hours=18)


class Inspection:
    def __init__(self, home: Home, settings: Settings, cards: Registry) -> None:
        self._home = home
        self._settings = settings
        self._cards = cards
        self._broken_cards = set(cards.problems().values())
        # Many tasks share a channel, and opening one is slow.
        self._channel_problems: dict[str, str | None] = {}

    @property
    def sound_channels(self) -> list[str]:
        return [channel for channel, problem in self._channel_problems.items() if not problem]

    def of(self, tasks: list[Task]) -> Iterator[Finding]:
        settings = self._settings
        for problem in (*self._channels("alert", settings.alert), *_ping(settings.ping)):
            yield Finding("error", None, f"{self._home.settings_file}: {problem}")
        for file in sorted(self._home.tasks.glob("[!.]*.[tT][oO][mM][lL]*")):
            # Notepad adds .txt to a name, and Explorer hides it.
            if file.suffix != ".toml" and file.name.lower().endswith((".toml", ".toml.txt")):
                yield Finding("warning", None, f'{file}: not read as a task. End its name in ".toml".')
        for task in tasks:
            yield from self._of_task(task)
        yield from self._of_unused_cards(tasks)

    def _of_unused_cards(self, tasks: list[Task]) -> Iterator[Finding]:
        used = {key for task in tasks for key, _ in models_of(task, self._settings)}
        for key, card in self._cards.sound_custom_cards().items():
            if key not in used:
                yield from (Finding("warning", None, problem) for problem in self._headers(card))

    def _of_task(self, task: Task) -> Iterator[Finding]:
        settings, file = self._settings, self._home.task_file(task.name)
        for problem, is_needed in self._problems(task):
            # A daemon goes on with the last good version of a broken card.
            yield Finding(
                "error", task.name, problem, stops_task=is_needed and problem not in self._broken_cards
            )
        if task.schedule and not (alert_channels(task, settings) or ping_address(task, settings)):
            yield Finding("error", task.name, f"{file}: {_NOWHERE_TO_ALERT}")
        if task.schedule and not task.next_fires(now(), settings):
            yield Finding("warning", task.name, f'{file}: schedule = "{task.schedule}" never fires again.')
        for problem in (*self._odd_deliver_by(task), *foreseen_picture_problems(task)):
            yield Finding("warning", task.name, f"{file}: {problem}")

    def _odd_deliver_by(self, task: Task) -> Iterator[str]:
        if not task.deliver_by:
            return
        if not task.schedule:
            yield "deliver_by holds for scheduled runs only, and the task has no schedule."
        slots = task.next_fires(now(), self._settings, _SLOTS_LOOKED_AT)
        times = [due - slot for slot in slots if (due := task.due_after(slot, self._settings))]
        if times and min(times) > _LONGEST_LIKELY_TIME:
            yield (
                f'deliver_by = "{task.deliver_by}" is {spell_duration(min(times))} after the run starts. '
                "The schedule says when work begins, so it should be the earlier time."
            )

    def _problems(self, task: Task) -> Iterator[tuple[str, bool]]:
        """Each with whether it is in a part that the reader's report cannot do without."""
        file, first = self._home.task_file(task.name), task.model_keys(self._settings)[0]
        for key, user in models_of(task, self._settings) if not self._cards.problem else ():
            yield from ((problem, key == first) for problem in self._model(key, user))
        yield from ((problem, True) for problem in self._tools(task))
        for number, source in enumerate(task.sources, 1):
            yield from (
                (f"{file}: {problem}", not source.optional) for problem in self._source(number, source)
            )
        yield from ((f"{file}: {problem}", True) for problem in self._channels("notify", task.notify))
        for problem in (*self._channels("alert", task.alert), *_ping(task.ping)):
            yield f"{file}: {problem}", False

    def _model(self, key: str, task: Task) -> Iterator[str]:
        try:
            card = card_for(self._home, task, key, self._cards)
        except Failure as failure:
            yield failure.message
            return
        yield from objection(card.api_key)
        if card.api_type == "embedded":
            yield from objection(connect, card)  # which starts nothing, but needs the extra
        yield from _unset(f"{self._cards.place(key)}: base_url", [card.base_url])
        yield from self._headers(card)

    def _headers(self, card: Card) -> list[str]:
        return [f"{self._cards.file}: {problem}" for problem in objection(card.own_headers)]

    def _tools(self, task: Task) -> Iterator[str]:
        yield from objection(check_tools, task, self._settings, self._home.task_file(task.name))
        for name, server in self._settings.mcp.items():
            if any(tool.startswith(f"{name}.") for tool in task.tools):
                templates = [server.url, *server.env.values(), *server.headers.values()]
                yield from _unset(f"{self._home.settings_file}: [mcp.{name}]", templates)

    def _source(self, number: int, source: Source) -> Iterator[str]:
        yield from _unset(f"sources[{number}]", [source.address, *source.headers.values()])
        if source.opml and not source.address:
            file = opml_file(self._home, source.opml)
            if not os.path.isfile(file):  # noqa: PTH113
                yield f"sources[{number}]: there is no OPML file {file}. A relative path starts at the home."
        if source.task and source.task not in self._task_names:
            advice = suggestion(source.task, self._task_names)
            yield f'sources[{number}]: there is no task "{source.task}". {advice}'

    def _channels(self, key: str, channels: Iterable[str]) -> Iterator[str]:
        for channel in channels:
            if channel not in self._channel_problems:
                self._channel_problems[channel] = check_channel(channel)
            if problem := self._channel_problems[channel]:
                yield f"{key}: {label(channel)}: {problem}"

    @cached_property
    def _task_names(self) -> set[str]:
        return set(self._home.task_files())


def models_of(task: Task, settings: Settings) -> Iterator[tuple[str, Task]]:
    """Each key, with the task as that model meets it. The one that chooses is offered no tools."""
    yield from ((key, task) for key in task.model_keys(settings))
    if task.choosing_model:
        yield task.choosing_model, task.model_copy(update={"tools": ()})


def _unset(place: str, templates: Iterable[str | None]) -> list[str]:
    return [f"{place}: {problem}" for template in templates for problem in objection(expand, template or "")]


def _ping(template: str | None) -> list[str]:
    unset = _unset("ping", [template])
    if template and not unset and not is_web_link(expand(template)):
        return ["ping is not a web address. Write it as https://HOST/PATH."]
    return unset

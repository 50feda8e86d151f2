"""From a model's text to a task, by the checks and the limits of any other edit."""

import asyncio
import re
import tomllib
from dataclasses import dataclass, replace
from typing import Any

from briefd.agent.assignment import Checks
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.control.drafting.addresses import Tried, try_addresses, unused_links
from briefd.control.drafting.prompt import LEFT_OUT
from briefd.control.limited_edits import permitted_edit
from briefd.control.new_tasks import with_usual_top
from briefd.control.task_edits import Edit, Edited, edit_task
from briefd.core.errors import ConfigError
from briefd.core.facts import SourceText
from briefd.core.secrets import mask
from briefd.core.text import one_line

_MOST_SOURCES = 50
_OF_THE_TASK_ALONE = {*Task.model_fields, LEFT_OUT} - {*Source.model_fields}
_FENCED = re.compile(r"^```[ \w]*+\r?\n(.*?)^```", re.MULTILINE | re.DOTALL)
# A line that is no remark: it has a key or a heading, or ends a list or a long text.
_OF_TOML = re.compile(r"""^ *+(?:\w++ *+=.*|\[\[.*|.*(?:\]|"{3}|'{3}) *+)$""", re.MULTILINE)


@dataclass(frozen=True)
class Judged:
    edit: Edit
    edited: Edited
    tried: list[Tried]
    # The addresses in the sentence that the model did not use.
    unused: list[str]
    # What the model says that it could not give.
    left_out: str


class DraftChecks(Checks):
    """`typed` is what the user gave as flags. It overrules the model, and has no limits."""

    def __init__(self, home: Home, settings: Settings, name: str, sentence: str, typed: Edit) -> None:
        self._home = home
        self._settings = settings
        self._name = name
        self._sentence = sentence
        self._typed = typed
        # The drafts that have passed, by their text.
        self.passed: dict[str, Judged] = {}

    def tidied(self, answer: str, *, is_a_mend: bool = False) -> str:
        if fenced := _FENCED.search(answer):
            return fenced[1]
        lines = list(_OF_TOML.finditer(answer))
        return answer[lines[0].start() : lines[-1].end()] if lines else answer

    def problems(self, text: str) -> list[str]:
        try:
            self.passed[text] = self._judge(text)
        except ConfigError as error:
            return [mask(error.message.removeprefix(f"{self._home.task_file(self._name)}: "))]
        return []

    def doubts(self, text: str, results: list[SourceText]) -> list[str]:
        judged = self.passed[text]
        unused = [f"The request has {link}, but no source has it." for link in judged.unused]
        return [*_dead_addresses(judged.tried), *unused]

    def _judge(self, text: str) -> Judged:
        keys, tables = _parsed(text)
        left_out = one_line(str(keys.pop(LEFT_OUT, "")), 300)
        drafted = permitted_edit(self._home, self._name, Edit(keys, add_sources=tables), new=True)
        sources = self._checked(self._with_flags(drafted)).task.sources[: len(tables)]
        tried = asyncio.run(try_addresses(sources, self._sentence, self._settings))
        kept = []
        for table, source in zip(drafted.add_sources, sources, strict=True):
            trial = tried.get(source.place, Tried(source.place, is_typed=True))
            if trial.is_kept:
                kept.append({**table, "url": trial.feed} if trial.feed else table)
        if tables and not kept and not self._typed.add_sources:
            raise ConfigError(" ".join(["No source could be read.", *_dead_addresses(list(tried.values()))]))
        edit = self._with_flags(replace(drafted, add_sources=kept))
        edited = self._checked(edit)
        unused = unused_links(self._sentence, [*sources, *edited.task.sources])
        return Judged(edit, edited, list(tried.values()), unused, left_out)

    def _with_flags(self, drafted: Edit) -> Edit:
        keys, sources = {**drafted.keys, **self._typed.keys}, [*drafted.add_sources, *self._typed.add_sources]
        return Edit(with_usual_top(keys) if sources else keys, add_sources=sources)

    def _checked(self, edit: Edit) -> Edited:
        return edit_task(self._home, self._name, edit, new=True, save=False)


def _parsed(text: str) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    try:
        keys = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"It is not TOML: {error}. Give the task's file and nothing else.") from error
    sources = keys.pop("sources", [])
    if not (isinstance(sources, list) and all(isinstance(source, dict) for source in sources)):
        raise ConfigError("sources is no list of tables. Head each with [[sources]].")
    if len(sources) > _MOST_SOURCES:
        raise ConfigError(f"It has {len(sources)} sources. A draft may have {_MOST_SOURCES}.")
    for source in sources:
        # A small model writes the task's keys last, where TOML gives them to a source.
        for key in [key for key in source if key in _OF_THE_TASK_ALONE]:
            keys.setdefault(key, source.pop(key))
    return keys, sources


def _dead_addresses(tried: list[Tried]) -> list[str]:
    return [f"{each.address} cannot be used: {each.problem}" for each in tried if not each.is_kept]

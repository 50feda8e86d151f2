"""`tasks/NAME.toml`."""

import re
from datetime import datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from briefd.config.fields import (
    Channels,
    Count,
    Delay,
    Dollars,
    FilePaths,
    Language,
    Positive,
    SecretAddress,
    Span,
    SpanOrOff,
    TimeLimit,
    Words,
    Zone,
)
from briefd.config.files import Table, read_toml, validate
from briefd.config.schedule import parse_schedule, parse_time_of_day
from briefd.config.settings import Settings
from briefd.config.source import Source
from briefd.core.errors import ConfigError
from briefd.core.outcomes import STANDALONE
from briefd.core.text import one_line, printable, suggestion

MOST_STORIES = 200
_MOST_WISHES = 50
LONGEST_WISH = 300
_NEED_TOP = ("interests", "sections", "choosing_model", "remember_for")
_FOR_ALL_SOURCES = ("max_age", "include", "exclude", "full_text")
_PLACEHOLDER = re.compile(r"\{(.*?)\}")
_LONGEST_LEAD = 100
_UNFIT_FOR_A_NAME = re.compile(r'^\.|^$|[\x00-\x1f/\\:*?"<>|]')
_CATCH_UP_WITHOUT_INTERVAL = timedelta(hours=1)


class Task(Table):
    name: str = Field(exclude=True)
    description: str = ""
    enabled: bool = True
    schedule: str | None = None
    timezone: Zone | None = None
    catch_up: SpanOrOff | None = None
    deliver_by: str | None = None

    model: str | None = None
    fallback_models: Words = ()
    on_model_failure: Literal["fail", "headlines"] = "fail"
    instruction: str | None = None
    each: str | None = None
    sources: tuple[Source, ...] = ()
    only_new: bool = True
    max_age: Span | None = None
    include: Words = ()
    exclude: Words = ()
    full_text: bool = False
    tools: Words = ()
    allow_hosts: Words = ()
    read_paths: FilePaths = ()

    top: Annotated[Positive, Field(le=MOST_STORIES)] | None = None
    interests: str = ""
    sections: Words = ()
    choosing_model: str | None = None
    remember_for: Span = timedelta(days=14)
    wishes: Words = ()

    language: Language | None = None
    output: str = "{date}.html"
    check_links: bool = True
    check_facts: bool | Literal["strict"] = True
    must_contain: Words = ()
    min_chars: Count = 0
    allow_scripts: bool = False

    max_steps: Positive = 40
    timeout: TimeLimit = timedelta(minutes=20)
    max_cost: Dollars = 1.0
    retries: Count = 2
    retry_delay: Delay = timedelta(minutes=5)

    notify: Channels = ()
    subject: Annotated[str, Field(max_length=200)] = ""
    alert: Channels = ()
    ping: SecretAddress | None = None
    quiet_notice: Count = 7

    @field_validator("schedule", mode="before")
    @classmethod
    def _schedule_parses(cls, value: object) -> object:
        if isinstance(value, datetime):
            value = value.isoformat(" ")
        if isinstance(value, str):
            parse_schedule(value)
        return value

    @field_validator("deliver_by", mode="before")
    @classmethod
    def _deliver_by_parses(cls, value: object) -> object:
        text = value.isoformat() if isinstance(value, time) else value
        parse_time_of_day(text if isinstance(text, str) else "")
        return text

    @field_validator("check_facts", mode="before")
    @classmethod
    def _check_facts_is_known(cls, value: object) -> object:
        if not isinstance(value, bool) and value != "strict":
            raise ValueError('write true, false or "strict"')
        return value

    @field_validator("wishes")
    @classmethod
    def _wishes_fit_a_prompt(cls, wishes: tuple[str, ...]) -> tuple[str, ...]:
        if len(wishes) > _MOST_WISHES:
            raise ValueError(f"a task keeps at most {_MOST_WISHES} wishes. Forget one first")
        if not all(0 < len(wish.strip()) <= LONGEST_WISH for wish in wishes):
            raise ValueError(f"write a wish in 1 to {LONGEST_WISH} characters")
        return wishes

    @field_validator("output")
    @classmethod
    def _output_is_a_file_name(cls, output: str) -> str:
        _check_placeholders(output[:150], ("date", "time", "task"))
        if _UNFIT_FOR_A_NAME.search(output) or len(output.encode()) > 150:
            raise ValueError('write a plain file name without folders, such as "brief-{date}.html"')
        return output

    @field_validator("subject")
    @classmethod
    def _subject_can_be_filled(cls, subject: str) -> str:
        _check_placeholders(subject, ("date", "time", "task", "lead"))
        if re.search(r"[{}]", _PLACEHOLDER.sub("", subject)):
            raise ValueError("a brace has no partner. Write a placeholder as {lead}")
        return subject

    @model_validator(mode="after")
    def _can_make_a_report(self) -> Self:
        if not (self.top or (self.instruction or self.each or "").strip()):
            raise ValueError("give an instruction, each or top, so that the model has something to do")
        if self.top and not self.sources:
            raise ValueError("top chooses among the sources' stories, so the task needs [[sources]]")
        if not self.top and (unused := [key for key in _NEED_TOP if key in self.model_fields_set]):
            raise ValueError(f"{unused[0]} is used to choose stories. Add top = 10, or remove it")
        if self.each and not self.sources:
            raise ValueError("each is asked once per source item, so the task needs [[sources]]")
        if self.tools and not (self.instruction or self.top):
            raise ValueError("tools are used for an instruction. Add one, or remove tools")
        return self

    @property
    def title(self) -> str:
        return self.description or self.name

    @property
    def sources_with_defaults(self) -> list[Source]:
        """Each with what the task sets for all its sources, unless it has a value of its own."""
        return [source.model_copy(update=self._defaults_for(source)) for source in self.sources]

    def _defaults_for(self, source: Source) -> dict[str, object]:
        # A roll-up has a period of its own, and a watched file's change is new whenever it was saved.
        is_ageless = source.since or (source.watch and source.path and not source.sum)
        own = source.model_fields_set | ({"max_age"} if is_ageless else set())
        return {key: getattr(self, key) for key in _FOR_ALL_SOURCES if key not in own}

    @property
    def writes_file(self) -> bool:
        return "file_write" in self.tools

    @property
    def reads_something(self) -> bool:
        """Only then is there anything to hold its links and facts to."""
        return bool(self.sources) or "web_fetch" in self.tools or "web_search" in self.tools

    @property
    def checks_facts(self) -> bool:
        return bool(self.check_facts) and self.reads_something

    @property
    def has_dated_output(self) -> bool:
        return "{date}" in self.output or "{time}" in self.output

    def output_name(self, slot: datetime) -> str:
        """The report's file name, for a slot given in the task's zone."""
        return _filled(self.output, date=f"{slot:%Y-%m-%d}", time=f"{slot:%H%M}", task=self.name)

    def subject_for(self, slot: datetime, lead: str | None) -> str:
        """The title of the report's messages, for a slot given in the task's zone."""
        lead = one_line(lead or self.title, _LONGEST_LEAD)
        filled = _filled(
            self.subject, date=f"{slot:%Y-%m-%d}", time=f"{slot:%H:%M}", task=self.name, lead=lead
        )
        return one_line(filled) or one_line(self.title)

    def zone(self, settings: Settings) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else settings.zone

    def model_keys(self, settings: Settings) -> list[str]:
        return list(dict.fromkeys([self.model or settings.default_model, *self.fallback_models]))

    def next_fires(self, after: datetime, settings: Settings, count: int = 1) -> list[datetime]:
        if not self.schedule:
            return []
        return list(islice(parse_schedule(self.schedule).fires(after, self.zone(settings)), count))

    def due_after(self, slot: datetime, settings: Settings) -> datetime | None:
        """The first `deliver_by` after the slot."""
        return (
            next(parse_time_of_day(self.deliver_by).fires(slot, self.zone(settings)))
            if self.deliver_by
            else None
        )

    def catch_up_from(self, slot: datetime, settings: Settings) -> timedelta:
        """How late `slot` may still start or be resumed."""
        if self.catch_up is not None:
            return self.catch_up or timedelta()
        following = self.next_fires(slot - timedelta(seconds=1), settings, 2)
        if len(following) < 2:
            return _CATCH_UP_WITHOUT_INTERVAL
        return max((following[1] - following[0]) / 2, timedelta(minutes=1))


def _check_placeholders(template: str, known: tuple[str, ...]) -> None:
    for placeholder in _PLACEHOLDER.findall(template):
        if placeholder not in known:
            raise ValueError(f"unknown placeholder. {suggestion(placeholder, known)}")


def _filled(template: str, **values: str) -> str:
    return _PLACEHOLDER.sub(lambda found: values[found[1]], template)


def build_task(table: dict[str, Any], file: Path) -> Task:
    if printable(file.stem) != file.stem:
        raise ConfigError(f"{file}: its name is not UTF-8 text, or holds a control character. Rename it.")
    if "name" in table:
        raise ConfigError(
            f'{file}: unknown key "name". A task is named by its file. Did you mean "description"?'
        )
    return validate(Task, {**table, "name": file.stem}, file)


def load_task(file: Path) -> Task:
    return build_task(read_toml(file), file)


def check_task_name(name: str) -> None:
    is_odd = printable(name) != name or name != name.strip() or len(name.encode(errors="replace")) > 150
    is_reserved = name in {f"({trigger})" for trigger in STANDALONE}
    if is_odd or is_reserved or _UNFIT_FOR_A_NAME.search(name):
        raise ConfigError(f'"{name}" cannot name a task file. Use letters, digits and dashes.')

"""`report`, `search` and `ask`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import Field

from briefd.config.files import Table
from briefd.control.asking import DEFAULT_MAX_COST, ask_reports
from briefd.control.history import start_of
from briefd.control.lasting_home import LastingHome
from briefd.control.report_text import report_as_text
from briefd.control.searching import search_reports
from briefd.core.errors import ConfigError
from briefd.core.outcomes import Status
from briefd.mcp_server.results import Facts, Usage, WithForeignText
from briefd.mcp_server.tool import ModelKey, RunName, TaskName, shaped

_PART = 16_000

IsComplete = Annotated[bool, Field(description="False while some reports are still to be indexed.")]


class ReportArguments(Table):
    run: RunName = Field(description="A run's id, or a task's name for its latest report.")
    offset: int = Field(0, ge=0, description="The next_offset of the part before.")


@dataclass(frozen=True)
class ReportPart(WithForeignText):
    run: str
    task: str
    status: Status
    finished_at: datetime | None
    name: str
    notes: list[str]
    text: str
    total_chars: int
    next_offset: Annotated[int | None, Field(description="Null in the last part.")]


async def report(home: LastingHome, given: ReportArguments) -> ReportPart:
    """Read a report as plain text with its links, 16,000 characters at a time. A dry run's can be read too.

    For the rest, call again with the result's run and next_offset.
    """
    with home.to_review() as opened:
        found = report_as_text(opened, given.run)
    run, total, end = found.run, len(found.text), given.offset + _PART
    if given.offset > total:
        raise ConfigError(f"The report has only {total:,} characters. Give a smaller offset.")
    return ReportPart(
        run=run.id,
        task=run.task,
        status=run.status,
        finished_at=run.finished_at,
        name=found.name,
        notes=found.notes,
        text=found.text[given.offset : end],
        total_chars=total,
        next_offset=end if end < total else None,
    )


class Scope(Table):
    task: TaskName | None = Field(None, description="Only this task's reports.")
    since: str | None = Field(
        None, max_length=100, description='Only the last "6h" or "7d", or from "2027-01-05".'
    )


class SearchArguments(Scope):
    words: str = Field(min_length=1, max_length=2000, description="A passage must hold them all.")
    limit: int = Field(10, ge=1, le=50)


@dataclass(frozen=True)
class Passage:
    run: Annotated[str | None, Field(description="For `report`. Null if the run is no longer kept.")]
    task: str
    date: str
    passage: str
    url: str | None
    title: str | None
    source: Annotated[str | None, Field(description="Of a cited item. Null for the report's own words.")]
    report: str
    has_unsupported_fact: bool


@dataclass(frozen=True)
class Found(WithForeignText):
    passages: list[Passage]
    is_complete: IsComplete


async def search(home: LastingHome, given: SearchArguments) -> Found:
    """Find passages in published reports and in the items that they cited, best first. It costs nothing."""
    with home.to_review() as opened:
        found = search_reports(
            opened, given.words, task=given.task, since=start_of(opened, given.since), limit=given.limit
        )
    return Found([shaped(Passage, each.to_json()) for each in found.passages], found.is_complete)


class AskArguments(Scope):
    question: str = Field(description='As "what did that chip story say last week?"')
    model: ModelKey | None = Field(None, description="Default: the task's model, else the home's.")
    max_cost: float = Field(DEFAULT_MAX_COST, description="US dollars.")


@dataclass(frozen=True)
class CitedPassage(Passage):
    number: int


@dataclass(frozen=True)
class Answer(WithForeignText):
    found: Annotated[bool, Field(description="Whether the reports hold the answer.")]
    answer: str
    sources: list[CitedPassage]
    facts: Facts
    unsupported: Annotated[list[str], Field(description="Figures and quotations that no passage holds.")]
    run: str | None
    model: str | None
    usage: Usage
    is_complete: IsComplete


async def ask(home: LastingHome, given: AskArguments) -> Answer:
    """Have the home's model answer from published reports, with sources and checked facts, or say it is not there.

    It costs money and is recorded as a run. To read the passages yourself, use `search`.
    """
    with home.to_converse() as opened:
        answer = await ask_reports(
            opened,
            given.question,
            task=given.task,
            since=start_of(opened, given.since),
            model=given.model,
            max_cost=given.max_cost,
        )
    return shaped(Answer, answer.to_json() | {"is_complete": answer.is_complete})

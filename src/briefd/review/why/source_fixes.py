"""What to do about a run's sources."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from briefd.audit.events import AttemptBegan, CallAnswered, SourcesRead
from briefd.config.source import source_key
from briefd.core.gaps import ReportsMissing
from briefd.core.items import Coverage, LeftOut
from briefd.core.outcomes import Cause
from briefd.review.why.case import Case
from briefd.review.why.fix import Fix
from briefd.review.why.later_edits import LaterEdits

_FILTERS = ("include", "exclude", "max_age", "only_new", "sources")
_SELECTING = ("select", "items", "sum")
_MEND_THE_SEARCH = Fix(
    "Do what the search's error says, unless the service is only down for now. "
    "It is set under [search] in config/briefd.toml, and its key in .env."
)


@dataclass(frozen=True)
class SourceAdviser:
    case: Case
    edits: LaterEdits
    task_file: str
    command: Callable[..., Fix]

    def for_what_is_lacking(self) -> Iterator[Fix]:
        if self._failed_tools:
            yield self.command("audit", self.case.run.id, "--status", "error")
            yield from self.for_failed_searches()
            return
        lacking = [source for source in self._coverage if not source.is_whole]
        searches, rolled_up = self._places("search"), self._places("task")
        searches_down = [source for source in lacking if source.error and source.key in searches]
        with_holes = [source for source in lacking if _lacks_reports(source) and source.key in rolled_up]
        for source in with_holes:
            yield self.command("runs", rolled_up[source.key])
        if lacking and lacking == with_holes:
            return
        if searches_down:
            yield _MEND_THE_SEARCH
        if not searches_down or len(searches_down) + len(with_holes) < len(lacking):
            place = f"{self.task_file} or its OPML file" if self._places("opml") else self.task_file
            yield Fix(
                f"Correct or remove the source in {place}, unless it is only down for now.",
                followed=self.edits.altered("sources"),
            )
        if any(map(self._uses, _SELECTING)):
            yield self.command("sources", self.case.run.task)
        else:
            yield self.command("check", "--online")

    def for_failed_searches(self) -> Iterator[Fix]:
        if "web_search" in self._failed_tools:
            yield _MEND_THE_SEARCH
            yield self.command("check", "--online")

    def for_what_was_left_out(self) -> Iterator[Fix]:
        is_unchanged = any(LeftOut.UNCHANGED in source.left_out for source in self._coverage)
        keys = (
            "select, ignore, include and exclude"
            if is_unchanged
            else "include, exclude, max_age and only_new"
        )
        yield Fix(
            f"If you expected news, look at {keys} in {self.task_file}.",
            followed=self.edits.changed(*_FILTERS),
        )
        yield self.command("sources", self.case.run.task)

    @property
    def _failed_tools(self) -> set[str]:
        return {call.tool for call in self.case.all(CallAnswered) if call.cause is Cause.SOURCES_FAILED}

    @property
    def _coverage(self) -> list[Coverage]:
        gathered = self.case.last(SourcesRead)
        return gathered.coverage if gathered else []

    @property
    def _sources(self) -> list[dict[str, Any]]:
        attempt = self.case.last(AttemptBegan)
        return attempt.task.get("sources", []) if attempt else []

    def _uses(self, key: str) -> bool:
        return any(source.get(key) for source in self._sources)

    def _places(self, kind: str) -> dict[str, str]:
        """Of the sources of one kind, by the key that their coverage has."""
        return {source_key(source[kind]): source[kind] for source in self._sources if source.get(kind)}


def _lacks_reports(source: Coverage) -> bool:
    return any(isinstance(gap, ReportsMissing) for gap in source.gaps)

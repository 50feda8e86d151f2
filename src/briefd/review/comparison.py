"""How a replay differs from its original: in stories, in facts, and in the text that a reader sees."""

from dataclasses import dataclass
from difflib import unified_diff
from enum import StrEnum

from briefd.audit.events import FactsChecked, SourcesRead, StoriesChosen, latest, since_the_last_read
from briefd.audit.history import read_events, read_latest
from briefd.audit.reports import KeptReport, kept_report
from briefd.audit.runs import Run
from briefd.core.facts import Fact, unsupported
from briefd.reports.reading import lines_read
from briefd.review.stories import Fate, JudgedStory, lacking_articles, stories_of_run
from briefd.store.database import Database


class Likeness(StrEnum):
    IDENTICAL = "identical"
    SAME_TEXT = "same_text"
    DIFFERENT = "different"
    # One of the two has no report, or it is no longer kept.
    NOT_COMPARED = "not_compared"


@dataclass(frozen=True)
class Result:
    """What a run made of its input."""

    run: Run
    report: KeptReport | None
    # None if it chose no stories: its task has no `top`, or it did not get that far.
    choice: StoriesChosen | None
    stories: list[JudgedStory]
    # The chosen ones that went without an article which `full_text` wanted.
    feed_text_only: list[JudgedStory]
    # None if no text of it was checked.
    facts: list[Fact] | None

    @property
    def stories_chosen(self) -> int | None:
        """Those that were merged count as one, and those that the writer left out not at all."""
        return sum(story.fate is Fate.CHOSEN for story in self.stories) if self.choice else None

    @property
    def unsupported_facts(self) -> list[Fact]:
        return unsupported(self.facts or [])

    @property
    def is_report_lost(self) -> bool:
        return bool(self.run.report) and not self.report


@dataclass(frozen=True)
class LoneStory:
    """A story that only one of the two runs has."""

    story: JudgedStory
    fate_in_other: Fate

    def to_json(self) -> dict[str, object]:
        return self.story.to_json() | {"fate_in_other": self.fate_in_other}


@dataclass(frozen=True)
class TextComparison:
    likeness: Likeness
    # From the original's text to the replay's. A run that wrote no report has an empty one.
    diff: str


def result_of(db: Database, run: Run) -> Result:
    choice = latest(since_the_last_read(read_events(db, run.id, SourcesRead, StoriesChosen)), StoriesChosen)
    checked = read_latest(db, run.id, FactsChecked)
    report = kept_report(db, run.id) if run.report else None
    stories, facts = stories_of_run(db, run), checked.facts if checked else None
    return Result(run, report, choice, stories, lacking_articles(db, run, stories), facts)


def lone_stories(result: Result, other: Result) -> list[LoneStory]:
    """Those of `result`. If both chose, it was from the same ranking."""
    if not (result.choice and other.choice):
        return []
    pairs = zip(result.stories, other.stories, strict=True)
    return [LoneStory(own, theirs.fate) for own, theirs in pairs if own.is_chosen and not theirs.is_chosen]


def compare_texts(original: Result, replay: Result) -> TextComparison:
    if original.is_report_lost or replay.is_report_lost:
        return TextComparison(Likeness.NOT_COMPARED, "")
    old, new = original.report, replay.report
    diff = "\n".join(unified_diff(_lines(old), _lines(new), original.run.id, replay.run.id, lineterm=""))
    if not (old and new):
        return TextComparison(Likeness.NOT_COMPARED, diff)
    if diff:
        return TextComparison(Likeness.DIFFERENT, diff)
    return TextComparison(Likeness.IDENTICAL if old.sha256 == new.sha256 else Likeness.SAME_TEXT, diff)


def _lines(report: KeptReport | None) -> list[str]:
    return lines_read(report.name, report.content) if report else []

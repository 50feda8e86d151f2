"""More and less like this: a brief's stories, and the wishes that point at them."""

from collections.abc import Sequence
from dataclasses import dataclass

from briefd.audit.events import ReportReady
from briefd.audit.history import read_latest
from briefd.audit.runs import Run
from briefd.control.homes import OpenHome
from briefd.control.stories import JudgedStory, stories_of
from briefd.core.items import digest
from briefd.core.stories import Told
from briefd.core.wishes import Example, example_in


@dataclass(frozen=True)
class BriefedStory:
    told: Told
    # Its source's own. The ranking compares words, and the brief's headline may be a translation.
    title: str

    def wish_about_it(self, wishes: Sequence[str]) -> str | None:
        own = [example_in(Example(self.title, is_wanted).as_wish()) for is_wanted in (True, False)]
        return next((wish for wish in reversed(wishes) if example_in(wish) in own), None)

    def is_wanted(self, wishes: Sequence[str]) -> bool | None:
        example = example_in(self.wish_about_it(wishes) or "")
        return example.is_wanted if example else None


def can_be_tuned(opened: OpenHome, run: Run) -> bool:
    return bool(opened.task_if_sound(run.task) and _told_by(opened, run))


def _told_by(opened: OpenHome, run: Run) -> list[Told]:
    ready = read_latest(opened.db, run.id, ReportReady) if run.report else None
    return ready.told if ready else []


def briefed_stories(opened: OpenHome, run: Run) -> list[BriefedStory]:
    told = _told_by(opened, run)
    chosen = [story for story in stories_of(opened, run) if story.is_chosen] if told else []
    return [BriefedStory(each, _title_of(each, chosen)) for each in told]


def mark_of(wish: str) -> str:
    """Names a wish in a page, where its text may be masked and its number may be out of date."""
    return digest(wish)[:12]


def _title_of(told: Told, chosen: list[JudgedStory]) -> str:
    titles = [story.title for story in chosen]
    if told.headline in titles:
        return told.headline
    return next((story.title for story in chosen if story.items[0].url in told.links[:1]), told.headline)

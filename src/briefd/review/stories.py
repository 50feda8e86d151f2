"""What became of each story: in a run, or by code's ranking of the sources as they are now."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from briefd.audit.events import (
    ArticlesRead,
    ReportReady,
    SourcesRead,
    StoriesChosen,
    StoriesRanked,
    latest,
    since_the_last_read,
)
from briefd.audit.history import read_events, read_latest
from briefd.audit.runs import Run
from briefd.core.items import Item
from briefd.core.stories import Pick, Story
from briefd.store.database import Database


class Fate(StrEnum):
    CHOSEN = "chosen"
    MERGED = "merged"
    SKIPPED = "skipped"
    REPEAT = "repeat"
    PASSED_OVER = "passed_over"
    RANKED_LOW = "ranked_low"


_REASONS = {
    Fate.CHOSEN: "chosen",
    Fate.MERGED: "told with another story",
    Fate.SKIPPED: "chosen, but the writer found nothing new, or its facts were not found",
    Fate.REPEAT: "adds nothing to what was told",
    Fate.PASSED_OVER: "the model passed over it",
    Fate.RANKED_LOW: "ranked too low",
}


@dataclass(frozen=True)
class JudgedStory:
    story: Story
    items: list[Item]
    fate: Fate
    section: str | None

    @property
    def title(self) -> str:
        return self.items[0].title

    @property
    def outlets(self) -> list[str]:
        return list(dict.fromkeys(item.source for item in self.items))

    @property
    def is_chosen(self) -> bool:
        return self.fate in (Fate.CHOSEN, Fate.MERGED)

    @property
    def reason(self) -> str:
        told = self.story.told
        if told and self.fate is Fate.REPEAT:
            return f"{_REASONS[self.fate]} on {told.at:%Y-%m-%d}"
        return _REASONS[self.fate] + (", as an update" if told and self.fate is Fate.CHOSEN else "")

    def to_json(self) -> dict[str, Any]:
        told = self.story.told
        return {
            "title": self.title,
            "score": round(self.story.score, 4),
            "told": told and {"at": told.at, "headline": told.headline},
            "items": [{"source": item.source, "title": item.title, "url": item.url} for item in self.items],
            "chosen": self.is_chosen,
            "fate": self.fate,
            "section": self.section,
        }


def stories_of_run(db: Database, run: Run) -> list[JudgedStory]:
    """Empty if it ranked none."""
    if not read_events(db, run.id, StoriesChosen):
        return []
    events = since_the_last_read(
        read_events(db, run.id, SourcesRead, StoriesRanked, StoriesChosen, ReportReady)
    )
    read, ranked, chosen = (
        latest(events, SourcesRead),
        latest(events, StoriesRanked),
        latest(events, StoriesChosen),
    )
    ready = latest(events, ReportReady)
    if not (read and ranked and chosen):
        return []
    return judged(read.items, ranked.stories, chosen, ready.skipped if ready else [])


def lacking_articles(db: Database, run: Run, stories: list[JudgedStory]) -> list[JudgedStory]:
    """The run's chosen stories of which `full_text` wanted an article that the writer did not get."""
    articles = read_latest(db, run.id, ArticlesRead)
    given = articles.items if articles else []
    unread = {entry_of(item) for item in given if item.full_text and item.url}
    return [
        story for story in stories if story.is_chosen and not unread.isdisjoint(map(entry_of, story.items))
    ]


def entry_of(item: Item) -> tuple[str, str | None, str]:
    """The same before and after `full_text`."""
    return item.source, item.url, item.title


def judged(
    items: list[Item], stories: list[Story], chosen: StoriesChosen, skipped: list[int]
) -> list[JudgedStory]:
    picked = {
        position: (number, pick) for number, pick in enumerate(chosen.picks) for position in pick.stories
    }

    def fate(position: int, number: int, pick: Pick) -> Fate:
        if number in skipped:
            return Fate.SKIPPED
        return Fate.CHOSEN if position == pick.stories[0] else Fate.MERGED

    def judge(position: int, story: Story) -> JudgedStory:
        own = [items[at] for at in story.items]
        if position in picked:
            return JudgedStory(story, own, fate(position, *picked[position]), picked[position][1].section)
        unpicked = Fate.PASSED_OVER if position < chosen.shown else Fate.RANKED_LOW
        return JudgedStory(story, own, Fate.REPEAT if story.is_repeat else unpicked, None)

    return [judge(position, story) for position, story in enumerate(stories)]

"""What the edit stage hands to the writing."""

from dataclasses import dataclass
from datetime import datetime

from briefd.core.gaps import Gap
from briefd.core.items import Gathered, Item
from briefd.core.stories import Told
from briefd.core.text import one_line
from briefd.stories.editing import remembered_texts

# Of a story's items, only so many are read in full and given to the writer.
COPIES_READ = 4


@dataclass(frozen=True)
class ChosenStory:
    # The first gives the headline.
    items: list[Item]
    # The same before `full_text`. Tomorrow's items are compared with these.
    as_listed: list[Item]
    section: str | None
    told: Told | None

    def as_told(self, at: datetime, headline: str, summary: str) -> Told:
        links = list(dict.fromkeys(item.url for item in self.items if item.url))
        sources = list(dict.fromkeys(item.source for item in self.items))
        return Told(at, headline, summary, remembered_texts(self.as_listed), links, sources)

    def as_headline_told(self, at: datetime) -> Told:
        """Where there is no summary of ours, the feed's own stands for what the reader knows."""
        lead = self.as_listed[0]
        return self.as_told(at, lead.title, one_line(lead.text, 400))


@dataclass(frozen=True)
class Edition:
    stories: list[ChosenStory]
    gathered: Gathered
    # What the sources and the articles lack.
    gaps: list[Gap]

    @property
    def items(self) -> list[Item]:
        return [item for story in self.stories for item in story.items]

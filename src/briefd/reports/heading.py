"""What stands above and below the content of a report that briefd lays out."""

from dataclasses import dataclass, field
from datetime import datetime

from briefd.core.gap_words import HEADLINES_LABEL, describe_gaps
from briefd.core.gaps import Gap
from briefd.core.language_words import Wording, wording


@dataclass(frozen=True)
class Heading:
    """`date` is in the task's zone. `gaps` say what the report lacks; `label` is as in "Headlines only"."""

    title: str
    date: datetime
    model: str | None
    gaps: list[Gap]
    label: str | None = None
    language: str | None = None
    # The names of the optional sources that are down.
    footnotes: list[str] = field(default_factory=list)

    @property
    def words(self) -> Wording:
        return wording(self.language)

    @property
    def day(self) -> str:
        return self.words.dated(self.date, "full")

    @property
    def shown_label(self) -> str | None:
        return self.words.say("headlines_only") if self.label == HEADLINES_LABEL else self.label

    @property
    def shown_gaps(self) -> list[str]:
        return describe_gaps(self.gaps, self.language)

    @property
    def footnote(self) -> str | None:
        sources = self.words.say("comma").join(self.footnotes)
        return self.words.say("footnote", sources=sources) if sources else None

    def short_date(self, published: str) -> str:
        """An item's date, in the report's zone. What is no date stays as it was written."""
        try:
            moment = datetime.fromisoformat(published)
            moment = moment.astimezone(self.date.tzinfo) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            return published
        return self.words.dated(moment, "this_year" if moment.year == self.date.year else "other_year")

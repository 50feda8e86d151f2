"""What stands above and below the content of a report that briefd lays out."""

from dataclasses import dataclass, field
from datetime import datetime

from briefd.core.gaps import Gap
from briefd.core.language_words import Wording, wording
from briefd.core.reader_words import footnote_on, what_is_missing, what_is_unsupported

# A `Heading` shows this label in its own language.
HEADLINES_LABEL = "Headlines only"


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
        return what_is_missing(self.gaps, self.language)

    @property
    def unsupported(self) -> str | None:
        return what_is_unsupported(self.gaps, self.language)

    @property
    def footnote(self) -> str | None:
        return footnote_on(self.footnotes, self.language)

    def short_date(self, published: str) -> str:
        """An item's date, in the report's zone. What is no date stays as it was written."""
        try:
            moment = datetime.fromisoformat(published)
            moment = moment.astimezone(self.date.tzinfo) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            return published
        return self.words.dated(moment, "this_year" if moment.year == self.date.year else "other_year")

"""A chart with its values. A page keeps it beside the drawing, so that a mail can draw it again."""

import json
from dataclasses import asdict, dataclass
from decimal import Decimal

from briefd.core.language_words import Wording, wording


@dataclass(frozen=True)
class Series:
    name: str
    # Exact decimals, or "" for an empty cell.
    cells: list[str]

    @property
    def values(self) -> list[Decimal | None]:
        return [Decimal(cell) if cell else None for cell in self.cells]


@dataclass(frozen=True)
class Chart:
    is_line: bool
    # The model's own, or "".
    title: str
    # What the labels are, as in "Region".
    x_name: str
    labels: list[str]
    series: list[Series]
    unit: str = ""
    language: str | None = None

    @property
    def words(self) -> Wording:
        return wording(self.language)

    @property
    def values(self) -> list[Decimal]:
        return [value for series in self.series for value in series.values if value is not None]

    @property
    def subject(self) -> str:
        """As in "Revenue (€) by Region"."""
        names = self.words.say("comma").join(series.name for series in self.series)
        if self.unit not in names:
            names = self.words.say("chart_unit", names=names, unit=self.unit)
        return self.words.say("chart_subject", y=names, x=self.x_name)

    @property
    def caption(self) -> list[str]:
        """Its title, and below that its subject, unless they say the same."""
        is_the_same = self.title.casefold() == self.subject.replace(f" ({self.unit})", "").casefold()
        return [self.title, self.subject] if self.title and not is_the_same else [self.subject]

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Chart":
        fields = json.loads(text)
        return cls(**fields | {"series": [Series(**series) for series in fields["series"]]})

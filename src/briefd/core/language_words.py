"""briefd's own words and dates for readers, from the files in `languages/`."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

from briefd.core.language import language_tag


@dataclass(frozen=True)
class Wording:
    """The tables of one file."""

    plurals: dict[str, str]
    nouns: dict[str, dict[str, str]]
    calendar: dict[str, list[str]]
    dates: dict[str, str]
    phrases: dict[str, str]

    def say(self, phrase: str, **values: object) -> str:
        return self.phrases[phrase].format(**values)

    def counted(self, number: int, noun: str) -> str:
        forms = (form for form, numbers in self.plurals.items() if re.fullmatch(numbers, str(number)))
        return self.nouns[noun][next(forms, "other")].format(number=f"{number:,}")

    def dated(self, day: date, form: str) -> str:
        return self.dates[form].format(
            year=day.year,
            month=self.calendar["months"][day.month - 1],
            short_month=self.calendar["short_months"][day.month - 1],
            day=day.day,
            weekday=self.calendar["weekdays"][day.weekday()],
            short_weekday=self.calendar["short_weekdays"][day.weekday()],
        )


@cache
def wording(language: str | None) -> Wording:
    """From the nearest file: for "pt-BR" that is pt-BR.toml, else pt.toml, else en.toml."""
    folder = files("briefd.core") / "languages"
    tag = language_tag(language) or "en"
    candidates = (folder / f"{name}.toml" for name in (tag, tag.partition("-")[0], "en"))
    nearest = next(file for file in candidates if file.is_file())
    return Wording(**tomllib.loads(nearest.read_text("utf-8")))


@cache
def all_wordings() -> list[Wording]:
    names = sorted(file.name for file in (files("briefd.core") / "languages").iterdir())
    return [wording(name.removesuffix(".toml")) for name in names if name.endswith(".toml")]

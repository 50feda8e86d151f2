"""What a search asks for, whichever service is asked."""

import unicodedata
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from briefd.core.language import language_tag

# The limits of Brave, which has the lowest.
MOST_CHARACTERS, MOST_WORDS = 400, 50
_NOT_IN_LATIN_LETTERS = (
    "am ar be bg bn el fa gu he hi hy ja ka kk km kn ko lo mk ml mn mr my ne pa ru si sr ta te th uk ur zh"
)


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"


_DAYS = {Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 30, Period.YEAR: 365}


@dataclass(frozen=True)
class Query:
    words: str
    period: Period | None = None
    # A tag, such as "de" or "zh-Hant".
    language: str | None = None


def period_covering(age: timedelta | None) -> Period | None:
    covering = (period for period, days in _DAYS.items() if age and age <= timedelta(days=days))
    return next(covering, None)


def language_for(words: str, language: str | None) -> str | None:
    """The task's, unless the words are plainly in another. A Chinese brief may well be made of English pages."""
    tag = language_tag(language)
    if not tag:
        return None
    letters = (unicodedata.name(character, "") for character in words if character.isalpha())
    words_are_latin = all("LATIN" in letter for letter in letters)
    language_is_latin = tag.partition("-")[0] not in _NOT_IN_LATIN_LETTERS.split()
    return tag if words_are_latin == language_is_latin else None

"""Whether an item adds anything to what was told: a figure, a name, an outcome, or much else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from briefd.stories.figures import figures_of
from briefd.stories.outcomes import outcomes_of
from briefd.stories.profiles import Profile
from briefd.stories.terms import WORD, is_unspaced, term_of, terms_of

# A rewording keeps at least this share of its words.
_KNOWN_SHARE = 0.5
_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,] )[A-Z][^\W\d_]+")
# Chinese has no capitals. A name shows as a run of characters that were not there before.
_NEW_CHARACTERS_IN_A_ROW = 3


@dataclass(frozen=True)
class Known:
    terms: frozenset[str]
    figures: frozenset[str]
    outcomes: frozenset[str]


def known_from(texts: Iterable[str]) -> Known:
    text = "\n".join(texts)
    return Known(frozenset(terms_of(text)), figures_of(text), outcomes_of(text))


def combined(parts: list[Known]) -> Known:
    return Known(
        frozenset().union(*(part.terms for part in parts)),
        frozenset().union(*(part.figures for part in parts)),
        frozenset().union(*(part.outcomes for part in parts)),
    )


def adds_to(known: Known, profile: Profile) -> bool:
    opening = profile.opening
    text = f"{opening.title}\n{opening.lead}"
    # Any rewording makes new pairs of Chinese characters, so only single ones count.
    words = {term for term in profile.terms if not (is_unspaced(term) and len(term) == 2)}
    new_words = words - known.terms - set(terms_of(opening.source))
    return (
        not words
        or len(new_words) > (1 - _KNOWN_SHARE) * len(words)
        or not new_words.isdisjoint(_names(profile))
        or _has_new_chinese_name(opening.title, new_words)
        or not figures_of(text) <= known.figures
        or not outcomes_of(text) <= known.outcomes
    )


def _names(profile: Profile) -> list[str]:
    opening = profile.opening
    is_title_case = not any(word.islower() and term_of(word) for word in WORD.findall(opening.title))
    text = opening.lead if is_title_case and opening.lead else f"{opening.title}\n{opening.lead}"
    return [*profile.subject, *map(term_of, _INSIDE_A_SENTENCE.findall(text))]


def _has_new_chinese_name(title: str, new_words: set[str]) -> bool:
    marks = "".join("+" if is_unspaced(character) and character in new_words else " " for character in title)
    return "+" * _NEW_CHARACTERS_IN_A_ROW in marks

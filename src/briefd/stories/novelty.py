"""Whether an item adds anything to what was told: a figure, a name, an outcome, or much else."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from briefd.stories.figures import figures_of
from briefd.stories.openings import Opening
from briefd.stories.outcomes import outcomes_of, reversals_in
from briefd.stories.profiles import Profile
from briefd.stories.terms import WORD, is_unspaced, term_of, words_of

# A rewording changes at most this share of the words.
_NEW_SHARE = 0.5
_NEW_SHARE_OF_TITLE = 0.6
_INSIDE_A_SENTENCE = re.compile(r"(?<=[\w,] )[A-Z][^\W\d_]+")
# Chinese has no capitals. A name shows as a run of characters that were not there before.
_NEW_CHARACTERS_IN_A_ROW = 3


class Known:
    """What some texts say. Figures and outcomes are read only if an item's words leave the question open."""

    def __init__(self, texts: Iterable[str], sources: Sequence[str]) -> None:
        self.sources = sources
        self._texts = list(texts)
        # A tuple, since thousands of sets would take much memory.
        self.words = tuple(words_of("\n".join(self._texts)))

    def has_word_for_word(self, opening: Opening) -> bool:
        """False for a text that goes on past what is compared."""
        said = "\n".join(self._texts)
        return opening.lead == opening.text and opening.title in said and opening.text in said

    @cached_property
    def reversals(self) -> set[str]:
        return reversals_in("\n".join(self._texts))

    @cached_property
    def facts(self) -> frozenset[str]:
        return _facts("\n".join(self._texts))


def with_news(profiles: Sequence[Profile], tellings: Sequence[Known]) -> list[bool]:
    """For each item, whether it adds anything."""
    words = set().union(*(told.words for told in tellings))
    facts = cache(lambda: set().union(*(told.facts for told in tellings)))

    def has_news(profile: Profile) -> bool:
        opening = profile.opening
        if any(opening.source in told.sources for told in tellings):
            # An outlet that comes back to its own story has a reason, however few words it changes.
            return not any(told.has_word_for_word(opening) for told in tellings)
        if not any(reversals_in(opening.title) <= told.reversals for told in tellings):
            return True
        return _has_new_words(profile, words) or not _facts(f"{opening.title}\n{opening.lead}") <= facts()

    return list(map(has_news, profiles))


def _facts(text: str) -> frozenset[str]:
    return figures_of(text) | outcomes_of(text)


def _has_new_words(profile: Profile, known: set[str]) -> bool:
    """Whether it has a new name, or more new words than a rewording would."""
    opening = profile.opening
    title_words = words_of(opening.title)
    words = title_words | words_of(opening.lead)
    new_words = words - known - words_of(opening.source)
    return (
        not words
        or len(new_words) > _NEW_SHARE * len(words)
        or len(new_words & title_words) > _NEW_SHARE_OF_TITLE * len(title_words)
        or not new_words.isdisjoint(_names(profile))
        or _has_new_chinese_name(opening.title, new_words)
    )


def _names(profile: Profile) -> list[str]:
    opening = profile.opening
    is_title_case = not any(word.islower() and term_of(word) for word in WORD.findall(opening.title))
    text = opening.lead if is_title_case and opening.lead else f"{opening.title}\n{opening.lead}"
    return [*profile.subject, *map(term_of, _INSIDE_A_SENTENCE.findall(text))]


def _has_new_chinese_name(title: str, new_words: set[str]) -> bool:
    marks = "".join("+" if is_unspaced(character) and character in new_words else " " for character in title)
    return "+" * _NEW_CHARACTERS_IN_A_ROW in marks

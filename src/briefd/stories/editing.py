"""From a run's items to its stories: group, recall, rank."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import compress, islice

from briefd.core.items import Item
from briefd.core.stories import Story, Told
from briefd.stories.grouping import grouped
from briefd.stories.openings import opening_of, openings_of
from briefd.stories.profiles import Profile, profile_of
from briefd.stories.ranking import interest_scores, story_score
from briefd.stories.recall import Memory, told_profile
from briefd.stories.terms import terms_of
from briefd.stories.vectors import mean, vectors_of

_TEXTS_REMEMBERED = 30
# Of these, more than the lead is kept, since another outlet's copy may begin further in.
_LONGER_TEXTS = 3


def ranked_stories(
    items: Sequence[Item],
    memory: Sequence[Told],
    interests: str,
    now: datetime,
    searched: str = "",
    wishes: Sequence[str] = (),
) -> list[Story]:
    """Every item is in one story. The best come first and repeats last. `memory` is oldest first.

    All results of a search hold the `searched` words, so those do not show that two tell of one event.
    """
    openings = openings_of(items)
    profiles = [profile_of(opening) for opening in openings]
    told_profiles = [told_profile(told) for told in memory]
    in_every_result = set(terms_of(searched))
    vectors = vectors_of([_without(in_every_result, profile) for profile in (*profiles, *told_profiles)])
    groups = grouped(items, profiles, vectors[: len(items)])
    tellings = Memory(memory, told_profiles, vectors[len(items) :])
    interest = interest_scores(openings, interests, wishes)

    stories = []
    for group in groups:
        members = [items[position] for position in group]
        centre = mean([vectors[position] for position in group])
        links = [item.url for item in members if item.url]
        told, has_news = tellings.recall([profiles[position] for position in group], centre, links)
        if members[0].version:  # A change is news, even if it reads like an earlier one.
            told, has_news = None, [True]
        score = story_score(members, [interest[position] for position in group], now)
        stories.append(Story(_in_reading_order(group, has_news), score, told, is_repeat=not any(has_news)))
    return sorted(stories, key=lambda story: (story.is_repeat, -story.score, min(story.items)))


def _without(terms: set[str], profile: Profile) -> Sequence[str]:
    return [term for term in profile.terms if term not in terms] if terms else profile.terms


def _in_reading_order(central_first: list[int], has_news: list[bool]) -> list[int]:
    """The writer reads only the first few: the most central with news, then the two least like it."""
    news = list(compress(central_first, has_news))
    outliers = news[:0:-1][:2]
    return list(dict.fromkeys([*news[:1], *outliers, *news, *central_first]))


def remembered_texts(items: Sequence[Item]) -> list[str]:
    """What `Told.texts` keeps of a story's different items: a title and a line of text each, under 30 kB in all."""
    openings = dict.fromkeys(replace(opening_of(item), source="") for item in items)
    return [
        f"{opening.title}\n{opening.text if position < _LONGER_TEXTS else opening.lead}"
        for position, opening in enumerate(islice(openings, _TEXTS_REMEMBERED))
    ]

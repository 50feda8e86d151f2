"""From a run's items to its stories: group, recall, rank."""

from collections.abc import Sequence
from datetime import datetime

from briefd.core.items import Item
from briefd.core.stories import Story, Told
from briefd.stories.grouping import grouped
from briefd.stories.openings import opening_of, openings_of
from briefd.stories.profiles import profile_of
from briefd.stories.ranking import interest_scores, story_score
from briefd.stories.recall import Memory, told_profile
from briefd.stories.vectors import mean, vectors_of

_TEXTS_REMEMBERED = 8


def ranked_stories(
    items: Sequence[Item], memory: Sequence[Told], interests: str, now: datetime
) -> list[Story]:
    """Every item is in one story. The best come first and repeats last. `memory` is oldest first."""
    openings = openings_of(items)
    profiles = [profile_of(opening) for opening in openings]
    told_profiles = [told_profile(told) for told in memory]
    vectors = vectors_of([profile.terms for profile in (*profiles, *told_profiles)])
    groups = grouped(items, profiles, vectors[: len(items)])
    tellings = Memory(memory, told_profiles, vectors[len(items) :])
    interest = interest_scores(openings, interests)

    stories = []
    for group in groups:
        members = [items[position] for position in group]
        centre = mean([vectors[position] for position in group])
        links = [item.url for item in members if item.url]
        told, is_repeat = tellings.recall([profiles[position] for position in group], centre, links)
        score = story_score(members, [interest[position] for position in group], now)
        stories.append(Story(group, score, told, is_repeat))
    return sorted(stories, key=lambda story: (story.is_repeat, -story.score, min(story.items)))


def remembered_texts(items: Sequence[Item]) -> list[str]:
    """What `Told.texts` keeps of a story: its first few different items, each as a title and a line of text."""
    texts = dict.fromkeys(f"{opening.title}\n{opening.text}" for opening in map(opening_of, items))
    return list(texts)[:_TEXTS_REMEMBERED]

"""Scoring a story by the reader's interests, its outlets and its age."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from briefd.core.items import Item
from briefd.stories.interests import Topic, read_interests, with_wishes
from briefd.stories.openings import Opening
from briefd.stories.terms import is_unspaced

# Being new is worth 1, and so is each doubling of the outlets.
_WANTED_WORTH = 6.0
_UNWANTED_COST = 12.0
# One click moves a story, and never refuses it.
_EXAMPLE_WORTH = 4.0
# A headline names its subject first, and ends in stock phrases. The last holds for all further words.
_BY_PLACE = (1.4, 1.0, 0.6, 0.35)
# A score that only a story which the reader has clearly refused falls to.
REFUSED = -4.0
_HALF_LIFE = timedelta(days=1)
_UNDATED = 0.5
_TITLE_MENTIONS = 3
# From this length a stem also finds longer words, as "crypto" finds "cryptocurrency".
_PREFIX_LETTERS = 5


def interest_scores(openings: Sequence[Opening], text: str, wishes: Sequence[str] = ()) -> list[float]:
    """For each item: above 0 if it is wanted, and below if it is not."""
    interests = with_wishes(read_interests(text), wishes)
    topics = (*interests.wanted, *interests.unwanted, *interests.liked, *interests.disliked)
    stems = sorted({stem for topic in topics for stem in topic})
    patterns = {stem: _pattern(stem) for stem in stems}
    mentions = [_mentions(opening, patterns) for opening in openings]
    items_with = Counter(stem for counts in mentions for stem in counts)
    rarity = {stem: math.log(1 + (len(openings) + 1) / (items_with[stem] + 1)) for stem in stems}

    def best_match(topics: list[Topic], counts: dict[str, int]) -> float:
        return max((_match(topic, counts, rarity) for topic in topics), default=0.0) if counts else 0.0

    def likeness(headlines: list[Topic], counts: dict[str, int]) -> float:
        unique = math.log(1 + (len(openings) + 1) / 2)
        return max((_likeness(headline, counts, rarity) / unique for headline in headlines), default=0.0)

    # Squared, so that one word of a longer refusal costs little.
    return [
        _WANTED_WORTH * best_match(interests.wanted, counts)
        - _UNWANTED_COST * min(1.0, 1.5 * best_match(interests.unwanted, counts)) ** 2
        + _EXAMPLE_WORTH * (likeness(interests.liked, counts) - likeness(interests.disliked, counts))
        for counts in mentions
    ]


def story_score(items: Sequence[Item], interest: Sequence[float], now: datetime) -> float:
    outlets = len({item.source for item in items})
    freshness = max(_freshness(item.published, now) for item in items)
    return sum(interest) / len(interest) + math.log2(outlets) + freshness


def _pattern(stem: str) -> re.Pattern[str]:
    if is_unspaced(stem):
        return re.compile(stem)
    ending = "" if len(stem) >= _PREFIX_LETTERS else "(?:e|y|s|es|ies)?" if len(stem) > 2 else "s?"
    end = "(?![a-z0-9])" if ending else ""
    return re.compile(f"(?<![a-z0-9]){re.escape(stem)}{ending}{end}")


def _mentions(opening: Opening, patterns: dict[str, re.Pattern[str]]) -> dict[str, int]:
    text = " ".join([opening.title] * _TITLE_MENTIONS + [opening.text]).lower()
    counts = {stem: len(pattern.findall(text)) for stem, pattern in patterns.items() if stem in text}
    return {stem: count for stem, count in counts.items() if count}


def _match(topic: Topic, counts: dict[str, int], rarity: dict[str, float]) -> float:
    """From 0 to 1: how much of the topic is mentioned, with each further mention counting less."""
    found = sum(rarity[stem] * counts[stem] / (counts[stem] + 1) for stem in topic if stem in counts)
    return found / sum(rarity[stem] for stem in topic) if found else 0.0


def _likeness(headline: Topic, counts: dict[str, int], rarity: dict[str, float]) -> float:
    """Another story on its subject shares few of a headline's words, so the best two are all that count."""
    shared = (
        (stem, _BY_PLACE[min(at, len(_BY_PLACE) - 1)]) for at, stem in enumerate(headline) if stem in counts
    )
    weights = (by_place * rarity[stem] * counts[stem] / (counts[stem] + 1) for stem, by_place in shared)
    return sum(sorted(weights)[-2:]) / 2


def _freshness(published: str | None, now: datetime) -> float:
    if not published:
        return _UNDATED
    moment = datetime.fromisoformat(published)
    age = now - moment.replace(tzinfo=moment.tzinfo or UTC)
    return math.pow(0.5, max(0.0, age / _HALF_LIFE))

"""TF-IDF vectors, and finding similar ones without comparing every pair."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

Vector = dict[str, float]

# Counted as if they were there and shared no term, so that among two items a shared word is still rare.
_UNSEEN_TEXTS = 100
# Otherwise thousands of copies would be compared only by the words in which they differ.
_LEAST_RARITY = 1.0
# A search reads this many entries of the index at most, and this many for one term.
_ENTRIES_READ = 200
_ENTRIES_PER_TERM = 60
_SHORT_TEXT_TERMS = 20


def vectors_of(texts: Sequence[Sequence[str]]) -> list[Vector]:
    """Each has length 1. Terms of one text alone count for that length, and are then left out."""
    texts_with = Counter(chain.from_iterable(map(set, texts)))
    total = len(texts) + _UNSEEN_TEXTS
    rarity = [max(_LEAST_RARITY, math.log(total / (count + 1))) for count in range(len(texts) + 1)]
    vectors = []
    for terms in texts:
        weights = {
            term: math.sqrt(count) * rarity[texts_with[term]] for term, count in Counter(terms).items()
        }
        length = math.hypot(*weights.values())
        vectors.append({term: weight / length for term, weight in weights.items() if texts_with[term] > 1})
    return vectors


def dot(one: Vector, other: Vector) -> float:
    # The order of a set differs between processes, but fsum is exact in any order.
    return math.fsum([one[term] * other[term] for term in one.keys() & other.keys()])


def rests_on_one_term(one: Vector, other: Vector) -> bool:
    """Two short headlines seem close if they share one name, and are about different things."""
    return len(one.keys() & other.keys()) == 1 and dot(one, other) < 0.99


def add(total: Vector, vector: Vector) -> None:
    for term, weight in vector.items():
        total[term] = total.get(term, 0.0) + weight


def mean(vectors: Sequence[Vector]) -> Vector:
    """The product of two means is the average similarity between their members."""
    if len(vectors) == 1:
        return vectors[0]
    total: Vector = {}
    for vector in vectors:
        add(total, vector)
    return {term: weight / len(vectors) for term, weight in total.items()}


class Index:
    def __init__(self, vectors: Iterable[Vector]) -> None:
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, vector in enumerate(vectors):
            for term in vector:
                self._positions[term].append(position)

    def candidates(self, vector: Vector, count: int, near: int) -> list[int]:
        """Those that share most of the vector's weightiest terms. Of a common term, those around `near`."""
        found: list[int] = []
        for term in sorted(vector, key=vector.__getitem__, reverse=True):
            positions = self._positions.get(term, [])
            if len(positions) > _ENTRIES_PER_TERM:
                start = max(0, bisect_left(positions, near) - _ENTRIES_PER_TERM // 2)
                positions = positions[start : start + _ENTRIES_PER_TERM]
            found += positions
            if len(found) >= _ENTRIES_READ:
                break
        shared = Counter(found)
        # Between long texts, one shared term is chance.
        least = 2 if len(vector) > _SHORT_TEXT_TERMS else 1
        likely = [position for position, terms in shared.items() if terms >= least]
        return sorted(likely, key=shared.__getitem__, reverse=True)[:count]

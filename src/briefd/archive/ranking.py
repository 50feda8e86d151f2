"""Putting the passages that match in order. It is done here, so that both databases give one order."""

from collections import Counter
from collections.abc import Iterable, Mapping

from briefd.archive.terms import in_a_title
from briefd.store.passages import Candidate

# What a term adds to its weight by standing in the title, by coming again, and in the order it was typed in.
_IN_TITLE, _REPEATED, _IN_ORDER = 0.5, 0.2, 1.0


def best_first(
    found: Iterable[Candidate], weights: Mapping[str, float], *, phrase: str = "", per_story: int
) -> list[int]:
    """Their ids. Scores are coarse, so that the newer of two passages that match alike comes first."""

    def place(candidate: Candidate) -> tuple[float, int, bool, int]:
        report, _ = candidate.story
        return -_score(f" {candidate.terms} ", weights, phrase), -report, candidate.is_an_item, candidate.id

    taken: Counter[tuple[int, int]] = Counter()
    ids = []
    for candidate in sorted(found, key=place):
        taken[candidate.story] += 1
        if taken[candidate.story] <= per_story:
            ids.append(candidate.id)
    return ids


def _score(terms: str, weights: Mapping[str, float], phrase: str) -> float:
    score = _IN_ORDER * sum(weights.values()) if " " in phrase and f" {phrase} " in terms else 0.0
    for term, weight in weights.items():
        if (first := terms.find(f" {term} ")) < 0:
            continue
        if f" {in_a_title(term)} " in terms:
            score += weight * (1 + _IN_TITLE)
        else:
            score += weight * (1 + _REPEATED * (terms.find(f" {term} ", first + 1) >= 0))
    return round(score, 6)

"""`search`: the passages that hold all of some words. Whatever is typed is words, and never syntax."""

from itertools import pairwise

from briefd.archive.ranking import best_first
from briefd.archive.terms import in_a_title, terms_of, words_of
from briefd.store.database import Database
from briefd.store.passages import Hit, Scope, candidates, hits, newest_matches

_MOST_CLAUSES = 64
# How many of the newest matches are ranked, and as many again that match in their title.
_RANKED = 500
_MOST_RANKED = 32_000


def find_passages(db: Database, typed: str, scope: Scope, limit: int) -> list[Hit]:
    """Best first, one for each story of a report."""
    words = [terms_of(word) for word in words_of(typed)]
    clauses = list(dict.fromkeys(clause for terms in words for clause in _clauses(terms)))[:_MOST_CLAUSES]
    if not clauses:
        return []
    in_titles = [[in_a_title(term) for term in clause] for clause in clauses]
    weights = {term: 1.0 for clause in clauses for term in clause}
    phrase = " ".join(term for terms in words for term in terms)
    window = _RANKED
    while True:
        ids = newest_matches(db, clauses, scope, window)
        has_more = len(ids) == window
        if has_more:
            ids = sorted({*ids, *newest_matches(db, in_titles, scope, window)})
        best = best_first(candidates(db, ids), weights, phrase=phrase, per_story=1)
        if len(best) >= limit or not has_more or window >= _MOST_RANKED:
            return hits(db, best[:limit])
        window *= 4


def _clauses(terms: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Chinese may be several words without a space, so each character need only be in one of its two pairs."""
    return [terms[:1], *list(pairwise(terms))[1:-1], terms[-1:]]

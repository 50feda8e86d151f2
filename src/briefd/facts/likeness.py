"""Which passages use the words of a sentence."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable

from briefd.facts.words import UNSPACED, terms_of

# How many occurrences of its terms, the rarest first, a sentence is compared by. This bounds its time.
_MOST_OCCURRENCES = 500
# Up to this many characters, every term is indexed. Beyond, a pass for one report's terms is far quicker.
_SMALL = 200_000
_MOST_PASSES = 3
_BATCH = 4000
# Every other pair of Chinese characters is enough to find a sentence.
_TERM = re.compile(rf"[{UNSPACED}]{{2}}|[^ {UNSPACED}]+")


class TermIndex:
    def __init__(self, passages: list[str]) -> None:
        """Each passage is its words between spaces."""
        self._passages = passages
        self._is_small = sum(map(len, passages)) <= _SMALL
        self._users: dict[str, list[int]] = {}
        self._passes = 0
        self._is_whole = False
        self._lock = threading.Lock()

    def look_up(self, terms: set[str]) -> None:
        """Must come before `likeness` is asked about these terms."""
        with self._lock:
            wanted = terms.difference(self._users)
            if self._is_whole or not wanted:
                return
            self._passes += 1
            self._is_whole = self._is_small or self._passes > _MOST_PASSES
            self._users = self._all_users() if self._is_whole else self._users | self._users_of(wanted)

    def likeness(self, terms: set[str]) -> dict[int, float]:
        """For each passage that has some of these terms, how many. A common term counts for less."""
        users = self._users
        counts = [(min(len(users[term]), _MOST_OCCURRENCES), term) for term in terms if users.get(term)]
        scores: dict[int, float] = {}
        room = _MOST_OCCURRENCES
        for count, term in sorted(counts):
            weight = count**-0.25
            for number in users[term][:room]:
                scores[number] = scores.get(number, 0) + weight
            room -= count
            if room <= 0:
                break
        return scores

    def _all_users(self) -> dict[str, list[int]]:
        users = defaultdict(list)
        for number, passage in enumerate(self._passages):
            for term in terms_of(passage.split()) if self._is_small else set(_quick_terms(passage)):
                users[term].append(number)
        return dict(users)

    def _users_of(self, wanted: set[str]) -> dict[str, list[int]]:
        users: dict[str, list[int]] = {term: [] for term in wanted}
        for number, passage in enumerate(self._passages):
            for term in wanted.intersection(_quick_terms(passage)):
                users[term].append(number)
            if number % _BATCH == 0:
                wanted = {term for term in wanted if len(users[term]) < _MOST_OCCURRENCES}
        return users


def _quick_terms(passage: str) -> Iterable[str]:
    return passage.split() if passage.isascii() else _TERM.findall(passage)

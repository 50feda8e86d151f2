"""Grouping the items about one event, by average linkage among near neighbours."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from briefd.core.items import Item
from briefd.stories.profiles import Profile, are_lookalikes, link_key
from briefd.stories.vectors import Index, Vector, add, dot, mean, rests_on_one_term

# The average similarity from which two groups are about one event.
SAME_EVENT = 0.18
# Two lone items need more, since no third one bears them out.
_SAME_EVENT_ALONE = 0.3
_NEIGHBOURS = 7
# A pair whose similarity fell by less keeps its turn, which bounds how often it is compared.
_SLACK = 0.04
_MEMBERS_CHECKED = 3


@dataclass(slots=True)
class _Group:
    members: list[int]
    total: Vector


def grouped(items: Sequence[Item], profiles: Sequence[Profile], vectors: Sequence[Vector]) -> list[list[int]]:
    """The positions of each event's items, the most central first."""
    groups = _Groups(profiles, vectors)
    for first, *others in _sharing_a_link(items):
        for other in others:
            groups.join(first, other)
    # The changes of watched sources are all worded alike, and each is an event of its own.
    changes = {position for position, item in enumerate(items) if item.version}
    groups.join_similar([pair for pair in _similar_pairs(vectors) if changes.isdisjoint(pair[1:])])
    return [_central_first(members, vectors) for members in groups.members()]


class _Groups:
    def __init__(self, profiles: Sequence[Profile], vectors: Sequence[Vector]) -> None:
        self._profiles = profiles
        self._group_of = [_Group([position], vector) for position, vector in enumerate(vectors)]

    def members(self) -> list[list[int]]:
        return [
            group.members for position, group in enumerate(self._group_of) if group.members[0] == position
        ]

    def join(self, one: int, other: int) -> None:
        small, large = sorted(
            (self._group_of[one], self._group_of[other]), key=lambda group: len(group.members)
        )
        if small is large:
            return
        if len(large.members) == 1:
            # Until now it was the item's own vector.
            large.total = dict(large.total)
        add(large.total, small.total)
        large.members += small.members
        for member in small.members:
            self._group_of[member] = large

    def join_similar(self, pairs: list[tuple[float, int, int]]) -> None:
        """Take the closest pair first. If its groups have grown apart since, it queues again."""
        heapq.heapify(pairs)
        compared: dict[tuple[int, ...], float] = {}
        while pairs:
            negated, one, other = heapq.heappop(pairs)
            left, right = self._group_of[one], self._group_of[other]
            if left is right:
                continue
            state = (left.members[0], len(left.members), right.members[0], len(right.members))
            if state not in compared:
                compared[state] = self._similarity(left, right)
            similarity = compared[state]
            if similarity < SAME_EVENT:
                continue
            if similarity < -negated - _SLACK:
                heapq.heappush(pairs, (-similarity, one, other))
            else:
                self.join(one, other)

    def _similarity(self, left: _Group, right: _Group) -> float:
        pairs = len(left.members) * len(right.members)
        similarity = dot(left.total, right.total) / pairs
        if similarity < (_SAME_EVENT_ALONE if pairs == 1 else SAME_EVENT):
            return 0.0
        if rests_on_one_term(left.total, right.total):
            return 0.0
        return 0.0 if are_lookalikes(self._first_profiles(left), self._first_profiles(right)) else similarity

    def _first_profiles(self, group: _Group) -> list[Profile]:
        return [self._profiles[member] for member in group.members[:_MEMBERS_CHECKED]]


def _sharing_a_link(items: Sequence[Item]) -> list[list[int]]:
    """Within one source a shared link proves nothing: some feeds give every entry the same."""
    positions_of: dict[str, list[int]] = defaultdict(list)
    for position, item in enumerate(items):
        if item.url and not item.version:
            positions_of[link_key(item.url)].append(position)
    return [shared for shared in positions_of.values() if len({items[each].source for each in shared}) > 1]


def _similar_pairs(vectors: Sequence[Vector]) -> list[tuple[float, int, int]]:
    """With the similarity negated, so that a heap gives the closest first."""
    index = Index(vectors)
    pairs = {
        (min(position, other), max(position, other))
        for position, vector in enumerate(vectors)
        for other in index.candidates(vector, _NEIGHBOURS, near=position)
        if other != position
    }
    scored = ((-dot(vectors[one], vectors[other]), one, other) for one, other in sorted(pairs))
    return [pair for pair in scored if -pair[0] >= SAME_EVENT]


def _central_first(members: list[int], vectors: Sequence[Vector]) -> list[int]:
    if len(members) == 1:
        return members
    centre = mean([vectors[member] for member in members])

    def closeness_to_others(member: int) -> float:
        vector = vectors[member]
        return round(dot(vector, centre) * len(members) - dot(vector, vector), 6)

    return sorted(sorted(members), key=closeness_to_others, reverse=True)

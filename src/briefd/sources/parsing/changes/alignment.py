"""Where two sequences differ.

difflib takes quadratic time or worse, so it gets only short stretches. Long ones are first divided at the
elements that both sides have equally often, as in patience diff.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

# Positions in the old sequence, and those that stand in their place in the new.
Stretch = tuple[range, range]

_MOST_PAIRS_FOR_DIFFLIB = 2500
# A stretch that is still long after so many divisions differs as a whole. That says too much, never too little.
_MOST_DIVISIONS = 12


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Stretch]:
    """In order. Between them, the two are equal."""
    return _differences(old, new, (range(len(old)), range(len(new))), _MOST_DIVISIONS)


def moves(old: Sequence[Hashable], new: Sequence[Hashable], stretches: list[Stretch]) -> dict[int, int]:
    """Of the elements that left one stretch and came to another: for each new position, the old."""
    arrivals = {new[at] for _, right in stretches for at in right}
    departures = defaultdict(list)
    for at in (at for left, _ in reversed(stretches) for at in reversed(left) if old[at] in arrivals):
        departures[old[at]].append(at)
    come = (at for _, right in stretches for at in right)
    return {at: departures[new[at]].pop() for at in come if departures.get(new[at])}


def _differences(
    old: Sequence[Hashable], new: Sequence[Hashable], within: Stretch, divisions: int
) -> list[Stretch]:
    left, right = _trimmed(old, new, *within)
    if not (left and right) or len(left) == len(right) == 1:
        return [(left, right)] if left or right else []
    if len(left) * len(right) <= _MOST_PAIRS_FOR_DIFFLIB:
        matcher = SequenceMatcher(None, old[left.start : left.stop], new[right.start : right.stop], False)
        return [(left[a:b], right[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    anchors = _longest_rising(_counterparts(old, new, left, right)) if divisions else []
    if not anchors:
        return [(left, right)]
    bounds = [(left.start - 1, right.start - 1), *anchors, (left.stop, right.stop)]
    between = [(range(a + 1, b), range(c + 1, d)) for (a, c), (b, d) in pairwise(bounds) if b - a + d - c > 2]
    return [found for stretch in between for found in _differences(old, new, stretch, divisions - 1)]


def _trimmed(old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range) -> Stretch:
    most = min(len(left), len(right))
    head = next((n for n in range(most) if old[left[n]] != new[right[n]]), most)
    tail = next((n for n in range(most - head) if old[left[~n]] != new[right[~n]]), most - head)
    return left[head : len(left) - tail], right[head : len(right) - tail]


def _counterparts(
    old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range
) -> list[tuple[int, int]]:
    """The positions of the elements that each side has once. Failing those, the n-th of each with the n-th."""
    in_both = {old[at] for at in left}.intersection(new[at] for at in right)
    in_old, in_new = _positions(old, left, in_both), _positions(new, right, in_both)
    shared = [(positions, in_new[element]) for element, positions in in_old.items()]
    unique = [(here[0], there[0]) for here, there in shared if len(here) == len(there) == 1]
    return unique or sorted(pair for here, there in shared for pair in zip(here, there, strict=False))


def _positions(
    elements: Sequence[Hashable], within: range, wanted: set[Hashable]
) -> dict[Hashable, list[int]]:
    positions = defaultdict(list)
    for position in within:
        if elements[position] in wanted:
            positions[elements[position]].append(position)
    return positions


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The most pairs whose second positions rise, as their first ones do."""
    # For each length: the lowest position at which a run so long ends, and the number of that pair.
    ends: list[int] = []
    enders: list[int] = []
    previous = []
    for number, (_, position) in enumerate(pairs):
        length = bisect_left(ends, position)
        previous.append(enders[length - 1] if length else -1)
        ends[length : length + 1] = [position]
        enders[length : length + 1] = [number]
    run, number = [], enders[-1] if enders else -1
    while number >= 0:
        run.append(pairs[number])
        number = previous[number]
    return run[::-1]

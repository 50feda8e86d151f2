"""The changes between two documents that are read as lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from briefd.sources.parsing.changes.alignment import Stretch, differences
from briefd.sources.parsing.changes.change import Change
from briefd.sources.parsing.changes.excerpts import excerpts, start_of
from briefd.sources.parsing.changes.lines import Line

# A line's position in the old version and in the new one. None where it is not there.
Pair = tuple[int | None, int | None]

# Sites add a new query to a picture's address with each release.
_PICTURE_QUERY = re.compile(r"(!\[[^\[\]]*\]\([^()\s?]*)\?[^()\s]*")
_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_])")
_FIGURE = re.compile(r"\d[\d.,]*")
_LONGEST_NEIGHBOUR = 200
_LONGEST_HEADER = 2000


def _subject(line: Line) -> str:
    """What is likely to stay when its values change."""
    if line.header:
        return next(filter(None, line.header.cells(line.text)), "")
    return _FIGURE.sub("0", line.text)


# Ways to tell which new line is the successor of an old one, in the order tried.
_LIKENESSES: list[Callable[[Line], str]] = [
    _subject,
    lambda line: line.text[:24],
    lambda line: line.text[-24:],
]


def changes_in_lines(old: list[Line], new: list[Line], *, is_hyphenated: bool) -> list[Change]:
    return list(_Comparison(old, new, is_hyphenated).changes())


class _Comparison:
    def __init__(self, old: list[Line], new: list[Line], is_hyphenated: bool) -> None:
        self._old, self._new, self._is_hyphenated = old, new, is_hyphenated
        self._lasting = _all_headings(old) & _all_headings(new)
        self._old_keys, self._new_keys = [*map(self._key, old)], [*map(self._key, new)]
        self._stretches = differences(self._old_keys, self._new_keys)
        self._gone = {position for left, _ in self._stretches for position in left}
        self._come = {position for _, right in self._stretches for position in right}

    def changes(self) -> Iterator[Change]:
        gone = Counter(self._old_keys[position] for position in self._gone)
        leaving = gone & Counter(self._new_keys[position] for position in self._come)
        arriving = leaving.copy()
        pairs: list[Pair] = []
        moves = []
        for left, right in self._stretches:
            removed = [position for position in left if not _take(leaving, self._old_keys[position])]
            moved = {position for position in right if _take(arriving, self._new_keys[position])}
            pairs += self._paired(removed, [each for each in right if each not in moved], _LIKENESSES)
            moves += [self._new[position] for position in sorted(moved)]
        for pair in pairs:
            yield from self._told(*pair)
        yield from (Change(" > ".join(line.headings), line.text, line.text) for line in moves)

    def _key(self, line: Line) -> tuple[str, str]:
        """The same words under another heading are another line, so two plans cannot swap prices unseen."""
        text = _PICTURE_QUERY.sub(r"\1", line.text) if "![" in line.text else line.text
        return self._heading(line), " ".join((_HYPHEN.sub("", text) if self._is_hyphenated else text).split())

    def _heading(self, line: Line) -> str:
        """Those that both versions have. One that was reworded is one change, and not one for each line below."""
        return "\n".join(name for name in line.headings if name in self._lasting) if line.headings else ""

    def _paired(
        self, removed: Sequence[int], added: Sequence[int], likenesses: list[Callable[[Line], str]]
    ) -> list[Pair]:
        if not (removed and added and likenesses):
            return self._by_position(removed, added)
        likeness, *others = likenesses
        old = [(self._old_keys[position][0], likeness(self._old[position])) for position in removed]
        new = [(self._new_keys[position][0], likeness(self._new[position])) for position in added]
        end: Stretch = range(len(old), len(old)), range(len(new), len(new))
        pairs: list[Pair] = []
        old_start = new_start = 0
        for left, right in [*differences(old, new), end]:
            pairs += zip(removed[old_start : left.start], added[new_start : right.start], strict=True)
            pairs += self._paired(removed[left.start : left.stop], added[right.start : right.stop], others)
            old_start, new_start = left.stop, right.stop
        return pairs

    def _by_position(self, removed: Sequence[int], added: Sequence[int]) -> list[Pair]:
        """Lines that look unlike each other. Two rows of a table are then two things."""
        is_in_place = [self._old_keys[each][0] for each in removed] == [
            self._new_keys[each][0] for each in added
        ]
        if is_in_place and not any(self._old[each].header for each in removed):
            return list(zip(removed, added, strict=True))
        return [*((each, None) for each in removed), *((None, each) for each in added)]

    def _told(self, was: int | None, now: int | None) -> Iterator[Change]:
        lines, changed, position = (
            (self._old, self._gone, was) if now is None else (self._new, self._come, now)
        )
        assert position is not None
        line = lines[position]
        where, (before, after) = " > ".join(line.headings), _around(lines, position, changed)
        if was is None or now is None:
            old, new = (line.text, None) if now is None else (None, line.text)
            yield Change(where, old, new, before, after)
        else:
            cells = _changed_cells(self._old[was], line)
            for old, new in excerpts(self._old[was].text, line.text):
                yield Change(where, old, new, before, after, cells)
                cells = ()


def _all_headings(lines: list[Line]) -> set[str]:
    return {name for line in lines for name in line.headings}


def _take(stock: Counter[tuple[str, str]], key: tuple[str, str]) -> bool:
    if stock.get(key, 0) <= 0:
        return False
    stock[key] -= 1
    return True


def _around(lines: list[Line], position: int, changed: set[int]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A row's header, or else the unchanged neighbours under the same heading."""
    line = lines[position]
    if line.header:
        return (f"The table's first row: {start_of(line.header.text, _LONGEST_HEADER)}",), ()

    def belongs(at: int) -> bool:
        if at in changed or not 0 <= at < len(lines) or lines[at].is_a_heading:
            return False
        return at > position if line.is_a_heading else lines[at].headings == line.headings

    def shown(at: int) -> str:
        return f"Unchanged: {start_of(lines[at].text, _LONGEST_NEIGHBOUR)}"

    earlier = takewhile(belongs, range(position - 1, position - (2 if line.headings else 3), -1))
    return tuple(map(shown, earlier))[::-1], tuple(map(shown, filter(belongs, [position + 1])))


def _changed_cells(old: Line, new: Line) -> tuple[str, ...]:
    """So that nobody has to count columns."""
    if not new.header or new.header != old.header or new.header.delimiter == " ":
        return ()
    names, was, now = (new.header.cells(row) for row in (new.header.text, old.text, new.text))
    if not len(names) == len(was) == len(now) > 2:
        return ()
    differing = [(name, a, b) for name, a, b in zip(names, was, now, strict=True) if a != b]
    return tuple(
        f"In the column {name or '(unnamed)'}: was {_cell(a)}, now {_cell(b)}" for name, a, b in differing
    )


def _cell(text: str) -> str:
    return start_of(text, _LONGEST_NEIGHBOUR) or "(empty)"

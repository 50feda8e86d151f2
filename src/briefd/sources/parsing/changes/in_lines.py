"""The changes between two documents that are read as lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from briefd.sources.parsing.changes.alignment import Stretch, differences, moves
from briefd.sources.parsing.changes.change import Change
from briefd.sources.parsing.changes.excerpts import excerpts, start_of
from briefd.sources.parsing.changes.lines import Line
from briefd.sources.parsing.changes.rows import successors

# A line's position in the old version and in the new one. None where it is not there.
Pair = tuple[int | None, int | None]

# Sites add a new query to a picture's address with each release.
_PICTURE_QUERY = re.compile(r"(!\[[^\[\]]*\]\([^()\s?]*)\?[^()\s]*")
_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_])")
_SPACES = re.compile(" +")
_FIGURE = re.compile(r"\d[\d.,]*")
_LONGEST_NEIGHBOUR = 200
_LONGEST_HEADER = 2000

# Ways to tell which new line is the successor of an old one, in the order tried.
_LIKENESSES: list[Callable[[Line], str]] = [
    lambda line: _FIGURE.sub("0", line.text),
    lambda line: line.text[:24],
    lambda line: line.text[-24:],
]


def changes_in_lines(old: list[Line], new: list[Line], *, is_hyphenated: bool) -> Iterator[Change]:
    """The lines that have only moved come last."""
    return _Comparison(old, new, is_hyphenated).changes()


class _Comparison:
    def __init__(self, old: list[Line], new: list[Line], is_hyphenated: bool) -> None:
        self._old, self._new, self._is_hyphenated = old, new, is_hyphenated
        self._lasting = _all_headings(old) & _all_headings(new)
        old_keys, new_keys = [*map(self._key, old)], [*map(self._key, new)]
        self._stretches = differences(old_keys, new_keys)
        self._moves = moves(old_keys, new_keys, self._stretches)
        self._gone = {position for left, _ in self._stretches for position in left}
        self._come = {position for _, right in self._stretches for position in right}

    def changes(self) -> Iterator[Change]:
        moved_from, moved_to = set(self._moves.values()), set(self._moves)
        rows = successors(self._old, self._new, self._gone - moved_from, self._come - moved_to)
        accounted_for = moved_from.union(rows.values())
        for left, right in self._stretches:
            removed = [at for at in left if at not in accounted_for]
            added = [at for at in right if at not in moved_to and at not in rows]
            pairs = self._paired(removed, added, _LIKENESSES)
            for pair in [*pairs, *((rows[at], at) for at in right if at in rows)]:
                yield from self._told(*pair)
        for line in (self._new[at] for at in sorted(moved_to)):
            yield Change(" > ".join(line.headings), line.text, line.text)

    def _key(self, line: Line) -> str:
        """The same words under another heading are another line, so two plans cannot swap prices unseen."""
        text = _PICTURE_QUERY.sub(r"\1", line.text) if "![" in line.text else line.text
        text = _HYPHEN.sub("", text) if self._is_hyphenated else text
        # Tabs count, since they say which column a value is in.
        words = _SPACES.sub(" ", text) if "\t" in text else " ".join(text.split())
        return f"{self._heading(line)}\n{words}"

    def _heading(self, line: Line) -> str:
        """Those that both versions have. One that was reworded is one change, and not one for each line below."""
        return "\n".join(name for name in line.headings if name in self._lasting) if line.headings else ""

    def _paired(
        self, removed: Sequence[int], added: Sequence[int], likenesses: list[Callable[[Line], str]]
    ) -> list[Pair]:
        are_rows = all(self._old[at].header for at in removed)
        if are_rows or not (added and likenesses):
            return self._by_position(removed, added)
        likeness, *others = likenesses
        # A row that has found no successor by its name is like no other line.
        old, new = (
            [object() if lines[at].header else (self._heading(lines[at]), likeness(lines[at])) for at in side]
            for lines, side in ((self._old, removed), (self._new, added))
        )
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
        old, new = [self._old[at] for at in removed], [self._new[at] for at in added]
        is_in_place = [*map(self._heading, old)] == [*map(self._heading, new)]
        if is_in_place and not any(line.header for line in old):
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

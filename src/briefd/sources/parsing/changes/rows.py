"""Which row of a table is the successor of which, wherever each now stands."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial

from briefd.sources.parsing.changes.lines import Header, Line

# What a row is known by. Empty if it has nothing of the kind.
_Naming = Callable[[list[str]], tuple[str, ...]]


def successors(old: list[Line], new: list[Line], gone: Iterable[int], come: Iterable[int]) -> dict[int, int]:
    """For each new row's position, that of the old. A name counts only if no other row of the table has it."""
    removed, added = {at for at in gone if old[at].header}, {at for at in come if new[at].header}
    pairs: dict[int, int] = {}
    for naming in (partial(_first_cells, 1), _words, partial(_first_cells, 2), partial(_first_cells, 3)):
        names = _names(old, removed, naming) & _names(new, added, naming)
        if not names:
            continue
        in_old, in_new = _bearers(old, names, naming), _bearers(new, names, naming)
        for name in names:
            if len(in_old[name]) == len(in_new[name]) == 1:
                pairs[in_new[name][0]] = in_old[name][0]
        removed, added = removed.difference(pairs.values()), added.difference(pairs)
    return pairs


def _first_cells(count: int, cells: list[str]) -> tuple[str, ...]:
    return tuple(cells[:count])


def _words(cells: list[str]) -> tuple[str, ...]:
    return tuple(cell for cell in cells if cell[:1].isalpha())


def _name(row: Line, header: Header, naming: _Naming) -> Hashable:
    """With the row's heading, since a page may have several tables."""
    name = naming(header.cells(row.text))
    return (*row.headings[-1:], *name) if any(name) else None


def _names(lines: list[Line], positions: set[int], naming: _Naming) -> set[Hashable]:
    rows = (lines[at] for at in positions)
    return {_name(row, row.header, naming) for row in rows if row.header} - {None}


def _bearers(lines: Sequence[Line], names: set[Hashable], naming: _Naming) -> dict[Hashable, list[int]]:
    bearers = defaultdict(list)
    for at, line in enumerate(lines):
        if line.header and (name := _name(line, line.header, naming)) in names:
            bearers[name].append(at)
    return bearers

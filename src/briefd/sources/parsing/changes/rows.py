"""Which row of a table is the successor of which, wherever each now stands."""

from collections.abc import Callable, Iterable
from functools import partial

from briefd.sources.parsing.changes.lines import Line

# What a row is known by. Empty if it has nothing of the kind.
_Naming = Callable[[list[str]], tuple[str, ...]]


def successors(old: list[Line], new: list[Line], gone: Iterable[int], come: Iterable[int]) -> dict[int, int]:
    """For each new row's position, that of the old. A name counts only if no other row of the table has it."""
    removed, added = {at for at in gone if old[at].header}, {at for at in come if new[at].header}
    pairs: dict[int, int] = {}
    for naming in (partial(_first_cells, 1), _words, partial(_first_cells, 2), partial(_first_cells, 3)):
        names = {_name(old[at], naming) for at in removed} & {_name(new[at], naming) for at in added}
        names.discard(None)
        if names:
            in_old, in_new = _only_bearers(old, names, naming), _only_bearers(new, names, naming)
            pairs |= {at: in_old[name] for name, at in in_new.items() if name in in_old}
        removed, added = removed.difference(pairs.values()), added.difference(pairs)
    return pairs


def _first_cells(count: int, cells: list[str]) -> tuple[str, ...]:
    return tuple(cells[:count])


def _words(cells: list[str]) -> tuple[str, ...]:
    return tuple(cell for cell in cells if cell[:1].isalpha())


def _name(row: Line, naming: _Naming) -> int | None:
    """With the row's heading, since a page may have several tables. A hash keeps a long table small."""
    name = naming(row.header.cells(row.text)) if row.header else ()
    return hash((row.headings[-1:], name)) if any(name) else None


def _only_bearers(lines: list[Line], names: set[int | None], naming: _Naming) -> dict[int | None, int]:
    """The position of each name that one row alone has."""
    bearers, shared = {}, set()
    for at, line in enumerate(lines):
        if (name := _name(line, naming)) in bearers:
            shared.add(name)
        elif name in names:
            bearers[name] = at
    return {name: at for name, at in bearers.items() if name not in shared}

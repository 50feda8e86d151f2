"""The changes between two JSON values. The order of keys is none."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from briefd.sources.parsing.changes.alignment import differences, moves
from briefd.sources.parsing.changes.change import Change
from briefd.sources.parsing.changes.excerpts import excerpts, start_of
from briefd.sources.parsing.json_values import dump_json

Record = dict[str, Any]

_IDS = ("id", "_id", "uuid", "guid", "sku", "key", "code", "slug", "symbol")
_NAMES = ("name", "title", "label", "display_name", "displayname", "tag_name")
_LONGEST_NAME = 80
_LONGEST_MOVED = 200
_FIELDS_TRIED = 20
_CANONICAL = json.JSONEncoder(sort_keys=True, default=lambda number: {"": str(number)})


def changes_in_json(old: Any, new: Any, path: str = "") -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _in_fields(old, new, path)
    elif isinstance(old, list) and isinstance(new, list):
        are_records = all(isinstance(each, dict) for each in (*old, *new))
        yield from _in_records(old, new, path) if are_records else _in_values(old, new, path)
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        was, now = dump_json(old), dump_json(new)
        if was != now:  # NaN equals nothing.
            yield from (Change(path, *pair) for pair in excerpts(was, now))


def _in_fields(old: Record, new: Record, path: str) -> Iterator[Change]:
    names = [field for field in _naming_fields(new) if old.get(field) == new[field]]
    if names and not path.endswith("]"):  # A record of a list has been named there.
        path += f"[{_spelled(new, names)}]"
    for key in old | new:
        inner = f"{path}.{key}" if path else key
        if key not in new:
            yield Change(inner, dump_json(old[key]), None)
        elif key not in old:
            yield Change(inner, None, dump_json(new[key]))
        else:
            yield from changes_in_json(old[key], new[key], inner)


def _in_values(old: list[Any], new: list[Any], path: str) -> Iterator[Change]:
    """Their order may mean something, as in a ranking or a row."""
    for left, right in differences([*map(_canonical, old)], [*map(_canonical, new)]):
        if len(left) != len(right):
            yield from (Change(f"{path}[{at}]", dump_json(old[at]), None) for at in left)
            yield from (Change(f"{path}[{at}]", None, dump_json(new[at])) for at in right)
            continue
        for was, now in zip(left, right, strict=True):
            cells = new[now] if isinstance(new[now], list) else []
            word = next((cell for cell in cells if isinstance(cell, str)), None)
            name = f"{now}: {_short(word)}" if word else now
            yield from changes_in_json(old[was], new[now], f"{path}[{name}]")


def _in_records(old: list[Record], new: list[Record], path: str) -> Iterator[Change]:
    old_forms, new_forms = [*map(_canonical, old)], [*map(_canonical, new)]
    stretches = differences(old_forms, new_forms)
    moved = moves(old_forms, new_forms, stretches)
    moved_from = set(moved.values())
    gone = [old[at] for left, _ in stretches for at in left if at not in moved_from]
    come = [new[at] for _, right in stretches for at in right if at not in moved]
    yield from _between_records(gone, come, _identifying_field(gone, come, new), path)
    for now, was in moved.items():  # It may be a ranking.
        text = f"{start_of(dump_json(new[now]), _LONGEST_MOVED)}, from place {was + 1} to place {now + 1}"
        yield Change(path, text, text)


def _between_records(gone: list[Record], come: list[Record], key: str | None, path: str) -> Iterator[Change]:
    if key is None and len(gone) == len(come) == 1 and not _naming_fields(come[0]):
        yield from changes_in_json(gone[0], come[0], f"{path}[{_description(gone[0], come[0])}]")
        return
    earlier = {_canonical(record[key]) if key else str(at): record for at, record in enumerate(gone)}
    for record in come:
        if key and (before := earlier.pop(_canonical(record[key]), None)):
            name = _spelled(record, dict.fromkeys([key, *_naming_fields(record)]))
            yield from changes_in_json(before, record, f"{path}[{name}]")
        else:
            yield Change(path, None, dump_json(record))
    yield from (Change(path, dump_json(record), None) for record in earlier.values())


def _identifying_field(gone: list[Record], come: list[Record], every: list[Record]) -> str | None:
    """One with a value of its own in each record: an id, a name, or else a text that some have kept."""
    if not (gone and come):
        return None
    named = _naming_fields(come[0])
    others = [
        field
        for field, value in come[0].items()
        if isinstance(value, str | dict) or field.lower().endswith("id")
    ]
    for field in [*named, *others[:_FIELDS_TRIED]]:
        was, now = _values(gone, field), _values(come, field)
        if len(was) < len(gone) or len(now) < len(come):
            continue
        if field in named or (was & now and len(_values(every, field)) == len(every)):
            return field
    return None


def _values(records: list[Record], field: str) -> set[str]:
    return {_canonical(record[field]) for record in records if field in record}


def _naming_fields(record: Record) -> list[str]:
    """Its id and its name, where it has them."""
    fields = {field.lower(): field for field, value in record.items() if isinstance(value, str | int)}
    best = (next((fields[name] for name in names if name in fields), None) for names in (_IDS, _NAMES))
    return [field for field in best if field]


def _description(old: Record, new: Record) -> str:
    """Of a record with no name: the first of the fields that it has kept."""
    kept = [field for field, value in new.items() if field in old and old[field] == value]
    return _spelled(new, kept[:3])


def _spelled(record: Record, fields: Iterable[str]) -> str:
    return ", ".join(f"{field}={_short(record[field])}" for field in fields)


def _short(value: Any) -> str:
    return start_of(dump_json(value), _LONGEST_NAME)


def _canonical(value: Any) -> str:
    return _CANONICAL.encode(value)

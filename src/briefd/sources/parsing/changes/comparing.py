"""Comparing two versions of a document, and putting the changes into words for a model."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from briefd.core.items import Item, LeftOut
from briefd.core.links import find_links
from briefd.core.text import counted
from briefd.sources.parsing.changes.change import Change
from briefd.sources.parsing.changes.excerpts import start_of
from briefd.sources.parsing.changes.in_json import changes_in_json
from briefd.sources.parsing.changes.in_lines import changes_in_lines
from briefd.sources.parsing.changes.lines import lines_of
from briefd.sources.parsing.changes.snapshot import Snapshot
from briefd.sources.parsing.found import Label
from briefd.sources.parsing.ignoring import Ignoring
from briefd.sources.parsing.json_values import load_json, load_json_lines
from briefd.sources.parsing.kinds import DocumentKind
from briefd.sources.parsing.terms import unwanted

MOST_CHARACTERS = 200_000
_MOST_MOVES = 20
_MARKDOWN_LINK = re.compile(r"\]\((https?://[^()\s]+)\)")


@dataclass(frozen=True)
class Comparison:
    text: str = ""
    links: list[str] = field(default_factory=list)
    # Why there is nothing to tell.
    unwanted: LeftOut | None = None
    # Those over `MOST_CHARACTERS`. The text says that they are missing.
    characters_cut: int = 0


def compare(old: Snapshot, new: Snapshot, label: Label) -> Comparison:
    ignoring = Ignoring(label.ignore)
    try:
        return _comparison(_changes(old, new, ignoring), label)
    except RecursionError:  # JSON that is nested too deeply for values still has lines.
        old_lines, new_lines = lines_of(old, ignoring), lines_of(new, ignoring)
        return _comparison(changes_in_lines(old_lines, new_lines, is_hyphenated=False), label)


def _comparison(changes: Iterator[Change], label: Label) -> Comparison:
    """`include` and `exclude` judge each change with its headings, so that an unwanted one hides no other."""
    verdicts: Counter[LeftOut | None] = Counter()

    def is_wanted(change: Change) -> bool:
        is_filtered = label.include or label.exclude
        verdict = unwanted(_as_item(change), label.include, label.exclude) if is_filtered else None
        verdicts[verdict] += 1
        return verdict is None

    text, cut = _up_to_the_limit(_worded(filter(is_wanted, changes)))
    if not verdicts[None]:
        return Comparison(unwanted=next(iter(verdicts), LeftOut.UNCHANGED))
    if cut:
        text = (
            f"This is too long to show: {counted(verdicts[None], 'change')} in all. It is only the start, "
            f"and {counted(cut, 'character')} more are left out.\n\n{text}"
        )
    return Comparison(text, find_links(text) + _MARKDOWN_LINK.findall(text), characters_cut=cut)


def _up_to_the_limit(lines: Iterator[str]) -> tuple[str, int]:
    """Their text, and how many characters it lacks. The rest is counted, and never held in memory."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line) + 1
        if size > 2 * MOST_CHARACTERS:
            break
    whole = "\n".join(kept).strip()
    if len(whole) <= MOST_CHARACTERS:
        return whole, 0
    text = start_of(whole, MOST_CHARACTERS)
    return text, max(1, len(whole) - len(text)) + sum(len(line) + 1 for line in lines)


def _changes(old: Snapshot, new: Snapshot, ignoring: Ignoring) -> Iterator[Change]:
    old_value, new_value = _as_json(old), _as_json(new)
    if old_value is not None and new_value is not None:
        if old.kind is not new.kind:  # JSON Lines with one line pass for JSON.
            old_value, new_value = (
                each if isinstance(each, list) else [each] for each in (old_value, new_value)
            )
        return changes_in_json(ignoring.rest_of_json(old_value), ignoring.rest_of_json(new_value))
    old_lines, new_lines = (
        lines_of(_without_ignored_fields(each, ignoring), ignoring) for each in (old, new)
    )
    return changes_in_lines(old_lines, new_lines, is_hyphenated=new.kind is DocumentKind.PDF)


def _as_json(snapshot: Snapshot) -> Any:
    """JSON Lines are a list. None for anything else."""
    if snapshot.kind is DocumentKind.JSON:
        return load_json(snapshot.text)
    return load_json_lines(snapshot.text)


def _without_ignored_fields(snapshot: Snapshot, ignoring: Ignoring) -> Snapshot:
    """For JSON that is compared with something else, such as an empty output."""
    if _as_json(snapshot) is None:
        return snapshot
    return Snapshot(snapshot.title, snapshot.kind, ignoring.rest_of_document(snapshot.text, snapshot.kind))


def _as_item(change: Change) -> Item:
    return Item("", change.where, f"{change.old or ''}\n{change.new or ''}")


def _worded(changes: Iterator[Change]) -> Iterator[str]:
    previous, moves = None, 0
    for change in changes:
        moves += change.is_a_move
        if change.is_a_move and moves > _MOST_MOVES:
            continue
        goes_on = previous and previous.where == change.where and not previous.after
        if not (previous and goes_on and change.before in ((), previous.before)):
            yield ""
            yield from [f"Under: {change.where}"] if change.where else []
            yield from change.before
        yield from _difference(change)
        yield from change.after
        previous = change
    if moves > _MOST_MOVES:
        yield f"\n{counted(moves - _MOST_MOVES, 'more line')} moved, and are otherwise the same."


def _difference(change: Change) -> list[str]:
    if change.old is None:
        return [f"Added: {change.new}"]
    if change.new is None:
        return [f"Removed: {change.old}"]
    if change.is_a_move:
        return [f"Only moved: {change.new}"]
    return [f"Was: {change.old}", f"Now: {change.new}", *change.cells]

"""What is to be added up, and what it comes to."""

import json
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from briefd.core.text import one_line
from briefd.net.document import Unreadable

# Of one column. They are all kept, to tell later which are new or gone.
MOST_GROUPS = 10_000
# Of one grouping, for the model. With more, a combination of columns is left out.
MOST_LISTED = 100
BLANK = "(blank)"

# Positions in `group_by`.
Grouping = tuple[int, ...]


@dataclass(frozen=True)
class Request:
    sum: tuple[str, ...]
    group_by: tuple[str, ...] = ()
    sheet: str | None = None
    decimal_mark: str | None = None


@dataclass(slots=True)
class Group:
    # As its first row spells it, one for each column of its grouping.
    labels: tuple[str, ...]
    rows: int
    sums: list[Decimal]

    def add(self, other: "Group") -> None:
        self.rows += other.rows
        self.sums = [own + more for own, more in zip(self.sums, other.sums, strict=True)]


Groups = dict[tuple[str, ...], Group]


@dataclass
class Measure:
    """A column that is added up."""

    name: str
    unit: str = ""
    empty: int = 0


@dataclass
class Totals:
    measures: list[Measure]
    group_names: list[str]
    # The empty grouping has one group, of all rows.
    groups: dict[Grouping, Groups]
    # The position in `group_by` of a column that says which currency a row is in.
    currency_position: int | None = None
    # The currencies in such a column, if the amounts depend on it and it is not in `group_by`.
    currencies: list[str] = field(default_factory=list)
    decimal_mark: str | None = None
    title: str = ""
    # A digest of the file.
    content: str = ""
    remarks: list[str] = field(default_factory=list)
    # Why the totals may be wrong.
    doubts: list[str] = field(default_factory=list)
    garbled: int = 0

    @property
    def whole(self) -> Group:
        return self.groups[()].get((), Group((), 0, [Decimal(0)] * len(self.measures)))

    def add(self, grouping: Grouping, group: Group) -> None:
        groups = self.groups.get(grouping)
        if groups is None:
            return
        key = tuple(map(group_key, group.labels))
        if key in groups:
            groups[key].add(group)
            return
        groups[key] = Group(tuple(map(_label, group.labels)), group.rows, group.sums)
        named = [position for position in grouping if position != self.currency_position] or grouping
        if len(named) > 1 and len(groups) > MOST_LISTED:
            del self.groups[grouping]
        elif len(groups) > MOST_GROUPS:
            raise Unreadable(
                f'column "{self.group_names[named[0]]}" has more than the limit of {MOST_GROUPS:,} different values. '
                "Take it out of group_by."
            )

    def to_json(self) -> str:
        """All that a later run compares with."""
        groupings = [
            [grouping, [[group.labels, group.rows, [*map(str, group.sums)]] for group in groups.values()]]
            for grouping, groups in self.groups.items()
        ]
        measures = [[measure.name, measure.unit] for measure in self.measures]
        kept = {"measures": measures, "groupings": groupings}
        return json.dumps(kept | {"currencies": self.currencies, "decimal_mark": self.decimal_mark})


def totals_from_json(content: str) -> Totals:
    kept = json.loads(content)
    groups = {
        tuple(grouping): {
            tuple(map(group_key, labels)): Group(tuple(labels), rows, [*map(Decimal, sums)])
            for labels, rows, sums in listed
        }
        for grouping, listed in kept["groupings"]
    }
    measures = [Measure(name, unit) for name, unit in kept["measures"]]
    return Totals(measures, [], groups, currencies=kept["currencies"], decimal_mark=kept["decimal_mark"])


@lru_cache(maxsize=4 * MOST_GROUPS)
def group_key(label: str) -> str:
    """The same for values that differ only in case, spacing or a final full stop."""
    return "".join(unicodedata.normalize("NFKC", _label(label)).casefold().split()).removesuffix(".")


def _label(cell: str) -> str:
    return one_line(cell.replace("\u200b", "").replace("\ufeff", ""), 200) or BLANK

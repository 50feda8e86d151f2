"""Totals beside those of the last report, in the order in which they are told."""

from dataclasses import dataclass
from decimal import Decimal

from briefd.sources.parsing.tables.currencies import are_one_currency
from briefd.sources.parsing.tables.totals import MOST_LISTED, Group, Grouping, Totals


@dataclass(frozen=True)
class Line:
    labels: tuple[str, ...]
    # None for a group that is gone.
    now: Group | None
    # None for one that is new.
    before: Group | None
    # How many groups it stands for.
    count: int = 1

    @property
    def label(self) -> str:
        return " / ".join(filter(None, self.labels))

    def latest_sum(self, position: int) -> Decimal:
        """For a group that is gone, the last that it had."""
        group = self.now or self.before
        return group.sums[position] if group else Decimal(0)


@dataclass(frozen=True)
class Breakdown:
    """The totals of one grouping."""

    names: list[str]
    lines: list[Line]
    is_compared: bool
    # How many groups there are now.
    count: int


def has_several_currencies(totals: Totals) -> bool:
    position = totals.currency_position
    return position is not None and len(totals.groups[position,]) > 1


def breakdowns(totals: Totals, before: Totals | None) -> list[Breakdown]:
    """With several currencies, only those that keep them apart."""
    position, is_split = totals.currency_position, has_several_currencies(totals)
    count = len(totals.group_names)
    if is_split:
        told = [grouping for grouping in totals.groups if position in grouping]
    else:
        told = [grouping for grouping in totals.groups if grouping and len(grouping) in (1, count)]
    return [_breakdown(totals, before, grouping) for grouping in told]


def is_comparable(totals: Totals, before: Totals) -> bool:
    """Not if the currency has changed, or the same cell now reads as another number."""
    units = zip(totals.measures, before.measures, strict=True)
    marks = {totals.decimal_mark, before.decimal_mark} - {None}
    currencies = [*_currencies(totals, totals), *_currencies(before, totals)]
    has_same_currency = has_several_currencies(totals) or are_one_currency(currencies)
    return len(marks) < 2 and has_same_currency and all(are_one_currency([a.unit, b.unit]) for a, b in units)


def is_unchanged(totals: Totals, before: Totals) -> bool:
    def figures(of: Totals) -> object:
        return {
            (grouping, key): (group.rows, group.sums)
            for grouping, groups in of.groups.items()
            for key, group in groups.items()
        }

    return figures(totals) == figures(before)


def _currencies(of: Totals, totals: Totals) -> list[str]:
    position = totals.currency_position
    return of.currencies if position is None else [group.labels[0] for group in of.groups[position,].values()]


def _breakdown(totals: Totals, before: Totals | None, grouping: Grouping) -> Breakdown:
    groups = totals.groups[grouping]
    earlier = before.groups.get(grouping) if before else None
    lines = [Line(group.labels, group, (earlier or {}).get(key)) for key, group in groups.items()]
    gone = [Line(group.labels, None, group) for key, group in (earlier or {}).items() if key not in groups]
    is_split = has_several_currencies(totals)
    lines = _largest(lines, is_split=is_split) + _largest(gone, is_split=is_split)
    names = [totals.group_names[position] for position in grouping]
    return Breakdown(names, lines, earlier is not None, len(groups))


def _largest(lines: list[Line], *, is_split: bool) -> list[Line]:
    """The rest are added up in one line, or with several currencies in one for each."""
    # A large refund is worth a line too.
    ranked = sorted(lines, key=lambda line: (-abs(line.latest_sum(0)), line.labels))
    listed = sorted(ranked[:MOST_LISTED], key=lambda line: (-line.latest_sum(0), line.labels))
    rests: dict[tuple[str, ...], list[Line]] = {}
    for line in ranked[MOST_LISTED:]:
        rests.setdefault((line.labels[-1].upper(),) if is_split else (), []).append(line)
    return listed + [_together(rest, currency) for currency, rest in rests.items()]


def _together(lines: list[Line], currency: tuple[str, ...]) -> Line:
    if len(lines) == 1:
        return lines[0]
    now = _sum([line.now for line in lines if line.now])
    before = _sum([line.before for line in lines if line.before])
    label = f"(the other {len(lines):,})" if now else f"({len(lines):,} more)"
    padding = ("",) * (len(lines[0].labels) - len(currency) - 1)
    return Line((label, *padding, *currency)[: len(lines[0].labels)], now, before, len(lines))


def _sum(groups: list[Group]) -> Group | None:
    if not groups:
        return None
    total = Group((), 0, [Decimal(0)] * len(groups[0].sums))
    for group in groups:
        total.add(group)
    return total

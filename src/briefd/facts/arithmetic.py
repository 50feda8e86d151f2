"""Figures that a report worked out: a table's totals, and sums or shares of the figures beside them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, permutations
from math import fsum

from briefd.core.facts import Support
from briefd.facts.claims import Claim, Finding
from briefd.facts.dates import MONTHS
from briefd.facts.figure import Figure, Role
from briefd.facts.rounding import window_of
from briefd.facts.sentences import excerpt
from briefd.facts.tables import Total, spelled

_MEAN = re.compile(r"\b(?:averag|mean\b|avg\b|per\b|each\b|apiece)|平均|[人日月]均|每", re.IGNORECASE)
_TIMES = re.compile(r" ?(?:times\b|x\b|×|-?fold|倍)")
_POINTS = re.compile(r"[ -]?(?:(?P<basis>bps?\b|basis[ -]point|个?基点)|percentage[ -]point|个百分点)")
_TOTAL = re.compile(r"\b(?:total|sum\b|overall|combined|altogether)|合计|总|共", re.IGNORECASE)
_MOST_TOTALS = 200


def table_total(claim: Claim) -> Finding | None:
    value = claim.figure.value
    if value is None or claim.figure.name:
        return None
    window = window_of(claim, value)
    for index in claim.sentence.indexes:
        first = bisect_left(index.totals, window.low * (1 - 1e-12), key=lambda pair: abs(pair[0].value))
        for total, reading in index.totals[first : first + _MOST_TOTALS]:
            if window.holds(abs(total.value)) and _is_meant(claim, total):
                whole = Figure(0, 0, (float(abs(total.whole)),))
                return Finding(Support.COMPUTED, excerpt(total.description), reading, (whole,))
    return None


def table_share(claim: Claim) -> Finding | None:
    """A group's share of its column's total."""
    if claim.figure.value is None or not claim.figure.is_percent:
        return None
    window = window_of(claim, claim.figure.value)
    for index in claim.sentence.indexes:
        first = bisect_left(index.shares, window.low, key=lambda pair: pair[0].share)
        for total, reading in index.shares[first : first + _MOST_TOTALS]:
            if window.holds(total.share) and _names(claim, total.group):
                description = f"{total.description}, or {spelled(total.share)}% of {spelled(total.whole)}"
                return Finding(Support.COMPUTED, excerpt(description), reading)
    return None


def _is_meant(claim: Claim, total: Total) -> bool:
    if total.is_mean:
        # In a table's row, the word stands in the heading.
        is_called_a_mean = _MEAN.search(claim.sentence.text) or (total.group and " | " in claim.line)
        return bool(is_called_a_mean) and (not total.group or _names(claim, total.group))
    if claim.figure.is_percent:
        return False
    if not total.group or _names(claim, total.group):
        return True
    # A group's name may be translated or stand in a heading. Four digits seldom agree by chance.
    is_telling = len(re.sub(r"\D", "", claim.text).strip("0")) >= 4
    return is_telling and claim.sentence.terms.isdisjoint(total.rivals)


def _names(claim: Claim, group: str) -> bool:
    text = claim.sentence.text.lower()
    if month := re.fullmatch(r"\d{4}-(\d\d)", group):
        names = [name for name, number in MONTHS.items() if number == int(month[1])]
        if not claim.sentence.terms.isdisjoint(names) or f"{int(month[1])}月" in text:
            return True
    return group in text and bool(re.search(rf"(?<![a-z]){re.escape(group)}(?:e?s|ern)?(?![a-z])", text))


def worked_out(claim: Claim, beside: list[tuple[Figure, Finding]]) -> Finding | None:
    """From two found figures of its line, or from one and its neighbour in the source, or a sum of several."""
    figure = claim.figure
    if figure.value is None or not figure.step or figure.is_version:
        return None
    window = window_of(claim, figure.value)
    operands = [(other, finding) for other, finding in beside if _is_amount(other)]
    for (one, finding), (other, _) in permutations(operands, 2):
        for result, description in _results(claim, one, other):
            if window.holds(result):
                return _computed(description, result, claim, finding)
    # A small number comes out of too many pairs.
    is_telling = figure.is_percent or figure.value > 100 or _POINTS.match(claim.after)
    for one, finding in operands if is_telling else []:
        for other in filter(_is_amount, finding.neighbours):
            for result, description in (*_results(claim, one, other), *_results(claim, other, one)):
                if window.holds(result):
                    return _computed(description, result, claim, finding)
    return sum_of(claim, operands, 3)


def column_total(claim: Claim, above: list[tuple[Figure, Finding]]) -> Finding | None:
    """A line such as "Total | 60", under the lines that it adds up. `above` starts with the nearest."""
    return sum_of(claim, above, 2) if _TOTAL.search(claim.sentence.text) else None


def sum_of(claim: Claim, operands: list[tuple[Figure, Finding]], least: int) -> Finding | None:
    if claim.figure.value is None:
        return None
    window = window_of(claim, claim.figure.value)
    alike = [one for one, _ in operands if one.is_percent == claim.figure.is_percent and not one.is_year]
    values = [(one.value or 0) * (one.sign or 1) for one in alike if _is_amount(one)]
    for count in range(least, len(values) + 1):
        total = abs(fsum(islice(values, count)))
        if window.holds(total):
            return _computed(" + ".join(map(spelled, values[:count])), total, claim, operands[0][1])
    return None


def _is_amount(figure: Figure) -> bool:
    return bool(figure.value) and not (figure.name or figure.is_version or figure.role is Role.HINT)


def _results(claim: Claim, first: Figure, second: Figure) -> Iterator[tuple[float, str]]:
    one, other = first.value or 1, second.value or 1
    a, b = spelled(one), spelled(other)
    if first.is_year or second.is_year:
        if first.is_year and second.is_year and re.match(r"[ -]?(?:year|年)", claim.after):
            yield one - other, f"{one:.0f} − {other:.0f}"
        return
    if first.is_percent != second.is_percent:
        if first.is_percent and not claim.figure.is_percent and (claim.figure.value or 0) > 10:
            yield one * other / 100, f"{a}% of {b}"
        return
    if points := _POINTS.match(claim.after):
        if first.is_percent:
            yield (one - other) * (100 if points["basis"] else 1), f"{a}% − {b}%, in points"
        return
    is_in_points = claim.figure.is_percent or claim.figure.is_bare
    # Beside a far greater figure, a sum would only be that figure rounded.
    is_comparable = min(one, other) >= claim.figure.step and not _TIMES.match(claim.after)
    if is_comparable and (is_in_points if first.is_percent else not claim.figure.is_percent):
        yield one + other, f"{a} + {b}"
        yield one - other, f"{a} − {b}"
    if claim.figure.is_percent and not first.is_percent:
        yield 100 * one / other, f"{a} / {b}"
        yield 100 * abs(one - other) / other, f"The change from {b} to {a}"
    elif _TIMES.match(claim.after) or _MEAN.search(claim.before + claim.after):
        yield one / other, f"{a} / {b}"


def _computed(description: str, result: float, claim: Claim, operand: Finding) -> Finding:
    sum_shown = f"{description} = {spelled(result)}{'%' if claim.figure.is_percent else ''}"
    return Finding(Support.COMPUTED, excerpt(sum_shown, len(sum_shown), len(sum_shown)), operand.reading)

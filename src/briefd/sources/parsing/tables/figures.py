"""Writing exact numbers for the model."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from briefd.sources.parsing.tables.amounts import EXACT

# Thirds in a workbook add up to 0.999999999999999.
MOST_DECIMALS = 9


def decimals_for(values: Iterable[Decimal]) -> int:
    """As many as any of them needs. One alone would look odd in money, and cents stay if the cells had them."""
    most = 0
    for value in values:
        needed = len(f"{rounded(value):f}".partition(".")[2].rstrip("0"))
        has_cents = value.as_tuple().exponent == -2
        most = max(most, 2 if has_cents or needed == 1 else needed)
    return most


def rounded(value: Decimal, decimals: int = MOST_DECIMALS) -> Decimal:
    result = value.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP, EXACT)
    return result or result.copy_abs()


def spelled(value: Decimal, unit: str = "", decimals: int | None = None) -> str:
    number = rounded(value, decimals_for([value]) if decimals is None else decimals)
    sign, digits = "-" if number < 0 else "", f"{number.copy_abs():,f}"
    if unit == "%":
        return f"{sign}{digits}%"
    return f"{sign}{digits} {unit}" if unit[-1:].isalpha() else f"{sign}{unit}{digits}"


def percent(part: Decimal, whole: Decimal) -> str:
    """Without a sign. A small one gets the decimals that it takes to show."""
    share = abs(100 * part / whole)
    decimals = min(max(1, -share.adjusted()), 4) if share else 1
    return f"{rounded(share, decimals):,f}%"

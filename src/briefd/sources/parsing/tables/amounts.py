"""Reading one cell as an exact number."""

import re
from decimal import Context, Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from briefd.sources.parsing.office.format_codes import sections_of
from briefd.sources.parsing.tables.currencies import WITH_DECIMAL_POINT, is_currency

# Holds the sum of any numbers that are read here, unrounded.
EXACT = Context(prec=400)


class Fault(Enum):
    NO_NUMBER = auto()
    AMBIGUOUS = auto()
    OTHER_MARK = auto()


class Amount(NamedTuple):
    # None if the cell is empty or has a fault.
    value: Decimal | None = None
    unit: str = ""
    # The decimal mark, if its spelling allows only one.
    mark: str = ""
    fault: Fault | None = None

    @property
    def is_a_number(self) -> bool:
        """Even if its value waits for the decimal mark to be settled."""
        return self.value is not None or self.fault is Fault.AMBIGUOUS


class _Affixes(NamedTuple):
    is_negative: bool
    unit: str


EMPTY = Amount()
_NO_NUMBER = Amount(fault=Fault.NO_NUMBER)
_LONGEST = 60
_TO_PATTERN = bytes.maketrans(b"23456789", b"1" * 8)
_BARE = re.compile(r"[0-9]*\.?[0-9]+")
_TO_POINT = bytes.maketrans(b",", b".")
# By decimal mark, the bytes that are no part of a number's value.
_DECORATION = {mark: bytes(set(range(256)) - set(f"0123456789{mark}".encode())) for mark in ("", ".", ",")}
_PLAINER = str.maketrans(
    dict.fromkeys("−–—‐‑‒▲△", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000\t\r\n", " ")
    | dict.fromkeys("’‘ʼ´`٬", "'")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff", "")
    | {chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)}
    | {"￥": "¥", "￡": "£", "٫": "."}
)
# The point of "Rs.500" belongs to the currency.
_PARTS = re.compile(
    r"(?P<before>\D*?)(?P<digits>(?:(?<![\w/])[.,])?\d(?:[\d.,' ]*\d)?)(?P<exponent>[eE][+-]?\d\d?)?"
    r"(?:(?P<no_cents>[.,])(?:--?|$)|/-|:-)?(?P<after>\D*)"
)
_SPELLINGS = {
    ".": re.compile(r"(?:\d*|(?!0)\d{1,3}([, '])\d{3}(?:\1\d{3})*|(?!0)\d\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|(?!0)\d{1,3}([. '])\d{3}(?:\1\d{3})*)(?:,\d+)?"),
}
_WITHOUT_GROUPING = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_SIGNS = re.compile(r"[-+()]")
# As in 0.30000000000000004, which a program printed for 0.3.
_FLOAT_NOISE = re.compile(r"\.\d*(?:0{6}|9{6})\d{1,2}$")
_FLOAT_DIGITS = 17


def read_amount(cell: str, mark: str | None) -> Amount:
    """`mark` is the decimal mark, where it is known.

    "1.234,50 €" reads as "1.111,10 €" does, but for its digits. A table has few such patterns, each parsed once.
    """
    if len(cell) > _LONGEST:
        return _parsed(cell, mark)
    spelling = cell.encode(errors="replace")
    model, decoration = _model(spelling.translate(_TO_PATTERN), mark)
    if model.value is None:
        return model
    if decoration is None:
        return _parsed(cell, mark)
    value = Decimal(spelling.translate(_TO_POINT, decoration).decode())
    return Amount(value.copy_sign(model.value), model.unit, model.mark)


@lru_cache(maxsize=16_384)
def _model(pattern: bytes, mark: str | None) -> tuple[Amount, bytes | None]:
    """What a pattern reads as, and the bytes without which it is a bare number, if there are such."""
    model = _parsed(pattern.decode(), mark)
    decoration = _DECORATION[model.mark or mark or ""]
    bare = pattern.translate(_TO_POINT, decoration).decode()
    if model.value is None or len(bare) >= _FLOAT_DIGITS or not _BARE.fullmatch(bare):
        return model, None
    return model, decoration if Decimal(bare) == model.value.copy_abs() else None


def _parsed(cell: str, mark: str | None) -> Amount:
    # A leading ' or ="…" keeps a spreadsheet from reformatting the cell.
    text = cell.translate(_PLAINER).strip().removeprefix('="').strip("'\"")
    parts = _PARTS.fullmatch(text) if len(text) <= _LONGEST else None
    if not parts:
        # Accountants write a dash for nothing.
        rest = text.replace("-", "").strip()
        return EMPTY if not rest or ("-" in text and is_currency(rest)) else _NO_NUMBER
    before, digits, exponent, no_cents, after = parts.groups("")
    affixes = _affixes(before, after)
    marks = _possible_marks(digits, before, no_cents, exponent)
    if affixes is None or not marks:
        return _NO_NUMBER
    if mark and mark not in marks:
        return Amount(unit=affixes.unit, mark=marks, fault=Fault.OTHER_MARK)
    if not mark and len(marks) > 1 and ("." in digits or "," in digits):
        return Amount(unit=affixes.unit, fault=Fault.AMBIGUOUS)
    value = _without_noise(digits.translate(_WITHOUT_GROUPING[mark or marks[0]]) + exponent)
    return Amount(
        value.copy_negate() if affixes.is_negative else value, affixes.unit, marks * (len(marks) == 1)
    )


def stored_amount(cell: str, code: str) -> Amount:
    """A workbook's number, with the format `code`. A spreadsheet keeps 15 digits; the rest is binary noise."""
    unit = _unit_of_format(code)
    try:
        number = float(cell)
    except ValueError:
        return _NO_NUMBER
    if unit is None or not (number == 0 or 1e-99 < abs(number) < 1e99):
        return _NO_NUMBER
    value = Decimal(cell if len(cell) <= 15 else f"{number:.15g}")
    return Amount(value * 100 if unit == "%" else value, unit)


def _possible_marks(digits: str, before: str, no_cents: str, exponent: str) -> str:
    """The decimal marks under which these digits are a number."""
    as_point, as_comma = _SPELLINGS["."].fullmatch(digits), _SPELLINGS[","].fullmatch(digits)
    if not (as_point and as_comma):
        return "." if as_point else "," if as_comma else ""
    if "," in digits:
        if exponent or no_cents == ",":
            return ","
        return "." if no_cents or before.strip("-+( ") in WITH_DECIMAL_POINT else ".,"
    if "." in digits and (exponent or no_cents):
        return no_cents or "."
    return ".,"


@lru_cache(maxsize=1024)
def _affixes(before: str, after: str) -> _Affixes | None:
    """None if they are anything but one sign and one unit."""
    signs = ("".join(_SIGNS.findall(before)), "".join(_SIGNS.findall(after)))
    is_negative = signs in (("-", ""), ("", "-"), ("(", ")"), ("(-", ")"))
    if not is_negative and signs not in (("", ""), ("+", ""), ("", "+")):
        return None
    units = [word.removesuffix(".") for word in _SIGNS.sub(" ", f"{before} {after}").split()]
    if units != ["%"] and not all(map(is_currency, units)):
        return None
    # Of "$12 CAD", the code says more.
    if len(units) > 1 and sorted(map(len, units)) != [1, 3]:
        return None
    return _Affixes(is_negative, max(units, key=len, default=""))


def _without_noise(number: str) -> Decimal:
    digits = len(number.replace(".", "").lstrip("0")) if len(number) >= _FLOAT_DIGITS else 0
    is_noisy = digits in (_FLOAT_DIGITS - 1, _FLOAT_DIGITS) and _FLOAT_NOISE.search(number)
    return Decimal(f"{float(number):.15g}" if is_noisy else number)


@lru_cache(maxsize=1024)
def _unit_of_format(code: str) -> str | None:
    """None for a date or a time."""
    section = sections_of(code)[0]
    if "date" in section.kinds and not section.kinds & {"digit", "general"}:
        return None
    if "%" in section.kinds:
        return "%"
    beside = "".join(text if kind == "literal" else " " for kind, text in section.tokens)
    words = (word.removesuffix(".") for word in _SIGNS.sub(" ", beside.translate(_PLAINER)).split())
    return max(filter(is_currency, words), key=len, default="")

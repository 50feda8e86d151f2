"""A number as its format shows it. Colours and padding are left out."""

import math
import re
from decimal import Decimal

from briefd.sources.parsing.office.dates import show_serial
from briefd.sources.parsing.office.digits import fixed, fraction, scientific
from briefd.sources.parsing.office.format_codes import Section, Token, literals, sections_of

# The formats that a file names by number alone, reduced to what matters here.
BUILT_IN = {
    number: code
    for code, numbers in {
        "0": (1, 59),
        "0.00": (2, 60),
        "#,##0": (3, 61),
        "#,##0.00": (4, 62),
        "$#,##0;($#,##0)": (5, 6, 42),
        "$#,##0.00;($#,##0.00)": (7, 8, 44),
        "0%": (9, 67),
        "0.00%": (10, 68),
        "0.00E+00": (11,),
        "##0.0E+0": (48,),
        "# ?/?": (12, 69),
        "# ??/??": (13, 70),
        "#,##0;(#,##0)": (37, 38, 41),
        "#,##0.00;(#,##0.00)": (39, 40, 43),
        "y-m-d": (14, 15, 16, *range(27, 32), 34, 35, 36, *range(50, 59), 71, 72, 73, 81),
        "y-m": (17, 74),
        "y-m-d h:m": (22, 77),
        "h:m": (18, 20, 32, 75),
        "h:m:s": (19, 21, 33, 45, 76, 78),
        "h:m:s.0": (47, 80),
        "[h]:m:s": (46, 79),
    }.items()
    for number in numbers
}

_LAST_SERIAL = 10**7
_FRACTION = re.compile(r"[?#]/[?#1-9]|0/[?#1-9]")


def show_number(value: float, code: str, from_1904: bool = False) -> str:
    """Where the format would show nothing, or cannot apply, the plain number is shown."""
    if not code or not math.isfinite(value):
        return _plain(value)
    sections = sections_of(code)
    section = _section_for(value, sections)
    if "date" in section.kinds and not section.kinds & {"digit", "general"}:
        fields = [text.lower() for kind, text in section.tokens if kind == "date"]
        return (abs(value) < _LAST_SERIAL and show_serial(value, fields, from_1904)) or _plain(value)
    text = _unsigned(abs(value), section)
    if not text:
        return _plain(value)
    rounds_to_zero = "digit" in section.kinds and not set(text) & set("123456789")
    if value >= 0 or rounds_to_zero:
        return text
    # A section for negative numbers brings its own sign, unless that is only a colour.
    own_marks = set(literals(section.tokens)) - set(literals(sections[0].tokens)) - set(" .")
    is_for_negatives = section is not sections[0] and not sections[0].condition
    has_sign = text.startswith(("-", "(")) or (is_for_negatives and own_marks)
    return text if has_sign else f"-{text}"


def _plain(value: float) -> str:
    # Excel keeps 15 digits. The rest is the noise of binary fractions.
    text = f"{value or 0:.15g}"
    return f"{Decimal(text):f}" if "e" in text and 1e-10 < abs(value) < 1e21 else text.upper()


def _section_for(value: float, sections: list[Section]) -> Section:
    # A last section that holds @ is for text.
    if len(sections) > 1 and Token("general", "@") in sections[-1].tokens:
        sections = sections[:-1]
    if len(sections) == 1 or sections[0].takes(value, (">" if len(sections) == 3 else ">=", 0)):
        return sections[0]
    return sections[1] if sections[1].takes(value, ("<", 0)) else sections[-1]


def _unsigned(value: float, section: Section) -> str:
    tokens = section.tokens
    percent = 100 if "%" in section.kinds else 1
    if "general" in section.kinds:
        return "".join(
            _plain(value * percent) if kind == "general" else text for kind, text in tokens
        ).strip()
    number = Decimal(f"{value:.15g}") * percent
    if "digit" not in section.kinds:
        return literals(tokens).strip()
    if "exponent" in section.kinds:
        return scientific(number, tokens).strip()
    if section.kinds & {"/", "."} == {"/"} and _FRACTION.search("".join(text for _, text in tokens)):
        return fraction(number, tokens).strip()
    return fixed(number, tokens).strip()

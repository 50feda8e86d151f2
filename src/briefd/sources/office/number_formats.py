"""A number as its format shows it. Colours and padding are left out."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from briefd.sources.office.dates import show_serial
from briefd.sources.office.format_codes import Section, Token, sections_of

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
        "0.0E+0": (48,),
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

# Room for the largest float under the longest format.
_ROUNDING = Context(prec=1200, rounding=ROUND_HALF_UP)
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
    if value >= 0 or not text.strip("0.,% "):
        return text
    # A section for negative numbers brings its own sign, unless that is only a colour.
    own_marks = set(_literals(section.tokens)) - set(_literals(sections[0].tokens)) - set(" .")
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
        return _literals(tokens).strip()
    if "exponent" in section.kinds:
        return _scientific(number, tokens).strip()
    if section.kinds & {"/", "."} == {"/"} and _FRACTION.search("".join(text for _, text in tokens)):
        return _fraction(number, tokens).strip()
    return _fixed(number, tokens).strip()


def _fixed(number: Decimal, tokens: list[Token]) -> str:
    tokens, grouped, thousands = _without_commas(tokens)
    before, _, after = _split(tokens, ".")
    step = Decimal(1).scaleb(-len(_places(after)))
    rounded = number.scaleb(-3 * thousands).quantize(step, context=_ROUNDING)
    whole, _, decimals = f"{rounded:f}".partition(".")
    decimals = decimals.rstrip("0").ljust(len(_places(after).rstrip("#?")), "0")
    # Excel shows .5 under #.0. A reader may miss that point.
    whole = whole.lstrip("0").zfill(max(len(_places(before).lstrip("#?")), bool(number)))
    if grouped:
        whole = ",".join(reversed([whole[max(0, end - 3) : end] for end in range(len(whole), 0, -3)]))
    if not _places(before):
        before = [*before, Token("digit", "#")]
    # The whole part fills its places from the right.
    mirrored = [Token(kind, text[::-1]) for kind, text in reversed(before)]
    return _fill(mirrored, whole[::-1])[::-1] + ("." if decimals else "") + _fill(after, decimals)


def _without_commas(tokens: list[Token]) -> tuple[list[Token], bool, int]:
    """A comma between digits groups thousands. Each one after the digits divides by a thousand."""
    kept: list[Token] = []
    grouped, thousands = False, 0
    for index, token in enumerate(tokens):
        if token.kind != "," or not kept or kept[-1].kind != "digit":
            kept.append(token)
        elif any(kind == "digit" for kind, _ in tokens[index + 1 : index + 2]):
            grouped = True
        else:
            thousands += 1
    return kept, grouped, thousands


def _fill(tokens: list[Token], digits: str) -> str:
    """One digit for each place, and all that are left for the last."""
    pieces, places = [], len(_places(tokens))
    for kind, text in tokens:
        if kind == "digit":
            places -= 1
            text, digits = (digits[:1], digits[1:]) if places else (digits, "")
        pieces.append(text)
    return "".join(pieces)


def _scientific(number: Decimal, tokens: list[Token]) -> str:
    before, mark, after = _split(tokens, "exponent")
    decimals = len(_places(_split(before, ".")[2]))
    rounded = Context(prec=decimals + 1, rounding=ROUND_HALF_UP).plus(number)
    exponent = rounded.adjusted() if rounded else 0
    mantissa = _fixed(rounded.scaleb(-exponent), before)
    return f"{mantissa}{mark[0]}{exponent:+0{len(_places(after)) + 1}}{_literals(after)}"


def _fraction(number: Decimal, tokens: list[Token]) -> str:
    before, _, after = _split(tokens, "/")
    written = "".join(text for _, text in after)
    denominator = written[: len(written) - len(written.lstrip("0123456789#?"))]
    if denominator.isdecimal() and int(denominator):
        nearest = Fraction(round(number * int(denominator)), int(denominator))
    else:
        nearest = Fraction(number).limit_denominator(max(9, 10 ** len(denominator) - 1))
    whole, part = divmod(nearest, 1)
    text = f"{whole} {part}" if whole and part else str(nearest)
    return _literals(before).strip() + text + written.removeprefix(denominator)


def _split(tokens: list[Token], kind: str) -> tuple[list[Token], str, list[Token]]:
    for index, token in enumerate(tokens):
        if token.kind == kind:
            return tokens[:index], token.text, tokens[index + 1 :]
    return tokens, "", []


def _places(tokens: list[Token]) -> str:
    return "".join(text for kind, text in tokens if kind == "digit")


def _literals(tokens: list[Token]) -> str:
    return "".join(text for kind, text in tokens if kind not in ("digit", ","))

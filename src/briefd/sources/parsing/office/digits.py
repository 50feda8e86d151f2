"""Putting the digits of a number, without its sign, into the places of a format."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from briefd.sources.parsing.office.format_codes import Token, Tokens, literals, places, split

# Room for the largest float under the longest format.
_ROUNDING = Context(prec=1200, rounding=ROUND_HALF_UP)


class _Layout(NamedTuple):
    # The texts around the places. Those of the whole part are mirrored, since it fills from the right.
    whole: list[str]
    decimals: list[str]
    fewest_whole: int
    fewest_decimals: int
    grouped: bool
    # The power of ten that the number is divided by.
    scale: int
    step: Decimal


def fixed(number: Decimal, tokens: Tokens) -> str:
    layout = _layout(tokens)
    rounded = number.scaleb(-layout.scale).quantize(layout.step, context=_ROUNDING)
    whole, _, decimals = format(rounded, ",f" if layout.grouped else "f").partition(".")
    # Excel shows .5 under #.0. A reader may miss that point, so the 0 stays.
    whole = (whole if number else "").zfill(layout.fewest_whole)
    decimals = decimals.rstrip("0").ljust(layout.fewest_decimals, "0")
    point = "." if decimals else ""
    return _fill(layout.whole, whole[::-1])[::-1] + point + _fill(layout.decimals, decimals)


def scientific(number: Decimal, tokens: Tokens) -> str:
    before, mark, after = split(tokens, "exponent")
    # With three places before the point, as engineers write, the exponent is a multiple of three.
    step = len(places(split(before, ".")[0])) or 1
    rounded = Context(prec=len(places(before)) or 1, rounding=ROUND_HALF_UP).plus(number)
    exponent = rounded.adjusted() // step * step if rounded else 0
    mantissa = fixed(number.scaleb(-exponent), before)
    return f"{mantissa}{mark[0]}{exponent:+0{len(places(after)) + 1}}{literals(after)}"


def fraction(number: Decimal, tokens: Tokens) -> str:
    before, _, after = split(tokens, "/")
    written = "".join(text for _, text in after)
    unit = written.lstrip("0123456789#?")
    denominator = written.removesuffix(unit)
    if denominator.isdecimal() and int(denominator):
        nearest = Fraction(round(number * int(denominator)), int(denominator))
    else:
        nearest = Fraction(number).limit_denominator(max(9, 10 ** len(denominator) - 1))
    whole, part = divmod(nearest, 1)
    text = f"{whole} {part}" if whole and part else str(nearest)
    return literals(before).strip() + text + unit


@lru_cache(maxsize=1024)
def _layout(tokens: Tokens) -> _Layout:
    kept: list[Token] = []
    grouped, scale = False, 0
    for index, token in enumerate(tokens):
        # A comma between digits groups thousands. Each one after the digits divides by a thousand.
        if token.kind != "," or not kept or kept[-1].kind != "digit":
            kept.append(token)
        elif places(tokens[index + 1 : index + 2]):
            grouped = True
        else:
            scale += 3
    before, _, after = split(tuple(kept), ".")
    if not places(before):
        before = (*before, Token("digit", "#"))
    return _Layout(
        whole=[text[::-1] for text in reversed(_around_places(before))],
        decimals=_around_places(after),
        fewest_whole=len(places(before).lstrip("#?")),
        fewest_decimals=len(places(after).rstrip("#?")),
        grouped=grouped,
        scale=scale,
        step=Decimal(1).scaleb(-len(places(after))),
    )


def _around_places(tokens: Tokens) -> list[str]:
    texts = [""]
    for kind, text in tokens:
        if kind == "digit":
            texts.append("")
        else:
            texts[-1] += text
    return texts


def _fill(texts: list[str], digits: str) -> str:
    """One digit for each place, and all that are left for the last."""
    if len(texts) == 1:
        return texts[0]
    filled = texts[0]
    for text in texts[1:-1]:
        filled, digits = filled + digits[:1] + text, digits[1:]
    return filled + digits + texts[-1]

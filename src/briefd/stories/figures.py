"""The figures of a text, spelled one way, so that "twelve" is no news after "12"."""

import re

# "One" is left out, since it is seldom a count.
_SMALL = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_SMALL.split(), 2)},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    "dozen": 12,
}
_DIGITS = {"两": 2} | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
_UNITS = {"十": 10, "百": 100, "千": 1000}
_SCALES = {
    **{
        "hundred": 1e2,
        "thousand": 1e3,
        "k": 1e3,
        "million": 1e6,
        "m": 1e6,
        "billion": 1e9,
        "bn": 1e9,
        "b": 1e9,
    },
    **{"trillion": 1e12, "tn": 1e12, "万亿": 1e12, "万": 1e4, "亿": 1e8},
}
_FIGURE = re.compile(
    rf"(\d+(?:,\d{{3}})*(?:\.\d+)*|\b(?:{'|'.join(NUMBER_WORDS)})\b"
    r"|[零一二两三四五六七八九十百千]+(?=[万亿人名死伤例家架艘辆个项天年级票倍元]))"
    rf"(?:[ -]?({'|'.join(_SCALES)})(?![a-z]))?"
)


def figures_of(text: str) -> frozenset[str]:
    found = _FIGURE.findall(text.lower())
    return frozenset(_spelled(number, scale) for number, scale in found if scale or number != "一")


def _spelled(number: str, scale: str) -> str:
    is_in_words = not number[0].isdigit()
    value = NUMBER_WORDS.get(number) or _chinese_value(number) if is_in_words else number
    digits = str(value).replace(",", "")
    # Without a scale it may be a version, and 3.10 is not 3.1.
    if not scale or digits.count(".") > 1:
        return digits
    return f"{float(digits) * _SCALES[scale]:.0f}"


def _chinese_value(number: str) -> int:
    total = digit = 0
    for character in number:
        if character in _UNITS:
            total += (digit or 1) * _UNITS[character]
            digit = 0
        else:
            digit = _DIGITS.get(character, 0)
    return total + digit

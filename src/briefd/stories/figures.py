"""The figures of a text, spelled one way, so that "twelve" is no news after "12"."""

import re

from briefd.facts.number_words import CARDINALS, SCALES, chinese_value

# "One" is left out, since it is seldom a count.
NUMBER_WORDS = {word: value for word, value in CARDINALS.items() if value > 1} | {"dozen": 12}
_SCALES = SCALES | {scale: chinese_value(scale) for scale in ("万亿", "万", "亿")}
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
    value = NUMBER_WORDS.get(number) or int(chinese_value(number)) if is_in_words else number
    digits = str(value).replace(",", "")
    # Without a scale it may be a version, and 3.10 is not 3.1.
    if not scale or digits.count(".") > 1:
        return digits
    return f"{float(digits) * _SCALES[scale]:.0f}"

"""The time of day within a date's text."""

import re

# A part of the day, and the first of the twelve hours that it can mean.
_BEFORE = {
    **dict.fromkeys(["am", "上午", "早上", "凌晨", "清晨", "午前", "오전", "öö"], 0),
    **dict.fromkeys(["pm", "下午", "傍晚", "午後", "오후", "ös"], 12),
    "中午": 10,
    "晚上": 17,
}
_AFTER = {
    **dict.fromkeys(["am", "sa", "πμ", "ص", "صباحاً", "صباحًا"], 0),
    **dict.fromkeys(["pm", "ch", "μμ", "م", "مساءً"], 12),
}
_HOUR = r"(?P<hour>\d\d?)"
# In the order tried: 9:30, -09-30-00, T0930, 9时30分, 9h30, 9.30 after the year, 9 pm, 09 +0100.
_CLOCKS = [
    rf"(?<![\d+:-]){_HOUR}:(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d+|:\d{{3}}|:(?=[+-]))?)?",
    rf"(?<=\d)[t_-]{_HOUR}[:-](?P<minute>\d\d)[:-](?P<second>\d\d)(?=z?$|[ +-])",
    rf"(?<=\dt){_HOUR}(?:(?P<minute>\d\d)(?:(?P<second>\d\d)(?:\.\d+)?)?)?(?![.,])",
    rf"(?<!\d){_HOUR} ?[时時点點시](?: ?(?P<minute>\d\d?) ?[分분]?(?: ?(?P<second>\d\d?) ?[秒초])?)?",
    rf"(?<![\d.]){_HOUR} ?h(?: ?(?P<minute>\d\d)(?:min)?)?\b",
    rf"(?<= ){_HOUR}\.(?P<minute>\d\d)(?:\.(?P<second>\d\d))?(?![./]|.*\d{{4}}(?<![+-]\d{{4}}))",
    rf"(?<![\d.]){_HOUR}(?:\.(?P<minute>\d\d))?(?= ?(?:[ap]m|uhr)\b)",
    rf"(?<=\d{{4}} ){_HOUR}(?= (?:[+-]\d{{4}}|gmt|utc?)$)",
]
# In "12:30 am 24. Dezember", "am" is German.
_ENDING = rf"(?!\d)(?: ?(?P<after>{'|'.join(_AFTER)})(?!\w| \d\d?\. )\.?| ?(?:uhr|uur|hrs|hs|h|ч|น)\b\.?)?"
_TIMES = [re.compile(rf"(?:(?P<before>{'|'.join(_BEFORE)}) ?)?{clock}{_ENDING}") for clock in _CLOCKS]
# Outside ISO 8601, "09:00-10:00" is more likely two times than a time and an offset.
_SPAN = re.compile(r"(?<![\dt:])(?<!-\d\d )\d\d?:\d\d-\d\d?:\d\d")


def take_time(text: str) -> tuple[str, int | None, str]:
    """The text before the time, the seconds since midnight, and the text after.

    Raises ValueError for a time that no clock shows, and for a span of time.
    """
    if _SPAN.search(text):
        raise ValueError(f"{text!r} has two times")
    for pattern in _TIMES:
        if match := pattern.search(text):
            return text[: match.start()], _seconds(match.groupdict("")), text[match.end() :]
    return text, None, ""


def _seconds(parts: dict[str, str]) -> int:
    hour, minute, second = (int(parts.get(name) or 0) for name in ("hour", "minute", "second"))
    if (hour, minute, second) > (24, 0, 0) or minute > 59 or second > 60:
        raise ValueError(f"no clock shows {hour}:{minute}:{second}")
    first_hour = _AFTER.get(parts["after"], _BEFORE.get(parts["before"]))
    if first_hour is not None:
        meant = first_hour + (hour - first_hour) % 12
        if hour > 12 and hour != meant:
            raise ValueError(f"hour {hour} is in another part of the day")
        hour = meant
    return hour * 3600 + minute * 60 + min(second, 59)  # Python has no leap second.

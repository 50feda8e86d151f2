"""The zone within a date's text: an offset, an abbreviation or a name."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

# By hours east of Greenwich, or by a place whose clocks have changed.
_NAMES_BY_ZONE: dict[float | str, str] = {
    -10: "hst",
    -9: "akst",
    -8: "pst, akdt, pacific standard time",
    -7: "mst, pdt, mountain standard time, pacific daylight time",
    -6: "mdt, central standard time, mountain daylight time",
    -5: "est, cdt, cot, pet, eastern standard time, central daylight time",
    -4: "edt, eastern daylight time",
    -3.5: "nst",
    -3: "adt, art, brt",
    -2.5: "ndt",
    0: "z, ut, utc, gmt, wet, coordinated universal time, greenwich mean time",
    1: "cet, met, mez, seč, west, wat, central european time, central european standard time, british summer time",
    2: "cest, mest, mesz, selč, eet, sast, cat, central european summer time, eastern european time",
    3: "eest, eat, trt, eastern european summer time",
    5: "pkt",
    5.5: "india standard time, indian standard time",
    5.75: "npt",
    7: "ict, wib",
    8: "hkt, sgt, myt, pht, awst, wita, china standard time, beijing time, hong kong time, singapore time, "
    "北京时间, 北京時間, 中国标准时间, 香港時間, 台北時間, 台灣時間",
    9: "jst, kst, wit, japan standard time, korea standard time, 日本時間, 日本標準時, 한국시간, 한국 표준시",
    9.5: "acst",
    10: "aest, australian eastern standard time",
    10.5: "acdt",
    11: "aedt, australian eastern daylight time",
    12: "nzst",
    13: "nzdt",
    "America/Los_Angeles": "pt, pacific, pacific time",
    "America/Denver": "mt, mountain time",
    "America/Chicago": "ct, central time",
    "America/New_York": "et, eastern, eastern time, 美东时间",
    "America/Halifax": "at",
    "Europe/Moscow": "msk, мск, moscow time",
}
_ZONES = {name: zone for zone, names in _NAMES_BY_ZONE.items() for name in names.split(", ")}
# Each means several zones. Only a task that is in one of them settles which.
_AMBIGUOUS = ["ast", "bst", "cst", "idt", "ist", "sst"]
_NORTH_AMERICAN = {"cst": -6, "ast": -4}

_ALL_NAMES = sorted([*_ZONES, *_AMBIGUOUS], key=len, reverse=True)
_PLACE = r"[a-z]{2,}(?:/[a-z][a-z_-]*[a-z]){1,2}(?:[+-]?\d\d?)?"
_NAME = re.compile(rf"(?<![^\W\d])(?!at .)(?:{_PLACE}|{'|'.join(_ALL_NAMES)})(?![^\W\d])")
# These cannot be taken for a weekday, so they may stand anywhere.
_LONG_NAME = re.compile("|".join(name for name in _ALL_NAMES if len(name) > 3 and not name.isascii()))
# A short offset counts from Greenwich only: "EST+5" is five hours west.
_OFFSET = re.compile(
    r"(?<![\w/])(?:(?:gmt|utc?)? ?(?:\+ ?|[+-]?-)\d\d?(?::?\d\d(?::00)?)?|[a-z]{3,4}[+-]\d\d:?\d\d|00(?::?00)?)"
    r"(?![\d:/-]|\.\d)"
)
_OFFSET_PARTS = re.compile(r"([+-]?) ?(\d\d??):?(\d\d)?(?::00)?$")
# What follows an offset only names it, as in "+0800 (China Standard Time)" and "-0300 BRT".
_REMARK = re.compile(r"\(\D*\)$|\[.*\]$|^ ?(?![ap]m)[a-z]{3,5}$")
_ZONE_AT_END = re.compile(rf"(?<=\d)(?: ?(?:gmt|utc)?\+[\d:]+| (?:gmt|utc)?-\d{{4}}| ?{_NAME.pattern})$")


def take_zones(before: str, after: str) -> tuple[list[str], str, str]:
    """The zones in the texts before and after a time of day, and those texts without them."""
    if not after and (match := _ZONE_AT_END.search(before)):
        before, after = before[: match.start()], match[0]
    names = _LONG_NAME.findall(before)
    before = _LONG_NAME.sub(" ", before)
    if offsets := _OFFSET.findall(after):
        remark_gone = _REMARK.sub("", _OFFSET.sub("", after))
        return offsets, before, _NAME.sub("", remark_gone)
    return names + _NAME.findall(after), before, _NAME.sub("", after)


def find_zone(name: str, wall: datetime, home: tzinfo, american: bool = False) -> tzinfo | None:
    """What `name` means at the time `wall`, to a task in `home`. `american` is said of the feed."""
    if name not in _AMBIGUOUS and name != "pst":
        return _zone(name)
    if name in _NORTH_AMERICAN and american:
        return _hours(_NORTH_AMERICAN[name])
    home_name, home_offset = (home.tzname(wall) or "").lower(), home.utcoffset(wall) or timedelta()
    is_west = home_offset.days < 0
    if name == "pst":  # In Manila it may be the local time as well as California's.
        return None if name == home_name and not is_west else _zone(name)
    if name == home_name:
        return timezone(home_offset)
    if name in _NORTH_AMERICAN and is_west and re.fullmatch("[aecmp][sd]t", home_name):
        return _hours(_NORTH_AMERICAN[name])
    return None


@lru_cache(256)
def _zone(name: str) -> tzinfo | None:
    if "/" in name:
        place = _places().get(name)
        return ZoneInfo(place) if place else None
    if name in _ZONES:
        zone = _ZONES[name]
        return ZoneInfo(zone) if isinstance(zone, str) else _hours(zone)
    if not (match := _OFFSET_PARTS.search(name)):
        return None
    hours, minutes = int(match[2]), int(match[3] or 0)
    if hours > 14 or minutes > 59:
        return None
    offset = timedelta(hours=hours, minutes=minutes)
    return timezone(-offset if match[1] == "-" else offset)


def _hours(east: float) -> tzinfo:
    return timezone(timedelta(hours=east))


@cache
def _places() -> dict[str, str]:
    return {place.lower(): place for place in available_timezones()}

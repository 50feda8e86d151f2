"""The kinds of value that settings, tasks and cards share."""

from datetime import timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator

from briefd.config.env import VARIABLE, guard, guard_address
from briefd.core.clock import parse_duration, spell_duration
from briefd.core.links import is_web_link
from briefd.core.text import suggestion


def _duration(value: object) -> timedelta:
    return parse_duration(value if isinstance(value, str) else "")


def _span(value: object) -> timedelta:
    if not (duration := _duration(value)):
        raise ValueError("write a duration above zero")
    return duration


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        advice = suggestion(name, available_timezones())
        hint = advice if advice.endswith("?") else 'Write a name such as "Europe/Berlin".'
        raise ValueError(f"unknown time zone. {hint}") from None
    return name


def _encoding(name: str) -> str:
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        raise ValueError('unknown encoding. Write a name such as "utf-8", "gbk" or "windows-1252"') from None
    return name


def _address(template: str) -> str:
    guard_address(template)
    if not (VARIABLE.match(template) or is_web_link(VARIABLE.sub("0", template))):
        raise ValueError("write an address that starts with http:// or https://")
    return template


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("write a number")
    return value


Delay = Annotated[timedelta, PlainValidator(_duration), PlainSerializer(spell_duration)]
Span = Annotated[timedelta, PlainValidator(_span), PlainSerializer(spell_duration)]
SpanOrOff = Annotated[
    timedelta | Literal[False],
    PlainValidator(lambda value: value is not False and _duration(value)),
    PlainSerializer(lambda value: value is not False and spell_duration(value)),
]
Zone = Annotated[str, AfterValidator(_zone)]
Encoding = Annotated[str, AfterValidator(_encoding)]
Count = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(_number)]
Positive = Annotated[int, Field(gt=0, lt=2**31), BeforeValidator(_number)]
Dollars = Annotated[float, Field(ge=0), BeforeValidator(_number)]
Words = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Address = Annotated[str, AfterValidator(str.strip), AfterValidator(_address)]
Secret = Annotated[str, AfterValidator(guard)]
SecretAddress = Annotated[Address, AfterValidator(guard)]
Channels = Annotated[tuple[Secret, ...], BeforeValidator(_listed)]

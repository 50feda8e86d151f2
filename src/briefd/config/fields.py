"""The kinds of value that settings, tasks and cards share."""

from datetime import timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator

from briefd.config.env import VARIABLE
from briefd.config.guarding import guard_address, guard_arguments, guard_channel, guard_named_values
from briefd.config.windows_paths import check_argument, check_path
from briefd.core.clock import parse_duration, spell_duration
from briefd.core.language import check_language
from briefd.core.links import is_web_link
from briefd.core.text import suggestion

_LONGEST_ZONE = 64
_LONGEST_ADDRESS = 16_384
_MOST_CHANNELS = 500


def _duration(value: object) -> timedelta:
    return parse_duration(value if isinstance(value, str) else "")


def _span(value: object) -> timedelta:
    if not (duration := _duration(value)):
        raise ValueError("write a duration above zero")
    return duration


def _in_minutes(value: object) -> object:
    """Nobody waits months for an answer, so here "5M" is sure."""
    return value.lower() if isinstance(value, str) else value


def _zone(name: str) -> str:
    try:
        # Each part of a name is looked up as a package inside the one before.
        ZoneInfo(name[:_LONGEST_ZONE])
    except (ZoneInfoNotFoundError, ValueError, TypeError, OSError):
        advice = suggestion(name[:_LONGEST_ZONE], available_timezones())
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


def _short(text: str) -> str:
    """The secrets in it become a pattern, which every message of every task then passes through."""
    if len(text) > _LONGEST_ADDRESS:
        raise ValueError(f"write at most {_LONGEST_ADDRESS:,} characters")
    return text


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _channels(value: object) -> object:
    if isinstance(value, list) and len(value) > _MOST_CHANNELS:
        raise ValueError(f"give at most {_MOST_CHANNELS} channels")
    return _listed(value)


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("write a number")
    return value


Delay = Annotated[
    timedelta, PlainValidator(_duration), BeforeValidator(_in_minutes), PlainSerializer(spell_duration)
]
Span = Annotated[timedelta, PlainValidator(_span), PlainSerializer(spell_duration)]
TimeLimit = Annotated[Span, BeforeValidator(_in_minutes)]
SpanOrOff = Annotated[
    timedelta | Literal[False],
    PlainValidator(lambda value: value is not False and _duration(value)),
    PlainSerializer(lambda value: value is not False and spell_duration(value)),
]
Zone = Annotated[str, AfterValidator(_zone)]
Encoding = Annotated[str, AfterValidator(_encoding)]
Language = Annotated[str, AfterValidator(str.strip), AfterValidator(check_language)]
Count = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(_number)]
Positive = Annotated[int, Field(gt=0, lt=2**31), BeforeValidator(_number)]
Dollars = Annotated[float, Field(ge=0), BeforeValidator(_number)]
Words = Annotated[tuple[str, ...], BeforeValidator(_listed)]
FilePath = Annotated[str, AfterValidator(check_path)]
FilePaths = Annotated[tuple[FilePath, ...], BeforeValidator(_listed)]
Argument = Annotated[str, AfterValidator(check_argument)]
Arguments = Annotated[tuple[Argument, ...], BeforeValidator(_listed)]
Address = Annotated[str, AfterValidator(str.strip), AfterValidator(_short), AfterValidator(_address)]
_Short = Annotated[Argument, AfterValidator(_short)]
Command = Annotated[tuple[Argument, ...], AfterValidator(guard_arguments)]
NamedValues = Annotated[dict[str, _Short], AfterValidator(guard_named_values)]
SecretAddress = Annotated[Address, AfterValidator(guard_channel)]
Channels = Annotated[tuple[Annotated[_Short, AfterValidator(guard_channel)], ...], BeforeValidator(_channels)]

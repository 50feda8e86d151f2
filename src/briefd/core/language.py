"""Which language a task means, whether it gives a code or a name."""

import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

_LONGEST = 60
_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_PLAIN_NAME = re.compile(r"(?:[^\W\d_]|[ (),-])+")
_TRADITIONAL_REGIONS = ("TW", "HK", "MO")
_ADVICE = 'Write a code such as "en", "zh" or "pt-BR", or a name such as "German"'


@dataclass(frozen=True)
class _Language:
    tag: str
    name: str


def check_language(language: str) -> str:
    if _identify(language):
        return language
    near = get_close_matches(language[:_LONGEST].casefold(), _codes_by_name(), n=1, cutoff=0.75)
    hint = f'Did you mean "{near[0].title()}"? ' if near else ""
    raise ValueError(f"unknown language. {hint}{_ADVICE}")


def language_name(language: str) -> str:
    """In English, to tell a model."""
    known = _identify(language)
    return known.name if known else language


def language_tag(language: str | None) -> str | None:
    """As HTML's `lang` takes it."""
    known = _identify(language or "")
    return known.tag if known else None


def _identify(written: str) -> _Language | None:
    written = written.strip()
    if not written or len(written) > _LONGEST:
        return None
    if code := _codes_by_name().get(written.casefold()):
        return _Language(code, _names()[code][0])
    if parts := _TAG.fullmatch(written):
        code, script, region = parts.groups("")
        return _from_tag(code.lower(), script.title(), region.upper())
    return _from_variety(written)


def _from_tag(code: str, script: str, region: str) -> _Language | None:
    if code not in _names():
        return None
    if code == "zh":
        is_traditional = script == "Hant" or (not script and region in _TRADITIONAL_REGIONS)
        code = "zh-Hant" if is_traditional else "zh"
        return _Language(code, _names()[code][0])
    tag, name = "-".join(filter(None, [code, script, region])), _names()[code][0]
    return _Language(tag, name if tag == code else f"{name} ({tag})")


def _from_variety(written: str) -> _Language | None:
    """Such as "Brazilian Portuguese", which a model understands as it stands."""
    if not _PLAIN_NAME.fullmatch(written):
        return None
    codes = [_codes_by_name().get(word) for word in _WORD.findall(written.casefold())]
    known = [code for code in codes if code]
    return _Language(known[-1], written) if known else None


@cache
def _names() -> dict[str, list[str]]:
    return tomllib.loads(files("briefd.core").joinpath("language_names.toml").read_text("utf-8"))


@cache
def _codes_by_name() -> dict[str, str]:
    return {name.casefold(): code for code, names in _names().items() for name in names}

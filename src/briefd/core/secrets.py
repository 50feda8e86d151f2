"""The secrets that this process knows, and two ways to keep them out of what it writes.

`mask` hides them for good, in messages. `seal` swaps each for its name, so that a resumed run
gets its text back exactly although the ledger never held the value.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable
from enum import Enum
from functools import lru_cache, partial
from typing import Any
from urllib.parse import quote

MASK = "***"
# A shorter value would match ordinary words and numbers.
_SHORTEST = 6
_OPENER = "[secret:"
_SEALED = re.compile(r"\[secret:([#\w]*)\]")
_URL_PASSWORD = re.compile(r"(?<=://)([^\s/:@]*):[^\s/@]+@")
_ADDRESS_OR_PARAMETER = re.compile(r"https?://|[\w.-]+=[^\W\d]+\Z")
_NO_TEXT = (int, float, Enum)

_names: dict[str, str] = {}
# Those that are credentials for certain. The others are only private, and may be ordinary words too.
_sure: set[str] = set()
# What was sealed, and is no secret of its own: in earlier releases, or where several overlap.
_former: dict[str, str] = {}


def register(value: str, name: str | None = None, *, is_sure: bool = True) -> None:
    """Treat `value` as a secret from now on. `name` is the variable that it came from."""
    if len(value) < _SHORTEST or value in (_sure if is_sure else _names):
        return
    _names.setdefault(value, name or _digest_name(value))
    if is_sure:
        _sure.add(value)
    for echo in _echoes(value):
        if "\\\\" not in echo:
            register(echo, is_sure=is_sure)


def register_former(value: str) -> None:
    _former.update((_digest_name(spelling), spelling) for spelling in (value, *_echoes(value)))


def holds_a_secret(text: str) -> bool:
    """Also where a private address only begins a longer one."""
    return mask(text) != text or any(value in text for value in _names.copy())


def mask(text: str) -> str:
    text = _replaced(_pattern(), lambda found: found if found == _OPENER else MASK, text)
    return _URL_PASSWORD.sub(rf"\1:{MASK}@", text)


def mask_sealed(text: str) -> str:
    """Also hides what was sealed, whether or not this process knows its value."""
    return mask(_SEALED.sub(lambda found: MASK if found[1] else _OPENER, text))


def mask_credentials(text: str) -> str:
    """For a report, which must read as it was published."""
    return mask_these(text, _sure.copy())


def mask_these(text: str, values: Iterable[str]) -> str:
    present = {value for value in values if len(value) >= _SHORTEST and value in text}
    pattern = "|".join(map(re.escape, sorted(present, key=len, reverse=True)))
    return _replaced(re.compile(pattern), lambda _: MASK, text) if present else text


def mask_all(data: Any) -> Any:
    return _map_text(data, mask)


def seal(data: Any) -> Any:
    """Swap secrets for names. A look-alike in the text is escaped, so that it cannot summon one."""
    return _map_text(data, partial(_replaced, _pattern(), _sealed))


def is_sealed(text: str) -> bool:
    return _SEALED.search(text) is not None


def unseal(data: Any) -> Any:
    values = {"": _OPENER} | _former | {name: value for value, name in _names.items()}

    def restore(found: re.Match[str]) -> str:
        return values.get(found[1]) or os.environ.get(found[1], MASK)

    return _map_text(data, lambda text: _SEALED.sub(restore, text))


def _sealed(found: str) -> str:
    if found == _OPENER:
        return f"{_OPENER}]"
    if found not in _names:  # several that overlap
        _former[_digest_name(found)] = found
    return f"{_OPENER}{_names.get(found) or _digest_name(found)}]"


def _replaced(pattern: re.Pattern[str], replacement: Callable[[str], str], text: str) -> str:
    """Matches that overlap count as one, or the first would leave the rest of the second to be read."""
    if not (found := pattern.search(text)):
        return text
    pieces, done = [], 0
    while found:
        start, end = found.span()
        while found and found.start() < end:
            end = max(end, found.end())
            found = pattern.search(text, found.start() + 1)
        pieces += [text[done:start], replacement(text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def _pattern() -> re.Pattern[str]:
    return _pattern_for(len(_names), len(_sure))


@lru_cache(maxsize=1)
def _pattern_for(*counts: int) -> re.Pattern[str]:
    """Secrets are only ever added. Clearing a cache would miss a pattern that another thread is still making."""
    longest_first = sorted([*_names, _OPENER], key=len, reverse=True)
    return re.compile("|".join(map(_as_pattern, longest_first)))


def _as_pattern(value: str) -> str:
    """A private address or a `key=word` may be how another begins, so it counts only where it ends."""
    may_go_on = value not in _sure and _ADDRESS_OR_PARAMETER.match(value)
    return re.escape(value) + (r"(?![\w/%~-]|\.\w)" if may_go_on else "")


def _echoes(value: str) -> tuple[str, str]:
    return quote(value, safe="%", errors="replace"), json.dumps(value)[1:-1]


def _digest_name(value: str) -> str:
    return "#" + hashlib.sha256(value.encode(errors="replace")).hexdigest()[:8]


def _map_text(data: Any, change: Callable[[str], str]) -> Any:
    """A dataclass becomes a dict. The names of its fields, and enums, are our own words and hold no secret."""
    if type(data) is str:
        return change(data)
    if data is None or isinstance(data, _NO_TEXT):
        return data
    if isinstance(data, str):
        return change(data)
    if isinstance(data, dict):
        return {_map_text(key, change): _map_text(value, change) for key, value in data.items()}
    if isinstance(data, (list, tuple)):
        return [_map_text(value, change) for value in data]
    if hasattr(data, "__dataclass_fields__"):
        return {name: _map_text(value, change) for name, value in vars(data).items()}
    return data

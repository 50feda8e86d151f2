"""Reading a server's JSON without trusting its shape: whatever is absent or mistyped reads as empty."""

import json
from typing import Any

Json = dict[str, Any]

_DECODER = json.JSONDecoder(strict=False)
# The decoder takes more, which would overflow the stack of whatever walks the value later.
_DEEPEST = 200


def decoded(text: str | bytes) -> object:
    """The value of JSON text, or None if it is not JSON or is nested too deeply."""
    try:
        value = _DECODER.decode(text if isinstance(text, str) else text.decode("utf-8", "surrogatepass"))
    except (ValueError, RecursionError):
        return None
    is_too_short_to_be_deep = len(text) <= 2 * _DEEPEST
    return value if is_too_short_to_be_deep or not is_too_deep(value) else None


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        containers = [each for each in level if isinstance(each, dict | list)]
        if not containers:
            return False
        level = [
            inner for each in containers for inner in (each.values() if isinstance(each, dict) else each)
        ]
    return True


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object) -> int:
    return int(value) if isinstance(value, int | float) and 0 < value < 2**31 else 0

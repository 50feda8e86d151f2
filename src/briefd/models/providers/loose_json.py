"""Reading a server's JSON without trusting its shape: whatever is absent or mistyped reads as empty."""

import json
from typing import Any

Json = dict[str, Any]

_DECODER = json.JSONDecoder(strict=False)


def decoded(text: str | bytes) -> object:
    """The value of JSON text, or None if it is not JSON."""
    try:
        return _DECODER.decode(text if isinstance(text, str) else text.decode("utf-8", "surrogatepass"))
    except (ValueError, RecursionError):
        return None


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object) -> int:
    return int(value) if isinstance(value, int | float) and 0 < value < 2**31 else 0

"""JSON whose numbers keep their digits: a price of 29.90 is not written as 29.9."""

import json
from decimal import Decimal
from typing import Any

from briefd.core.text import whole_characters


def load_json(text: str) -> Any:
    return json.loads(text, strict=False, parse_float=Decimal, parse_constant=Decimal)


def load_json_lines(text: str) -> list[Any] | None:
    """None unless each line is a record."""
    lines = [line for line in text.split("\n") if line.strip()]
    if not lines or not all(line.lstrip().startswith("{") for line in lines):
        return None
    try:
        return [load_json(line) for line in lines]
    except ValueError:
        return None


def dump_json(value: Any) -> str:
    """On one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{dump_json(key)}: {dump_json(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(dump_json, value)) + "]"
    if isinstance(value, Decimal):
        return str(value)
    return whole_characters(json.dumps(value, ensure_ascii=False))

"""Telling what shape a call's arguments have, and mending a shape without touching a value."""

import json
import re
from enum import Enum, auto
from typing import Any

from briefd.models.loose_json import is_too_deep

_FENCE = re.compile(r"```[a-zA-Z]*\s*(.*?)(?:```)?", re.DOTALL)
_TOKEN = re.compile(r"""\s*("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[{}\[\]:,]|[\w.+-]+)""", re.DOTALL)
_SKELETON_TOKEN = re.compile(r'"@\d+"|\S')
_MARKS = set("{}[]:,")
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
# json_repair slows down sharply on long input, and no honest slip has this many parts.
_MOST_TOKENS = 10_000


class Shape(Enum):
    STRICT = auto()
    EMPTY = auto()
    DECODED = auto()
    SLIPPED = auto()
    UNCLOSED = auto()
    BROKEN = auto()


def read_shape(raw: object) -> tuple[set[Shape], dict[str, Any]]:
    """Every shape that applies, and the arguments, which mean nothing if the shape is broken."""
    if raw is None or (isinstance(raw, str) and not raw.strip()):
        return {Shape.EMPTY}, {}
    try:
        if isinstance(raw, str):
            shapes, arguments = _read_text(raw.strip())
        else:
            shapes, arguments = {Shape.DECODED}, _strict_object(json.dumps(raw))
    except (ValueError, RecursionError):
        return {Shape.BROKEN}, {}
    return shapes if arguments else shapes | {Shape.EMPTY}, arguments


def _read_text(text: str) -> tuple[set[Shape], dict[str, Any]]:
    try:
        return {Shape.STRICT}, _strict_object(text)
    except json.JSONDecodeError:
        fenced = _FENCE.fullmatch(text)
        return _repair(_tokens(fenced[1].rstrip() if fenced else text))


def _strict_object(text: str) -> dict[str, Any]:
    value = json.loads(text, object_pairs_hook=_without_rival_keys)
    if not isinstance(value, dict):
        raise ValueError("not an object")
    if is_too_deep(value):
        raise ValueError("nested too deeply")
    # Raises for NaN, infinities and half a surrogate pair, which no file or request can hold.
    json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    return value


def _without_rival_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs) and any(merged[key] != value for key, value in pairs):
        raise ValueError("one key with two values")
    return merged


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    position = 0
    while position < len(text):
        found = _TOKEN.match(text, position)
        if not found or len(tokens) > _MOST_TOKENS:
            raise ValueError("an open string, or a stray character")
        tokens.append(found[1])
        position = found.end()
    return tokens


def _repair(tokens: list[str]) -> tuple[set[Shape], dict[str, Any]]:
    """json_repair changes values, so it sees only a skeleton, and its answer is checked against that."""
    from json_repair import repair_json

    if tokens[:1] != ["{"]:
        tokens = ["{", *tokens]
    unclosed = tokens.count("{") > tokens.count("}")
    if unclosed and re.match(r"[{,\d.+-]", tokens[-1]):
        raise ValueError("more may have been meant to follow")
    skeleton = [token if token in _MARKS else f'"@{place}"' for place, token in enumerate(tokens)]
    mended = _SKELETON_TOKEN.findall(repair_json("".join(skeleton)))
    if mended != _without_trailing_commas(skeleton) + ["}"] * unclosed:
        raise ValueError("the repair did more than close the object and drop trailing commas")
    text = "".join(part if part in _MARKS else _literal(tokens, int(part[2:-1])) for part in mended)
    return {Shape.UNCLOSED if unclosed else Shape.SLIPPED}, _strict_object(text)


def _without_trailing_commas(skeleton: list[str]) -> list[str]:
    following = [*skeleton[1:], ""]
    return [
        part
        for part, after in zip(skeleton, following, strict=True)
        if part != "," or after not in ("}", "]")
    ]


def _literal(tokens: list[str], place: int) -> str:
    """One key or value, spelled as JSON."""
    token = tokens[place]
    if token[0] == "'":
        swapped = {"\\'": "'", '"': '\\"'}
        inside = re.sub(r'\\.|"', lambda found: swapped.get(found[0], found[0]), token[1:-1], flags=re.DOTALL)
        token = f'"{inside}"'
    if token[0] == '"':
        return json.dumps(json.loads(token, strict=False))
    is_key = tokens[place + 1 : place + 2] == [":"]
    return json.dumps(token) if is_key else _PYTHON_WORDS.get(token, token)

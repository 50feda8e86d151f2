"""The one judge of tool-call arguments, for every provider."""

import json
import re
from dataclasses import dataclass
from typing import Any

from briefd.core.outcomes import Cause
from briefd.models.argument_repair import Shape, read_shape
from briefd.models.ending import Ending, State

_PATH = re.compile(
    r"""\s*+(?:```\w*\s*+)?\{?\s*(?:"append"\s*:\s*\w+\s*,\s*)?"path"\s*:\s*"([^"\\]+)"\s*[,}]"""
)


@dataclass(frozen=True)
class Loaded:
    arguments: dict[str, Any]
    # The text for the history.
    text: str
    repaired: bool


@dataclass(frozen=True)
class Refused:
    cause: Cause


def load_arguments(raw: object, ending: Ending, *, has_parameters: bool = True) -> Loaded | Refused:
    """Run, repair or refuse. A cut can only have reached a reply's last call; judge the others as clean."""
    endings_that_allow = {
        Shape.STRICT: {State.CLEAN, State.ABSENT, State.CUT},
        Shape.EMPTY: {State.CLEAN} if has_parameters else {State.CLEAN, State.ABSENT},
        Shape.DECODED: {State.CLEAN},
        Shape.SLIPPED: {State.CLEAN, State.ABSENT},
        Shape.UNCLOSED: {State.CLEAN},
        Shape.BROKEN: set(),
    }
    shapes, arguments = read_shape(raw)
    if not all(ending.state in endings_that_allow[shape] for shape in shapes):
        return Refused(ending.cause or Cause.MALFORMED_ARGUMENTS)
    text = (
        raw
        if shapes == {Shape.STRICT} and isinstance(raw, str)
        else json.dumps(arguments, ensure_ascii=False)
    )
    return Loaded(arguments, text, repaired=bool(shapes & {Shape.SLIPPED, Shape.UNCLOSED}))


def as_text(raw: object) -> str:
    return raw if isinstance(raw, str) else json.dumps(raw, ensure_ascii=False)


def excerpt(text: str) -> str:
    """The first 120 and the last 80 characters."""
    return text if len(text) <= 200 else f"{text[:120]} … {text[-80:]}"


def path_in(raw: object) -> str | None:
    """The path that a refused call was aimed at, where it opens with a whole one."""
    if isinstance(raw, dict):
        # A server that decodes a cut call closes its last value, so only an earlier one is whole.
        return raw["path"] if "path" in list(raw)[:-1] and isinstance(raw["path"], str) else None
    found = _PATH.match(as_text(raw))
    return found[1] if found else None

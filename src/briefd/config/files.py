"""Reading TOML into typed tables, with messages that name the file, the key and the fix."""

import codecs
import io
import json
import os
import re
import stat
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from briefd.config.toml_shape import TOO_DEEP, TOO_LARGE_A_NUMBER, excess_in_text, excess_in_values
from briefd.config.windows_paths import USE_SINGLE_QUOTES, has_stray_backslash
from briefd.core.errors import ConfigError
from briefd.core.text import one_line, suggestion

LARGEST_FILE = 4 * 1024 * 1024
# A wrong value under one of these keys may be a credential, so it is not repeated.
_PRIVATE_KEYS = {"notify", "alert", "ping", "headers", "env", "database_url", "api_key_env"}
_ADVICE = {
    "int_parsing": "write a whole number in plain digits, such as 8192",
    "int_from_float": "write a whole number in plain digits, such as 8192",
    "float_parsing": "write a number in plain digits, such as 0.5",
    "bool_parsing": "write true or false",
    "string_type": "write text in quotes",
    "tuple_type": 'write a list, such as ["a", "b"]; a list of tables is headed [[name]]',
    "string_too_short": "write some text",
    "dict_type": "write a table of keys and values",
    "model_type": "write a table of keys and values",
}


class Table(BaseModel):
    """A TOML table that allows no unknown key."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def written_keys(cls) -> list[str]:
        """Without those that briefd fills in, such as a task's name."""
        return [name for name, field in cls.model_fields.items() if not field.exclude]


T = TypeVar("T", bound=Table)


def is_there(file: Path) -> bool:
    """True also of what cannot be looked at, so that reading it says why."""
    try:
        file.stat()
    except OSError as error:
        return not isinstance(error, (FileNotFoundError, NotADirectoryError))
    return True


def read_text(file: Path) -> str:
    """UTF-8, or UTF-16 that says so. A guessed code page could change a path or a filter unseen."""
    content = _read_bytes(file)
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        text = io.StringIO(content.decode(encoding), newline=None).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError(
            f"{file}: line {line} is not UTF-8 text. It may be in a code page such as GBK, which Notepad "
            'calls "ANSI". Save it as UTF-8.'
        ) from error
    if "\0" in text[:2]:
        raise ConfigError(f"{file}: UTF-32, or UTF-16 without a byte order mark. Save it as UTF-8.")
    return text


def _read_bytes(file: Path) -> bytes:
    try:
        # Opening a pipe would wait for its writer, perhaps for ever.
        if not (stat.S_ISREG(file.stat().st_mode) or file.resolve() == Path(os.devnull)):
            raise ConfigError(f"{file}: a folder, pipe or device. Put a plain text file in its place.")
        if file.stat().st_size > LARGEST_FILE:
            raise ConfigError(f"{file}: larger than 4 MB. Keep long text in a file of its own, as a source.")
        return file.read_bytes()
    except OSError as error:
        raise ConfigError(f"{file}: cannot be read: {error.strerror}.") from error


def read_toml(file: Path) -> dict[str, Any]:
    return parse_toml(read_text(file), file)


def parse_toml(text: str, file: Path) -> dict[str, Any]:
    if excess := excess_in_text(text):
        raise ConfigError(f"{file}: {excess}")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason = one_line(str(error), 200)
        raise ConfigError(f"{file}: not valid TOML: {reason}.{_syntax_advice(text, str(error))}") from error
    except RecursionError:
        raise ConfigError(f"{file}: {TOO_DEEP}") from None
    except ValueError:  # Python reads no integer of thousands of digits
        raise ConfigError(f"{file}: {TOO_LARGE_A_NUMBER}") from None
    if excess := excess_in_values(document):
        raise ConfigError(f"{file}: {excess}")
    return document


def validate(shape: type[T], table: object, place: object) -> T:
    try:
        return shape.model_validate(table)
    except ValidationError as error:
        mistakes = " ".join(_describe(shape, mistake) for mistake in error.errors()[:5])
        raise ConfigError(f"{place}: {mistakes}") from None


def _syntax_advice(text: str, error: str) -> str:
    """Name the key on the offending line. The rest of the line could be a secret."""
    position = re.search(r"\(at line (\d+), column \d+\)$", error)
    line = text.split("\n")[int(position[1]) - 1] if position else text.rpartition("\n")[2]
    if line.startswith("```"):
        return " That line is a Markdown fence, as around an example in a chat. Remove both fences."
    if has_stray_backslash(line):
        return f" That line has a backslash in double quotes, where it starts an escape. {USE_SINGLE_QUOTES}"
    if "\N{IDEOGRAPHIC SPACE}" in line or "\N{FULLWIDTH EQUALS SIGN}" in line:
        return " That line holds a full-width space or sign. Outside quotes, type plain ones."
    if "\N{NO-BREAK SPACE}" in line:
        return " That line holds a no-break space, as text from a web page does. Type a plain one."
    key, equals, value = (part.strip() for part in line.partition("="))
    if not equals or not key.isidentifier() or len(key) > 80:
        return ""
    shown = key if key in _PRIVATE_KEYS or len(value) > 12 else f"{key} = {value}"
    return (
        f" Look at `{shown}`: text takes straight quotes (single ones around a Windows path), "
        "a number plain digits, and a switch true or false."
    )


def _describe(shape: type[Table], mistake: ErrorDetails) -> str:
    path = mistake["loc"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    key = one_line(key, 120)
    kind, value = mistake["type"], mistake["input"]
    if kind == "extra_forbidden":
        return f'unknown key "{key}". {_key_advice(shape, path)}'
    if kind == "missing":
        return f'the key "{key}" is missing.'
    if kind == "literal_error":
        advice = suggestion(str(value)[:80], mistake["ctx"]["expected"].split("'")[1::2])
    else:
        advice = _ADVICE.get(kind) or mistake["msg"].removeprefix("Value error, ")
        advice += "" if advice.endswith((".", "?")) else "."
    if not path:
        return advice
    if isinstance(value, dict) or _PRIVATE_KEYS.intersection(path):
        return f"{key}: {advice}"
    return f"{key} = {one_line(json.dumps(value, default=str, ensure_ascii=False), 80)}: {advice}"


def _key_advice(shape: type[Table], path: tuple[int | str, ...]) -> str:
    inner = shape
    for part in path[:-1]:
        if part in inner.model_fields:
            inner = next(_tables_in(inner.model_fields[str(part)].annotation), inner)
    if inner is not shape and path[-1] in shape.model_fields:
        return "It belongs at the top of the file, above the first [table]."
    return suggestion(str(path[-1])[:80], inner.written_keys())


def _tables_in(annotation: object) -> Iterator[type[Table]]:
    if isinstance(annotation, type) and issubclass(annotation, Table):
        yield annotation
    for argument in get_args(annotation):
        yield from _tables_in(argument)

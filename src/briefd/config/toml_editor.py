"""Changing a card or a task in its file. Comments and order stay, and the file is replaced whole."""

import tomllib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomli_w
import tomlkit
from filelock import FileLock
from tomlkit.items import Table

from briefd.config.files import is_there, parse_toml, read_text
from briefd.config.home import Home
from briefd.config.toml_shape import statements
from briefd.core.disk import using_disk, write_whole
from briefd.core.errors import ConfigError

# A dotted name, such as ("models", "fast", "max_tokens"). The empty one is the top of the file.
Dotted = tuple[str, ...]
_ENCODINGS = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be", BOM_UTF8: "utf-8", b"": "utf-8"}


class TomlEditor:
    """Makes each change to the text and to its values, and saves only if the two still agree."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._text = read_text(file) if is_there(file) else ""
        self.values = parse_toml(self._text, file)

    def set(self, table: Dotted, values: Mapping[str, Any]) -> None:
        """Give keys of a table these values. A table that is not there is added at the end."""
        if self._text.strip() and _find(self.values, table) is not None:
            self._text = _with_values(self._text, table, values)
        else:
            self._text = _with_table(self._text, table, values)
        inner = self.values
        for name in table:
            inner = inner.setdefault(name, {})
        inner.update(values)

    def remove(self, name: Dotted) -> None:
        """Drop a key, or a table with all its keys."""
        self._text = _without(self._text, name)
        del _find(self.values, name[:-1])[name[-1]]

    def save(self, layout_advice: str = "Change it by hand.") -> None:
        if not self._says_what_was_meant():
            raise ConfigError(f"{self.file}: cannot change it safely as it is laid out. {layout_advice}")
        parse_toml(self._text, self.file)  # which refuses what is past a limit
        write_whole(self.file, self._encoded())

    def _says_what_was_meant(self) -> bool:
        try:
            written = tomllib.loads(self._text)
        except tomllib.TOMLDecodeError:
            return False
        # A table that only the headings of its subtables named is gone with the last of them.
        emptied: dict[str, Any] = {name: {} for name, value in self.values.items() if value == {}}
        return emptied | written == self.values

    def _encoded(self) -> bytes:
        """With the encoding, the byte order mark and the line endings that the user's editor gave it."""
        old = self.file.read_bytes() if self.file.exists() else b""
        mark = next(mark for mark in _ENCODINGS if old.startswith(mark))
        newline = "\r\n" if "\r\n".encode(_ENCODINGS[mark]) in old else "\n"
        return mark + self._text.replace("\n", newline).encode(_ENCODINGS[mark])


@contextmanager
def editing(home: Home, file: Path, *, new: bool = False) -> Iterator[TomlEditor]:
    """No other briefd process edits the home's files meanwhile."""
    with using_disk(file), FileLock(home.state / "edits.lock"):
        if new and is_there(file):
            raise ConfigError(f"{file} exists already. Edit it, or choose another name.")
        yield TomlEditor(file)


def _find(document: Any, name: Dotted) -> Any:
    for part in name:
        document = document.get(part) if isinstance(document, Mapping) else None
    return document


def _with_table(text: str, table: Dotted, values: Mapping[str, Any]) -> str:
    for name in reversed(table):
        values = {name: values}
    added = tomli_w.dumps(values, multiline_strings=True)
    if tomllib.loads(added) != values:  # a string of several lines loses its carriage returns
        added = tomli_w.dumps(values)
    return f"{text.rstrip()}\n\n{added}" if text.strip() else added


def _with_values(text: str, table: Dotted, values: Mapping[str, Any]) -> str:
    # A table is written anew, inline. Replacing one with a heading would lose the comments below it.
    for name, value in values.items():
        if isinstance(value, dict):
            text = _without(text, (*table, name))
    text, tables_below = (text, "") if table else _split_after_top_keys(text)
    document = tomlkit.parse(text)
    edited = _find(document, table)
    if edited is None:
        return _with_table(text, table, values)
    # tomlkit counts the comments above the next table as this one's, and would add a key below them.
    trailing = []
    while isinstance(edited, Table) and edited.value.body and edited.value.body[-1][0] is None:
        trailing.append(edited.value.body.pop())
    for name, value in values.items():
        edited[name] = _inline(value) if isinstance(value, dict) else value
    if trailing:
        edited.value.body.extend(reversed(trailing))
    return tomlkit.dumps(document) + tables_below


def _split_after_top_keys(text: str) -> tuple[str, str]:
    position = end = 0
    for statement, names in _statements(text):
        if statement.lstrip().startswith("["):
            break
        position += len(statement)
        end = position if names else end
    return text[:end], text[end:]


def _without(text: str, unwanted: Dotted) -> str:
    """By statements, since tomlkit would drop the next table's comments."""
    heading: Dotted = ()
    kept = []
    for statement, names in _statements(text):
        if statement.lstrip().startswith("["):
            heading, names = names, ()
        elif not names:
            kept.append(statement)
            continue
        if (heading + names)[: len(unwanted)] != unwanted:
            kept.append(statement)
    return "".join(kept)


def _inline(values: dict[str, Any]) -> object:
    table = tomlkit.inline_table()
    table.update(values)
    return table


def _statements(text: str) -> Iterator[tuple[str, Dotted]]:
    """Each heading, assignment, comment or blank line, with the dotted name that it defines."""
    for statement in statements(text):
        yield statement, _names(tomllib.loads(statement))


def _names(parsed: object) -> Dotted:
    if not isinstance(parsed, dict) or len(parsed) != 1:
        return ()
    ((name, inner),) = parsed.items()
    return (name, *_names(inner))

"""Changing a card or a task in its file. Comments and order stay, and the file is replaced whole."""

import hashlib
import tomllib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomli_w
import tomlkit
from filelock import FileLock
from tomlkit.items import Table

from briefd.config.files import LARGEST_FILE, is_there, parse_toml, read_text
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
        # That of the file as it was read.
        self.version = version_of(self._text)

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

    def append(self, name: str, entries: Sequence[Any]) -> None:
        """Add to a list at the top of the file. A new list of tables gets a `[[name]]` for each."""
        old = self.values.get(name)
        if not isinstance(old, list | None):
            self.set((), {name: [old]})
        if isinstance(entries[0], dict) and (old is None or _blocks(self._text, name)):
            self._text = "\n".join(
                [f"{self._text.rstrip()}\n", *(_block(name, each) for each in entries)]
            ).lstrip("\n")
            self.values.setdefault(name, [])
        else:
            if old is None:
                self.set((), {name: []})
            with self._inline_list(name) as listed:
                listed.extend(_inline(each) if isinstance(each, dict) else each for each in entries)
                listed.multiline(True)
        self.values[name] = [*self.values[name], *entries]

    def remove_entries(self, name: str, positions: Collection[int]) -> None:
        """Of a list at the top of the file. The key goes with its last entry."""
        if not positions:
            return
        last_first, unwanted = sorted({*positions}, reverse=True), {*positions}
        if not isinstance(self.values[name], list) or len(self.values[name]) == len(unwanted):
            self.remove((name,))
            return
        if blocks := _blocks(self._text, name):
            for position in last_first:
                self._rewrite(blocks[position], lambda block: _without(block, (name,)))
        else:
            with self._inline_list(name) as listed:
                for position in last_first:
                    del listed[position]
        self.values[name] = [each for at, each in enumerate(self.values[name]) if at not in unwanted]

    def set_in_entry(self, name: str, position: int, key: str, value: Any) -> None:
        """Change one table of a list at the top of the file. None drops the key."""

        def changed(block: str) -> str:
            heading, _, body = block.partition("\n")
            if value is None or isinstance(value, dict):
                heading, _, body = _without(block, (name, key)).partition("\n")
            return f"{heading}\n{body if value is None else _with_values(body, (), {key: value})}"

        entry = self.values[name][position]
        if blocks := _blocks(self._text, name):
            self._rewrite(blocks[position], changed)
        else:
            with self._inline_list(name) as listed:
                if value is None:
                    del listed[position][key]
                else:
                    listed[position][key] = _inline(value) if isinstance(value, dict) else value
        if value is None:
            del entry[key]
        else:
            entry[key] = value

    def checked_text(self, layout_advice: str = "Change it by hand.") -> str:
        if not self._says_what_was_meant():
            raise ConfigError(f"{self.file}: cannot change it safely as it is laid out. {layout_advice}")
        if len(self._encoded()) > LARGEST_FILE:
            raise ConfigError(f"{self.file} would be larger than 4 MB. Keep long text in a source.")
        parse_toml(self._text, self.file)  # which refuses what is past a limit
        return self._text

    def save(self, layout_advice: str = "Change it by hand.") -> None:
        self.checked_text(layout_advice)
        write_whole(self.file, self._encoded())

    def _rewrite(self, part: slice, change: Callable[[str], str]) -> None:
        self._text = self._text[: part.start] + change(self._text[part]) + self._text[part.stop :]

    @contextmanager
    def _inline_list(self, name: str) -> Iterator[Any]:
        top, tables_below = _split_after_top_keys(self._text)
        document = tomlkit.parse(top)
        yield document[name]
        self._text = tomlkit.dumps(document) + tables_below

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


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@contextmanager
def edit_lock(home: Home, file: Path) -> Iterator[None]:
    """No other briefd process edits the home's files meanwhile."""
    with using_disk(file), FileLock(home.state / "edits.lock"):
        yield


@contextmanager
def editing(home: Home, file: Path, *, new: bool = False) -> Iterator[TomlEditor]:
    with edit_lock(home, file):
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


def _blocks(text: str, name: str) -> list[slice]:
    """Where each `[[name]]` stands, with all up to the next."""
    starts, position = [], 0
    for statement, names in _statements(text):
        if statement.lstrip().startswith("[[") and names == (name,):
            starts.append(position)
        position += len(statement)
    return [slice(start, stop) for start, stop in pairwise([*starts, len(text)])]


def _block(name: str, values: Mapping[str, Any]) -> str:
    inline = {key: _inline(value) if isinstance(value, dict) else value for key, value in values.items()}
    return f"[[{name}]]\n{tomlkit.dumps(inline)}"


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

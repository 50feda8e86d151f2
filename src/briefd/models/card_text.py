"""Edits to the text of a cards file that leave its comments and its order as they are."""

import io
import tomllib
from collections.abc import Iterator
from typing import Any

import tomli_w
import tomlkit
from tomlkit.items import Table


def with_card(text: str, key: str, fields: dict[str, Any]) -> str:
    card = tomli_w.dumps({"models": {key: fields}})
    return f"{text.rstrip()}\n\n{card}" if text.strip() else card


def with_fields(text: str, key: str, fields: dict[str, Any]) -> str:
    # A table is written anew, inline. Replacing one with a heading would lose the comments below it.
    for name, value in fields.items():
        if isinstance(value, dict):
            text = without(text, key, name)
    document: Any = tomlkit.parse(text)
    if (card := document.get("models", {}).get(key)) is None:
        return with_card(text, key, fields)
    # tomlkit counts the comments above the next card as this one's, and would add a field below them.
    trailing = []
    while isinstance(card, Table) and card.value.body and card.value.body[-1][0] is None:
        trailing.append(card.value.body.pop())
    for name, value in fields.items():
        card[name] = _inline(value) if isinstance(value, dict) else value
    if trailing:
        card.value.body.extend(reversed(trailing))
    return tomlkit.dumps(document)


def without(text: str, key: str, *field: str) -> str:
    """Drop a card, or one field of it. By statements, since tomlkit would drop the next card's comments."""
    unwanted = ("models", key, *field)
    heading: tuple[str, ...] = ()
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


def _statements(text: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each heading, assignment, comment or blank line, with the dotted name that it defines."""
    statement = ""
    for line in io.StringIO(text):
        statement += line
        try:
            parsed = tomllib.loads(statement)
        except tomllib.TOMLDecodeError:
            continue  # Its value goes on in the next line.
        yield statement, _names(parsed)
        statement = ""


def _names(parsed: object) -> tuple[str, ...]:
    if not isinstance(parsed, dict) or len(parsed) != 1:
        return ()
    ((name, inner),) = parsed.items()
    return (name, *_names(inner))

"""Rewriting an MCP server's schema in a form that providers take.

The result only guides the model. It may allow more than the server's own, against which arguments are checked.
"""

import json
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any
from urllib.parse import unquote

from briefd.models.loose_json import Json, string, table, tables

# In characters. Inlining may grow a schema to this size, or to twice its own.
LARGEST_SCHEMA = 20_000
# How many references deep to inline. The first that fits is taken.
_DEPTHS = (16, 8, 5, 3, 2, 1, 0)
_DEEPEST_NESTING = 40

# The keywords that hold one schema, a list of them, and a table of them.
_ONE = ("items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else")
_LISTS = ("allOf", "anyOf", "oneOf", "prefixItems")
_TABLES = ("properties", "patternProperties")
_LEFT_OUT = (
    *(
        "$ref",
        "$defs",
        "definitions",
        "$schema",
        "$id",
        "$anchor",
        "$dynamicRef",
        "$dynamicAnchor",
        "$comment",
    ),
    *("additionalItems", "unevaluatedItems", "unevaluatedProperties", "dependencies", "dependentSchemas"),
)
_NOT_AT_THE_TOP = ("anyOf", "oneOf", "enum", "const", "not", "if", "then", "else")
# Before draft 6 these were flags. Anthropic takes draft 2020-12 only.
_ONCE_FLAGS = ("required", "exclusiveMinimum", "exclusiveMaximum")


class SchemaTooLarge(Exception):
    pass


def portable(schema: Json) -> Json:
    """One object with its properties listed, and without references."""
    room = max(LARGEST_SCHEMA, 2 * len(json.dumps(schema)))
    for depth in _DEPTHS:
        try:
            return _one_object(_Inliner(schema, depth, room).inlined(schema, _Place((id(schema),))))
        except SchemaTooLarge:
            continue
    raise SchemaTooLarge


@dataclass(frozen=True)
class _Place:
    # The identities of the schemas that are being inlined around this one.
    inside: tuple[int, ...]
    # The references that led here. Those that make up the list of arguments itself are always followed.
    references: int = 0
    is_in_an_argument: bool = False
    nesting: int = 0

    def under(self, keyword: str) -> "_Place":
        is_in_an_argument = self.is_in_an_argument or keyword not in _LISTS
        return replace(self, is_in_an_argument=is_in_an_argument, nesting=self.nesting + 1)

    def within(self, target: Json) -> "_Place":
        references = self.references + self.is_in_an_argument
        return _Place((*self.inside, id(target)), references, self.is_in_an_argument, self.nesting + 1)


class _Inliner:
    def __init__(self, root: Json, depth: int, room: int) -> None:
        self._root = root
        self._depth = depth
        self._room = room

    def inlined(self, value: object, place: _Place) -> Json:
        schema = _in_todays_draft(table(value))
        if place.nesting > _DEEPEST_NESTING:
            return self._outline(schema)
        own = {key: self._keyword(key, each, place) for key, each in schema.items() if key not in _LEFT_OUT}
        self._spend({})
        parts = own.pop("allOf", [])
        if "$ref" in schema:
            parts.append(self._referred(string(schema["$ref"]), place))
        if not place.is_in_an_argument:
            parts = [_one_object(part) for part in parts]  # or one part's choice would replace another's
        return _with_items(reduce(_both, [*parts, own]))

    def _keyword(self, keyword: str, value: object, place: _Place) -> Any:
        below = place.under(keyword)
        if keyword in _TABLES:
            self._spend(list(table(value)))
            return {name: self.inlined(each, below) for name, each in table(value).items()}
        if keyword in _LISTS:
            return [self.inlined(each, below) for each in tables(value)]
        if keyword in _ONE and isinstance(value, dict):
            return self.inlined(value, below)
        self._spend({keyword: value})
        return value

    def _referred(self, reference: str, place: _Place) -> Json:
        target = _pointed_at(reference, self._root)
        within = place.within(target)
        if id(target) in place.inside or within.references > self._depth:
            return self._outline(target)
        return self.inlined(target, within)

    def _outline(self, schema: Json) -> Json:
        """What stands for a schema that holds itself, or that there is no room for."""
        outline = _with_items({"type": schema["type"]}) if "type" in schema else {}
        self._spend(outline)
        return outline

    def _spend(self, written: object) -> None:
        self._room -= len(json.dumps(written))
        if self._room < 0:
            raise SchemaTooLarge


def _pointed_at(reference: str, root: Json) -> Json:
    """A reference to another document, or to nothing, allows any value."""
    start, *steps = unquote(reference).split("/")
    found: object = root if start == "#" else None
    for step in steps:
        children = (
            {str(at): each for at, each in enumerate(found)} if isinstance(found, list) else table(found)
        )
        found = children.get(step.replace("~1", "/").replace("~0", "~"))
    return table(found)


def _in_todays_draft(schema: Json) -> Json:
    current = {
        key: value for key, value in schema.items() if not (key in _ONCE_FLAGS and isinstance(value, bool))
    }
    if "required" in current:
        current["required"] = _required(current)
    if isinstance(current.get("items"), list):
        current["prefixItems"] = current.pop("items")
    return current


def _with_items(schema: Json) -> Json:
    """OpenAI and Gemini refuse an array that does not say what it holds."""
    kinds = schema.get("type")
    is_array = "array" in kinds if isinstance(kinds, list) else kinds == "array"
    if not is_array or "items" in schema:
        return schema
    # Naming a tuple's members again would double the schema at each level of nesting.
    members = [{"type": each["type"]} for each in schema.get("prefixItems", ()) if "type" in each]
    return schema | {"items": _either([_with_items(each) for each in members]) if members else {}}


def _required(schema: Json) -> list[str]:
    names = schema.get("required")
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def _both(first: Json, second: Json) -> Json:
    """Where the two set the same limit, the second's stands."""
    both = first | second
    if "properties" in first and "properties" in second:
        earlier = first["properties"]
        later = {name: _both(earlier.get(name, {}), each) for name, each in second["properties"].items()}
        both["properties"] = earlier | later
    if "required" in both:
        both["required"] = list(dict.fromkeys(_required(first) + _required(second)))
    return both


def _either(schemas: list[Json]) -> Json:
    distinct = list({json.dumps(each, sort_keys=True): each for each in schemas}.values())
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _one_object(schema: Json) -> Json:
    flat = {key: value for key, value in schema.items() if key not in _NOT_AT_THE_TOP}
    cases = [table(schema.get(keyword)).get("properties", {}) for keyword in ("then", "else")]
    own = schema.get("properties", {})
    conditional = {name: each for case in cases for name, each in case.items() if name not in own}
    flat |= {"type": "object", "properties": own | conditional}
    for keyword in ("anyOf", "oneOf"):
        if branches := schema.get(keyword):
            flat = _with_choice(flat, [_one_object(branch) for branch in branches])
    return flat


def _with_choice(schema: Json, branches: list[Json]) -> Json:
    """It offers the properties of every branch, requires what all of them do, and tells the rest in words."""
    offered: dict[str, list[Json]] = {}
    for branch in branches:
        for name, each in branch["properties"].items():
            offered.setdefault(name, []).append(each)
    own = schema["properties"]
    properties = own | {name: _either(forms) for name, forms in offered.items() if not own.get(name)}
    needs = [_required(branch) for branch in branches]
    always = [name for name in needs[0] if all(name in each for each in needs)]
    flat = _both(schema, {"required": always}) | {"properties": properties}
    sets = dict.fromkeys(" and ".join(name for name in each if name not in always) for each in needs)
    if "" not in sets:
        flat["description"] = f"{string(schema.get('description'))} Give {', or '.join(sets)}.".strip()
    return flat

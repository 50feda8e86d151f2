"""Narrowing a tool's schema to the part of JSON Schema that Gemini takes. It refuses any other keyword."""

import json

from briefd.models.loose_json import Json, string, table, tables

# By type. Gemini refuses these too on a schema of another type.
_LIMITS = {
    "string": ("minLength", "maxLength", "pattern"),
    "number": ("minimum", "maximum"),
    "integer": ("minimum", "maximum"),
    "array": ("minItems", "maxItems"),
}
_TYPE_OF_VALUE = {bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
# What the model should still know, though the schema cannot hold it.
_TOLD_IN_WORDS = ("enum", "format", "default", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")


def for_gemini(schema: Json) -> Json:
    """`schema` has no references and no `allOf`. Null is left out, since a null argument counts as not given."""
    choices = [_of_one_type(each) for each in _choices(schema) if each["type"] != "null"]
    if len(choices) > 1:
        return {"anyOf": choices}
    return choices[0] if choices else {"type": "string"}


def _choices(schema: Json) -> list[Json]:
    """Schemas of one type each. Nothing may stand beside `anyOf`, so each takes what stood there."""
    shared = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf", "const")}
    if "const" in schema:
        shared["enum"] = [schema["const"]]
    if branches := tables(schema.get("anyOf") or schema.get("oneOf")):
        if "properties" in shared or "items" in shared:
            # A copy of these in each branch would multiply the schema at each level.
            return _choices(_with_properties_of(branches, shared))
        return [choice for branch in branches for choice in _choices(shared | branch)]
    kinds = schema.get("type") or _implied_type(shared)
    return [shared | {"type": kind} for kind in (kinds if isinstance(kinds, list) else [kinds])]


def _with_properties_of(branches: list[Json], shared: Json) -> Json:
    offered = {name: each for branch in branches for name, each in table(branch.get("properties")).items()}
    own = {name: each or offered.get(name, {}) for name, each in table(shared.get("properties")).items()}
    return shared | {"properties": offered | own} if offered else shared


def _implied_type(schema: Json) -> str:
    if "properties" in schema:
        return "object"
    if "items" in schema:
        return "array"
    # Where any value will do, so will a string.
    return _TYPE_OF_VALUE.get(type(next(iter(_values(schema)), None)), "string")


def _values(schema: Json) -> list[object]:
    values = schema.get("enum")
    return [value for value in values if value is not None] if isinstance(values, list) else []


def _of_one_type(schema: Json) -> Json:
    kind, values = string(schema["type"]), _values(schema)
    narrow = {key: schema[key] for key in ("type", *_LIMITS.get(kind, ())) if key in schema}
    if kind == "object":
        properties = table(schema.get("properties"))
        narrow["properties"] = {name: for_gemini(table(each)) for name, each in properties.items()}
        if required := [name for name in schema.get("required", ()) if name in properties]:
            narrow["required"] = required
    elif kind == "array":
        narrow["items"] = for_gemini(table(schema.get("items")))
    elif kind == "string" and values and all(map(string, values)):
        narrow["enum"] = values
    lost = [key for key in _TOLD_IN_WORDS if schema.get(key) is not None and key not in narrow]
    notes = [f"({key}: {json.dumps(schema[key], ensure_ascii=False)})" for key in lost]
    description = " ".join([string(schema.get("description")), *notes]).strip()
    return narrow | ({"description": description} if description else {})

"""What providers demand of a tool's schema, with the words in which they refuse."""

from collections.abc import Iterator
from functools import cache
from json import dumps, loads
from typing import Any

from jsonschema import Draft202012Validator

Json = dict[str, Any]

_GEMINI_KEYWORDS = {
    *("type", "description", "nullable", "enum", "items", "properties", "required", "anyOf", "pattern"),
    *("minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength"),
}


def anthropic_complaint(body: Json) -> str | None:
    for at, tool in enumerate(body.get("tools", [])):
        schema, place = tool["input_schema"], f"tools.{at}.custom.input_schema"
        if schema.keys() & {"oneOf", "allOf", "anyOf"}:
            return f"{place}: input_schema does not support oneOf, allOf, or anyOf at the top level"
        if not _is_draft_2020(dumps(schema)):
            return f"{place}: JSON schema is invalid. It must match JSON Schema draft 2020-12"
    return None


def openai_complaint(body: Json) -> str | None:
    for tool in body.get("tools", []):
        function = tool.get("function", tool)
        if fault := _openai_fault(function["parameters"]):
            return f"Invalid schema for function '{function['name']}': {fault}."
    return None


def gemini_complaint(body: Json) -> str | None:
    for at, tool in enumerate(body.get("tools", [])):
        place = f"tools[0].function_declarations[{at}].parameters"
        for schema in _schemas(tool["function"]["parameters"]):
            if unknown := sorted(schema.keys() - _GEMINI_KEYWORDS):
                return f"Invalid JSON payload received. Unknown name \"{unknown[0]}\" at '{place}': Cannot find field."
            if fault := _gemini_fault(schema):
                return f"* GenerateContentRequest.{place}.{fault}"
    return None


@cache
def _is_draft_2020(schema: str) -> bool:
    return Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(loads(schema))


def _openai_fault(schema: Json) -> str | None:
    if schema.get("type") != "object" or schema.keys() & {"oneOf", "anyOf", "allOf", "enum", "not"}:
        return "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level"
    if "properties" not in schema:
        return "In context=(), object schema missing properties"
    if any(each.get("type") == "array" and "items" not in each for each in _schemas(schema)):
        return "array schema missing items"
    return None


def _gemini_fault(schema: Json) -> str | None:
    kind = schema.get("type")
    faults = {
        "any_of: it must be the only field set": "anyOf" in schema and len(schema) > 1,
        "type: must be one type": "anyOf" not in schema and (not isinstance(kind, str) or kind == "null"),
        "items: missing field": kind == "array" and not schema.get("items"),
        "enum: only allowed for STRING type": "enum" in schema and kind != "string",
        "properties: only allowed for OBJECT type": "properties" in schema and kind != "object",
        "required: property is not defined": {*schema.get("required", ())} - {*schema.get("properties", ())},
    }
    return next((fault for fault, applies in faults.items() if applies), None)


def _schemas(schema: object) -> Iterator[Json]:
    if isinstance(schema, dict):
        yield schema
        for inner in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")):
            yield from _schemas(inner)

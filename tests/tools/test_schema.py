"""MCP servers' schemas: what is sent for them, what arguments are held to, and what a refusal says."""

import json
import sys

import pytest

from briefd.core.errors import ConfigError
from briefd.models.providers.gemini_schema import for_gemini
from briefd.tools.schema import LARGEST_SCHEMA, portable
from briefd.tools.tool import Tool
from briefd.tools.toolbox import Toolbox
from tests.run.shorthand import codes, outcome, verdicts
from tests.support.provider import call, calls, error, say
from tests.tools.test_mcp import SCRIPT

TEXT, COUNT = {"type": "string"}, {"type": "integer"}


def record(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


NODE = record("name", name=TEXT, children={"type": "array", "items": ref("Node")})
SCHEMAS = {
    "bare": {"type": "object"},
    "choice": {"type": "object", "oneOf": [record("id", id=COUNT), record("url", url=TEXT)]},
    "parts": {"type": "object", "allOf": [record("a", a=TEXT), record("b", b=COUNT)]},
    "tree": {"type": "object", **ref("Node"), "$defs": {"Node": NODE}},
    "old": record(
        "undeclared",
        pair={"type": "array", "items": [TEXT, COUNT]},
        tags={"type": "array"},
        level={"type": ["integer", "null"], "enum": [1, 2], "exclusiveMinimum": 0},
        mode={"description": "How.", "anyOf": [{"const": "all"}, COUNT, {"type": "null"}]},
    )
    | {"$schema": "http://json-schema.org/draft-07/schema#"},
}


@pytest.fixture
def served(home):
    file = home.write("schemas.json", json.dumps(SCHEMAS))
    home.settings(mcp={"docs": {"command": sys.executable, "args": [SCRIPT, "--schemas", str(file)]}})
    home.task(tools=["file_list", "docs.*"])


@pytest.mark.parametrize(
    "card",
    [
        {},
        {"api_type": "anthropic"},
        {"api_type": "openai-responses"},
        {"id": "google/gemini-3-pro"},
        {"id": "x", "api_type": "google"},
    ],
    ids=["chat", "anthropic", "responses", "gemini", "google"],
)
def test_every_provider_takes_the_schemas(home, provider, served, card):
    home.card(**card)
    provider.acts_as = "gemini" if "id" in card else None
    provider.script(say("The news."))
    assert (home.run()["status"], provider.rejected) == ("succeeded", [])
    assert len(provider.requests[0].tools) == 1 + len(SCHEMAS)


def test_arguments_are_held_to_the_servers_own_schema(home, provider, served):
    good = {
        "bare": {},
        "choice": {"id": 1},
        "tree": {"name": "a", "children": [{"name": "b"}]},
        "old": {"undeclared": 1, "pair": ["a", 1]},
    }
    bad = [
        ("choice", {"id": 1, "url": "both"}),
        ("choice", {"other": 1}),
        ("tree", {"name": "a", "children": [{"name": 2}]}),
        ("old", {"undeclared": 1, "pair": [1, "a"]}),
        ("parts", {"a": "x"}),
    ]
    provider.script(
        calls(*(call(f"docs__{name}", each) for name, each in [*good.items(), *bad])), say("News.")
    )
    home.run()
    results = provider.requests[1].results
    assert [json.loads(result) for result in results[:4]] == list(good.values())
    assert [cause for _, cause in verdicts(home)[4:]] == ["malformed_arguments"] * 4 + ["missing_params"]
    assert "'id' is a required property, or 'url' is a required property" in results[5]


def test_empty_arguments_that_may_be_cut_run_only_a_tool_that_takes_none(home, provider, served):
    provider.script(
        *(calls(call(f"docs__{name}", ""), finish=None) for name in ("bare", "tree")), say("News.")
    )
    home.run()
    assert [status for status, _ in verdicts(home)] == ["success", "refused"]


@pytest.mark.parametrize(
    ("api_type", "message"),
    [
        ("anthropic", "tools.2.custom.input_schema.properties: Property keys should match pattern"),
        (
            "openai",
            "Unknown name \"pattern\" at 'tools[0].function_declarations[2].parameters': Cannot find field.",
        ),
        ("openai", "Unknown parameter: 'tools[2].function.parameters.examples'."),
        ("openai-responses", "Invalid schema for function 'docs__choice': max_items is not permitted."),
    ],
)
def test_a_refused_schema_names_the_tool_and_its_server(home, provider, served, api_type, message):
    home.card(api_type=api_type)
    provider.respond = lambda _: error(400, {"error": {"message": message}})
    run = home.run()
    assert (outcome(run), codes(run), len(provider.requests)) == (("failed", "provider_error"), [], 1)
    assert 'the tool "choice" of the MCP server "docs". Leave "docs.choice" out' in run["message"]
    assert "docs.choice" in home.cli("why", "brief").out


def test_a_refusal_that_fits_no_tool_names_the_servers(home, provider, served):
    provider.script(error(400, {"error": {"message": "tools[99].function.parameters is invalid"}}))
    assert 'fewer of the MCP tools of "docs"' in home.run()["message"]


def test_a_choice_offers_every_branch_and_requires_what_all_do():
    by_id = record("kind", "id", kind={"const": "id"}, id=COUNT)
    by_name = record("kind", "name", "year", kind={"const": "name"}, name=TEXT, year=COUNT)
    kind = {"anyOf": [{"const": "id"}, {"const": "name"}]}
    assert portable({"anyOf": [by_id, ref("b")], "$defs": {"b": by_name}}) == record(
        "kind", kind=kind, id=COUNT, name=TEXT, year=COUNT
    ) | {"description": "Give id, or name and year."}


def test_a_schema_that_holds_itself_is_written_out_once():
    children = {"type": "array", "items": {"type": "object"}}
    assert portable(SCHEMAS["tree"]) == record("name", name=TEXT, children=children)


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        (ref("a~1b") | {"description": "Own."}, TEXT | {"description": "Own."}),
        ({"$ref": "#/$defs/pair/anyOf/1"}, COUNT),
        ({"$ref": "#"}, {"type": "object"}),
        (ref("absent"), {}),
        ({"$ref": "other.json#/$defs/a~1b"}, {}),
        ("string", {}),
        (COUNT | {"required": True, "exclusiveMinimum": True}, COUNT),
        (record(definitions=TEXT, allOf=TEXT) | {"default": ref("pair")},) * 2,
    ],
)
def test_a_property_is_rewritten(given, sent):
    definitions = {"a/b": TEXT | {"description": "Shared."}, "pair": {"anyOf": [TEXT, COUNT]}}
    assert portable(record(it=given) | {"$defs": definitions}) == record(it=sent)


def test_references_that_multiply_are_inlined_only_as_deep_as_fits():
    levels = {str(n): record(left=ref(n + 1), right=ref(n + 1)) for n in range(60)}
    sent = portable(ref(0) | {"$defs": levels})
    assert len(json.dumps(sent)) <= LARGEST_SCHEMA
    assert list(sent["properties"]["left"]["properties"]["right"]["properties"]) == ["left", "right"]


def test_a_schema_that_cannot_be_made_to_fit_names_its_tool():
    levels = {str(n): {"anyOf": [ref(n + 1), ref(n + 1)]} for n in range(60)}
    with pytest.raises(ConfigError, match='"huge" of the MCP server "docs"'):
        Toolbox([Tool("docs.huge", "", ref(0) | {"$defs": levels}, run=None)])


def test_gemini_is_told_in_words_what_its_schemas_cannot_hold():
    sent = for_gemini(portable(SCHEMAS["old"]))["properties"]
    assert sent["level"] == COUNT | {"description": "(enum: [1, 2]) (exclusiveMinimum: 0)"}
    how = {"description": "How."}
    assert sent["mode"] == {"anyOf": [TEXT | how | {"enum": ["all"]}, COUNT | how]}


def test_every_argument_is_offered_whichever_choice_or_condition_names_it():
    choices = [{"oneOf": [record(a, **{a: TEXT}), record(b, **{b: TEXT})]} for a, b in ("ab", "cd")]
    sent = portable({"allOf": choices, "if": record("a"), "then": record("e", e=TEXT)})
    assert (sorted(sent["properties"]), sent["required"]) == (list("abcde"), [])


def test_nested_choices_do_not_multiply_geminis_schema():
    nested = TEXT
    for _ in range(8):
        nested = record("n", n=nested, a=TEXT, b=TEXT) | {"anyOf": [{"required": [name]} for name in "ab"]}
    sent = for_gemini(portable(record(q=nested)))
    assert len(json.dumps(sent)) < len(json.dumps(nested))
    assert sent["properties"]["q"]["required"] == ["n"]

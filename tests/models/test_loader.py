import json
import random

import pytest

from briefd.core.outcomes import Cause
from briefd.models.ending import CLEAN, Ending, State
from briefd.models.loader import Loaded, Refused, excerpt, load_arguments, path_in

ABSENT = Ending(State.ABSENT, Cause.STREAM_INTERRUPTED, "absent")
CUT = Ending(State.CUT, Cause.OUTPUT_TRUNCATED, "length")
FILTERED = Ending(State.CUT, Cause.CONTENT_FILTERED, "content_filter")
ENDINGS = (CLEAN, ABSENT, CUT)

# The design's table: what happens under a clean, an absent and a cut ending, to these arguments.
TABLE = [
    ("run run run", {"a": "b"}, ['{"a": "b"}', ' {"a":"b"}\n']),
    ("run refuse refuse", {}, ["", " ", "{}", None, {}]),
    ("run refuse refuse", {"a": "b"}, [{"a": "b"}]),
    (
        "repair repair refuse",
        {"a": "b"},
        ['"a": "b"}', "{'a': 'b'}", '{a: "b"}', '{"a": "b",}', '```json\n{"a": "b"}\n```'],
    ),
    ("repair repair refuse", {"a": "b\nc"}, ['{"a": "b\nc"}']),
    ("repair refuse refuse", {"a": "b"}, ['{"a": "b"', '"a": "b"', "{'a': 'b'"]),
    ("repair refuse refuse", {"a": True}, ['{"a": true']),
    ("refuse refuse refuse", None, ['{"a": 12', '{"a": "b",', "{", '{"a": tru', '{"a": ["b"']),
    ("refuse refuse refuse", None, ['{"a": "b', '{"a": "b", "c"', '{"a":', '{"a": "say "hi" now"}']),
    ("refuse refuse refuse", None, ['{"a": 1}{"a": 2}', "[1]", '"a"', "null", [1], '{"a": 1, "a": 2}']),
    ("refuse refuse refuse", None, ['{"a": NaN}', '{"a": "\\ud83d"}', '{"a": b}']),
]
CELLS = [
    (raw, ending, verdict, meant)
    for verdicts, meant, examples in TABLE
    for raw in examples
    for ending, verdict in zip(ENDINGS, verdicts.split(), strict=True)
]


@pytest.mark.parametrize(("raw", "ending", "verdict", "meant"), CELLS)
def test_every_cell_of_the_table(raw, ending, verdict, meant):
    judged = load_arguments(raw, ending)
    if verdict == "refuse":
        assert judged == Refused(ending.cause or Cause.MALFORMED_ARGUMENTS)
    else:
        assert judged.arguments == json.loads(judged.text) == meant
        assert judged.repaired is (verdict == "repair")


@pytest.mark.parametrize("raw", ["", "{}"])
def test_a_tool_without_parameters_runs_empty_unless_the_reply_was_cut(raw):
    assert load_arguments(raw, ABSENT, has_parameters=False).arguments == {}
    assert load_arguments(raw, CUT, has_parameters=False) == Refused(Cause.OUTPUT_TRUNCATED)


def test_a_refusal_has_the_endings_true_cause():
    assert load_arguments('{"a": "b', FILTERED) == Refused(Cause.CONTENT_FILTERED)


PIECES = [*"\"'\\\n\t {}[]:,", "```", "\\n", "\\u0041", '", "', '"}', "新闻", "😀", "true", "12", "word"]


def some_text(chance):
    return "".join(chance.choices(PIECES, k=chance.randrange(8)))


def some_arguments(chance):
    values = {
        "path": some_text(chance),
        "content": some_text(chance),
        "append": chance.choice([True, False, None]),
        "line": chance.choice([0, 125, -3.25, 1e21]),
        "more": chance.choice([[some_text(chance), 10], {"x": some_text(chance), "y": 25}]),
    }
    return {name: values[name] for name in chance.sample(sorted(values), chance.randint(1, 4))}


def test_no_cut_ever_runs_a_call_with_a_changed_value():
    chance = random.Random(1)
    completed = 0
    for _ in range(120):
        meant = some_arguments(chance)
        text = json.dumps(meant, ensure_ascii=chance.random() < 0.5)
        for position in range(len(text)):
            for ending in ABSENT, CUT, FILTERED:
                assert load_arguments(text[:position], ending) == Refused(ending.cause), text[:position]
            # A cut that is labelled clean can lose whole parameters, but never a part of one.
            if isinstance(judged := load_arguments(text[:position], CLEAN), Loaded):
                assert judged.arguments == {name: meant[name] for name in judged.arguments}, text[:position]
                completed += judged.repaired
        assert all(load_arguments(text, ending).arguments == meant for ending in ENDINGS)
    assert completed > 100


def with_slips(meant, chance):
    def spell(value):
        text = json.dumps(value, ensure_ascii=False)
        if not isinstance(value, str):
            return text
        quoted = "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        with_raw_newlines = '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
        return chance.choice([text, quoted, with_raw_newlines])

    pairs = ", ".join(f"{chance.choice([name, spell(name)])}: {spell(each)}" for name, each in meant.items())
    text = chance.choice(["{", ""]) + pairs + chance.choice(["}", ",}", ""])
    return chance.choice([text, f"```json\n{text}\n```"])


def test_an_accepted_repair_changes_no_value():
    chance = random.Random(2)
    repairs = 0
    for _ in range(2000):
        meant = some_arguments(chance)
        text = with_slips(meant, chance)
        if isinstance(judged := load_arguments(text, CLEAN), Loaded):
            assert json.dumps(judged.arguments) == json.dumps(meant), text
            assert json.loads(judged.text) == meant
            repairs += judged.repaired
    assert repairs > 1500


@pytest.mark.parametrize(
    ("raw", "path"),
    [
        ('{"path": "a.html", "content": "<ht', "a.html"),
        ('{"append": true, "path": "a.html", "content": "<ht', "a.html"),
        ('{"path": "a.ht', None),
        ('{"content": "\\"path\\": \\"b.html\\",', None),
        ({"path": "a.html", "content": "<ht"}, "a.html"),
        ({"content": "x", "path": "a.ht"}, None),
    ],
)
def test_a_refused_calls_path_is_known_only_where_it_is_whole(raw, path):
    assert path_in(raw) == path


def test_an_excerpt_is_the_first_120_and_the_last_80_characters():
    assert excerpt("a" * 120 + "b" * 500 + "c" * 80) == "a" * 120 + " … " + "c" * 80
    assert excerpt("a" * 200) == "a" * 200


@pytest.mark.parametrize("opening", ["", "```"])
def test_a_million_spaces_name_no_path(opening):
    assert path_in(opening + " " * 1_000_000 + "x") is None

import tomllib

import pytest

from tests.support.home import cli

CARDS = """\
# My cards.

# The fast one.
[models.fast]
id = "fast-1"  # from the console
base_url = "http://127.0.0.1:9/v1"
max_tokens = 4096  # a guess
tags = [
    "cheap",
]

# The slow one.
[models.slow]
id = "slow-1"
base_url = "http://127.0.0.1:9/v1"

[models.slow.extra_body]
seed = 1

# The end.
"""
# With https, so that `add` asks it nothing.
URL = "https://127.0.0.1:9/v1"


@pytest.fixture
def file(home):
    return home.write("config/custom_models.toml", CARDS)


def listed(home):
    return {card["key"]: card for card in home.json("models")}


def test_options_work_before_after_and_without_list(home):
    bare = home.json("models")
    assert bare[0]["key"] == "scripted"
    assert home.json("models", "list") == bare
    assert cli("models", "--home", home.root, "--json", "list").json == bare


def test_the_list_says_where_limits_came_from_and_whether_the_key_is_set(home):
    home.write("config/custom_models.toml", "[models.glm]\nmax_tokens = 777\n")
    home.write(".env", "ZAI_API_KEY=zai-0123456789abcdef\n")
    cards = listed(home)
    assert [cards[key]["key_set"] for key in ("glm", "kimi", "local")] == [True, False, None]
    shown = home.cli("models").out
    (row,) = (line for line in shown.splitlines() if line.startswith("glm"))
    assert all(part in row for part in ("(built-in)", "777 (custom)", "ZAI_API_KEY set"))
    assert "0123456789abcdef" not in shown


def test_a_broken_card_is_named_and_the_others_are_listed(home):
    home.card("bad", max_tokens="8k")
    shown = home.cli("models")
    assert shown.code == 0
    assert "scripted" in shown.out
    assert '[models.bad]: max_tokens = "8k"' in shown.err
    assert listed(home)["bad"]["problem"]


@pytest.mark.parametrize(
    "command", [(), ("set", "glm", "max_tokens", "1"), ("add", "new", "--base-url", URL)]
)
def test_a_file_that_is_not_toml_is_reported_and_left_alone(home, command):
    file = home.write("config/custom_models.toml", "[models.a]\nmax_tokens = 8k\n")
    outcome = home.cli("models", *command)
    assert (outcome.code, "max_tokens = 8k" in outcome.err) == (2, True)
    assert file.read_text() == "[models.a]\nmax_tokens = 8k\n"


def test_add_appends_typed_values_and_names_the_limit_left_out(home, provider, file):
    flags = ("--base-url", provider.url, "--max-tokens", "8192", "--no-stream", "--tags", "a, b")
    added = home.cli("models", "add", "qwen2.5", *flags)
    assert file.read_text().startswith(CARDS)
    assert tomllib.loads(file.read_text())["models"]["qwen2.5"] == {
        "id": "qwen2.5",
        "base_url": provider.url,
        "max_tokens": 8192,
        "stream": False,
        "tags": ["a", "b"],
    }
    assert "context_window is left out" in added.err
    assert "max_tokens" not in added.err


def test_add_makes_the_file(home, file):
    file.unlink()
    home.cli("models", "add", "new", "--base-url", URL)
    assert listed(home)["new"]["base_url"] == URL


def test_set_changes_one_value_and_nothing_else(home, file):
    home.cli("models", "set", "fast", "max_tokens", "8192")
    assert file.read_text() == CARDS.replace("4096", "8192")


def test_a_new_field_stays_above_the_next_cards_comment(home, file):
    home.cli("models", "set", "fast", "context_window", "9000")
    assert file.read_text() == CARDS.replace("\n]\n", "\n]\ncontext_window = 9000\n")


@pytest.mark.parametrize("key", ["fast", "slow", "glm"])
@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        ("id", "123", "123"),
        ("stream", "false", False),
        ("cost_input", "0.5", 0.5),
        ("omit", '["a", "b"]', ["a", "b"]),
        ("api_key_env", "", None),
        ("extra_body", '{"thinking": {"type": "off"}}', {"thinking": {"type": "off"}}),
        ("extra_body", "{ top_k = 3 }", {"top_k": 3}),
    ],
)
def test_set_takes_every_kind_of_value(home, file, key, field, typed, value):
    assert home.cli("models", "set", key, field, typed).err == ""
    assert listed(home)[key][field] == value
    assert all(line in file.read_text() for line in CARDS.splitlines() if line.startswith("#"))


def test_an_override_that_began_as_a_table_can_grow(home, file):
    for field, value in ("extra_body", '{"a": 1}'), ("extra_body", '{"b": 2}'), ("max_tokens", "5"):
        home.cli("models", "set", "glm", field, value)
    assert tomllib.loads(file.read_text())["models"]["glm"] == {"extra_body": {"b": 2}, "max_tokens": 5}


def test_a_built_in_is_overridden_by_set_and_restored_by_remove(home, file):
    before = listed(home)["glm"]
    home.cli("models", "set", "glm", "max_tokens", "777")
    assert tomllib.loads(file.read_text())["models"]["glm"] == {"max_tokens": 777}
    home.cli("models", "remove", "glm")
    assert listed(home)["glm"] == before


@pytest.mark.parametrize(("key", "other"), [("fast", "slow"), ("slow", "fast")])
def test_remove_keeps_the_other_card_and_the_comments(home, file, key, other):
    home.cli("models", "remove", key)
    assert tomllib.loads(file.read_text())["models"] == {other: tomllib.loads(CARDS)["models"][other]}
    assert all(line in file.read_text() for line in CARDS.splitlines() if line.startswith("#"))


@pytest.mark.parametrize(
    "cards",
    ['[models]\na = { id = "a" }\nglm = { max_tokens = 5 }', 'models.a.id = "a"\nmodels.glm.max_tokens = 5'],
)
def test_cards_without_headings_can_be_edited(home, cards):
    file = home.write("config/custom_models.toml", cards)
    home.cli("models", "set", "glm", "context_window", "9")
    home.cli("models", "remove", "a")
    assert tomllib.loads(file.read_text()) == {"models": {"glm": {"max_tokens": 5, "context_window": 9}}}


def test_edits_keep_windows_line_endings_and_the_byte_order_mark(home):
    file = home.write("config/custom_models.toml", CARDS.replace("\n", "\r\n").encode("utf-8-sig"))
    for command in ("set", "fast", "name", "Fast"), ("add", "new", "--base-url", URL), ("remove", "slow"):
        assert home.cli("models", *command).code == 0
    content = file.read_bytes()
    assert content.startswith(b"\xef\xbb\xbf# My cards.\r\n")
    assert content.count(b"\n") == content.count(b"\r\n") == content.count(b"\r")


def test_a_card_with_two_mistakes_is_mended_one_at_a_time(home):
    home.card(max_tokens="8k", contxt_window=1)
    first = home.cli("models", "set", "scripted", "max_tokens", "8192")
    assert (first.code, "contxt_window" in first.err) == (0, True)
    home.cli("models", "unset", "scripted", "contxt_window")
    assert listed(home)["scripted"]["max_tokens"] == 8192


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        (("set", "fast", "max_tokens", "8k"), "plain digits"),
        (("set", "fast", "max_tokens", "-1"), "greater than 0"),
        (("set", "fast", "max_token", "1"), 'Did you mean "max_tokens"?'),
        (("set", "fsat", "max_tokens", "1"), 'Did you mean "fast"?'),
        (("set", "fast", "extra_body", "{oops"), "JSON"),
        (("set", "fast", "extra_body", '{"a": null}'), "null"),
        (("set", "fast", "api_key_env", "sk-0123456789"), "goes in .env"),
        (("set", "local", "api_type", "openai"), '"base_url" is missing'),
        (("unset", "fast", "id"), '"id" is missing'),
        (("add", "fast", "--base-url", URL), "models set fast"),
        (("add", "new"), '"base_url" is missing'),
        (("add", " ", "--base-url", URL), "cannot name a card"),
        (("remove", "glm"), "built in"),
    ],
)
def test_a_wrong_edit_is_explained_and_changes_nothing(home, file, command, advice):
    outcome = home.cli("models", *command)
    assert outcome.code == 2
    assert advice in outcome.err
    assert "sk-0123456789" not in outcome.err
    assert file.read_text() == CARDS

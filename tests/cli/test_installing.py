import os
import stat
import tomllib

import pytest
from tzlocal import reload_localzone

from briefd.config.starter import MODEL_FOR_KEY, STARTER_FILES, starter_folder
from briefd.models.registry import built_in
from tests.support.home import cli


@pytest.fixture
def root(tmp_path):
    return tmp_path / "my briefs"


@pytest.fixture
def in_shanghai():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Asia/Shanghai")
        reload_localzone()
        yield
    reload_localzone()


def settings_in(root):
    return tomllib.loads((root / "config/briefd.toml").read_text())


def test_init_makes_a_home_in_the_machines_zone_and_says_what_comes_next(root, in_shanghai):
    told = cli("init", "--home", root).out

    assert settings_in(root) == {"default_model": "local-tiny", "timezone": "Asia/Shanghai"}
    assert "# max_concurrent_runs = 8" in (root / "config/briefd.toml").read_text()
    assert 'timezone = "Asia/Shanghai"' in told and "No key was found" in told
    assert f"briefd run sample-brief --home '{root}'" in told
    for name in STARTER_FILES[1:]:
        assert (root / name).read_text("utf-8") == (starter_folder() / name).read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_env_file_is_the_owners_alone(root):
    cli("init", "--home", root)

    assert stat.S_IMODE((root / ".env").stat().st_mode) == 0o600


def test_a_key_in_the_shell_chooses_the_model_and_is_written_nowhere(root):
    os.environ["ANTHROPIC_API_KEY"] = "sk-from-the-shell"

    told = cli("init", "--home", root).out

    assert settings_in(root)["default_model"] == "claude-haiku"
    assert "ANTHROPIC_API_KEY is only in this shell" in told
    written = "".join(file.read_text("utf-8") for file in root.rglob("*") if file.is_file())
    assert "sk-from-the-shell" not in told + written


def test_a_key_in_the_env_file_goes_before_one_in_the_shell(root):
    os.environ["DEEPSEEK_API_KEY"] = "sk-from-the-shell"
    root.mkdir()
    (root / ".env").write_text("OPENAI_API_KEY=sk-from-the-file\n")

    started = cli("init", "--home", root, "--json").json

    assert started["settings"]["default_model"] == settings_in(root)["default_model"] == "gpt-luna"
    assert (started["kept"], started["notes"]) == ([".env"], [])


def test_a_second_init_restores_what_is_missing_and_changes_nothing_else(root):
    cli("init", "--home", root)
    edits = {"tasks/daily-news.toml": "# mine", "config/briefd.toml": "", ".env": "GROQ_API_KEY=gsk-mine"}
    for name, text in edits.items():
        (root / name).write_text(text)
    (root / "tasks/sample-brief.toml").unlink()

    started = cli("init", "--home", root, "--json").json

    assert started["created"] == ["tasks/sample-brief.toml"]
    assert {name: (root / name).read_text() for name in edits} == edits
    assert 'default_model = "groq-gpt-oss"' in started["notes"][0]


def test_a_home_that_cannot_be_made_is_named(root):
    root.write_text("a file")

    outcome = cli("init", "--home", root)

    assert outcome.code == 1 and f"Cannot use {root}" in outcome.err


def test_every_providers_key_leads_to_a_card_that_uses_it():
    cards = built_in()["models"]

    assert {cards[model]["api_key_env"]: model for model in MODEL_FOR_KEY.values()} == MODEL_FOR_KEY
    assert {card.get("api_key_env") for card in cards.values()} - {None} == MODEL_FOR_KEY.keys()

import os
from datetime import timedelta

import pytest

from briefd.config.env import read_env
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.config.task import load_task
from briefd.core.errors import ConfigError
from briefd.models.registry import load_registry

TASK = 'description = "每日新闻"\ninstruction = """\nOne.\nTwo."""\n'
CARD = '[models.glm]\nname = "智谱"\nmax_tokens = 7\n'
SAVED_ON_WINDOWS = pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")],
)


@pytest.fixture
def save(tmp_path):
    def saved(text, encoding="utf-8", newline="\n"):
        (file := tmp_path / "brief.toml").write_text(text, encoding=encoding, newline=newline)
        return file

    return saved


def complaint(file):
    with pytest.raises(ConfigError) as raised:
        load_task(file)
    assert str(file) in raised.value.message
    return raised.value.message


@SAVED_ON_WINDOWS
def test_files_saved_on_windows_load_the_same(save, encoding, newline):
    task = load_task(save(TASK, encoding, newline))
    assert (task.description, task.instruction) == ("每日新闻", "One.\nTwo.")
    card = load_registry(save(CARD, encoding, newline)).card("glm")
    assert (card.name, card.max_tokens) == ("智谱", 7)
    assert read_env(save("A=1\nB=2\n", encoding, newline)) == {"A": "1", "B": "2"}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "gbk"])
def test_another_encoding_is_named_with_the_fix(save, encoding):
    assert "Save it as UTF-8" in complaint(save(TASK, encoding))


def test_values_are_taken_as_people_type_them(save):
    task = load_task(save(TASK + 'min_chars = "8192"\nenabled = "false"\ntools = "file_write"'))
    assert (task.min_chars, task.enabled, task.tools) == (8192, False, ("file_write",))


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("min_chars = 8k", "`min_chars = 8k`"),
        ('min_chars = "8k"', 'min_chars = "8k": write a whole number in plain digits'),
        ('shedule = "@daily"', 'unknown key "shedule". Did you mean "schedule"?'),
        ("model = “glm”", "straight quotes"),
        ('model =\xa0"glm"', "no-break space"),
        ('timezone = "Asia/Shangai"', 'Did you mean "Asia/Shanghai"?'),
        ('model\u3000= "glm"', "full-width"),
        ('[[sources]]\npath = "a"\nmax_age = "1M"', "minutes or months"),
        ("```", "Markdown fence"),
        ("timeout = 20", "timeout = 20"),
        ("max_cost = nan", "max_cost"),
        ('[[sources]]\npath = "a"\nmax_item = 1', '"sources[1].max_item". Did you mean "max_items"?'),
        ('[[sources]]\npath = "a"\nmodel = "glm"', "belongs at the top of the file"),
    ],
)
def test_a_mistake_is_named_with_its_fix(save, line, advice):
    assert advice in complaint(save(TASK + line))


@pytest.mark.parametrize("line", ['ping = "hunter2"', "ping = hunter2"])
def test_a_wrong_value_that_may_be_a_secret_is_not_repeated(save, line):
    message = complaint(save(TASK + line))
    assert "ping" in message
    assert "hunter2" not in message


def test_settings_are_all_optional(tmp_path):
    settings = load_settings(Home(tmp_path))
    assert (settings.default_model, settings.pending_ttl) == ("local-tiny", timedelta(minutes=30))


def test_a_capital_m_is_minutes_only_where_it_cannot_be_months(home, save):
    task = load_task(save(TASK + 'timeout = "5M"\nretry_delay = "1M"'))
    assert (task.timeout, task.retry_delay) == (timedelta(minutes=5), timedelta(minutes=1))
    home.settings(keep_runs_for="6M")
    with pytest.raises(ConfigError, match='"180d"'):
        load_settings(Home(home.root))


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda file: file.symlink_to(file)])
def test_what_is_no_plain_file_is_named(tmp_path, make):
    make(file := tmp_path / "brief.toml")
    assert load_registry(file).problem == complaint(file)
    with pytest.raises(ConfigError, match=r"brief\.toml"):
        read_env(file)


@pytest.mark.parametrize(
    "text", ["A=" + "x" * 100_000, "A=x" + " " * 90_000 + "y", "'A=B'=c"], ids=["long", "blank", "name"]
)
def test_variables_that_the_system_would_not_take_are_refused(save, text):
    with pytest.raises(ConfigError, match="NAME=value"):
        read_env(save(text))


@pytest.mark.parametrize(("name", "warnings"), [("a.TOML", 1), ("a.toml.txt", 1), ("a.toml.bak", 0)])
def test_a_task_that_its_name_hides_is_pointed_out(home, name, warnings):
    home.write(f"tasks/{name}", TASK)
    assert home.cli("check").out.count("not read as a task") == warnings

import os

import pytest

from briefd.config.home import Home
from briefd.config.task import load_task
from briefd.config.toml_shape import statements
from briefd.daemon.live_config import LiveConfig
from tests.support.home import wait_for
from tests.support.provider import say

LONG = 300_000
EXCESSES = {
    "lists": ("a = " + "[" * 5000 + "]" * 5000, "nested"),
    "a few lists": ("a = " + "[" * 200 + "]" * 200, "nested"),
    "tables": ("a = " + "{a=" * 5000 + "1" + "}" * 5000, "nested"),
    "dotted key": ("a." * 40_000 + "a = 1", "nested"),
    "quoted key": ('"a=" . ' * 40_000 + "a = 1", "nested"),
    "heading": ("[" + "a." * 40_000 + "a]", "nested"),
    "decimal": ("a = " + "9" * 5000, "64 bits"),
    "hexadecimal": ("a = 0x" + "f" * 5000, "64 bits"),
    "values": ("a = [" + "1," * LONG + "]", "50,000"),
    "open quotes": ("a = " + '"\\' * LONG, "not valid TOML"),
    "a key like a place": ('["(at line x"]\n["(at line x"]', "not valid TOML"),
    "long key": ("a" * LONG + " = 1", "unknown key"),
}
FILES = {"tasks/odd.toml": "", "config/briefd.toml": "", "config/custom_models.toml": "[models.glm]\n"}


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("excess", EXCESSES)
def test_an_excess_is_named_in_short_and_the_other_tasks_load(home, file, excess):
    text, cause = EXCESSES[excess]
    home.task()
    home.write(file, FILES[file] + text)

    files = LiveConfig(Home(home.root))

    assert list(files.tasks) == ["brief"]
    assert cause in files.problems[file].mistake
    assert len(files.problems[file].mistake) < 1500


@pytest.mark.parametrize(
    "keys",
    [
        {"alert": ["json://localhost"] * 501},
        {"timezone": "a/" * LONG},
        {"timezone": "__init__/a"},
        {"output": "{" * LONG},
        {"notify": "a" * LONG},
    ],
    ids=["channels", "zone", "module as zone", "output", "notify"],
)
def test_an_odd_value_is_named(home, keys):
    home.task(**keys)
    assert next(iter(keys)) in LiveConfig(Home(home.root)).problems["tasks/brief.toml"].mistake


def test_text_and_comments_may_hold_anything(home):
    text = "[{a.a=," * 60_000
    file = home.write("tasks/brief.toml", f"# it's {text}\ninstruction = '''\"{text}'''")
    assert load_task(file).instruction == f'"{text}'


def test_statements_end_outside_strings_and_brackets():
    parts = ['a = """\n]""""  # [\n', "\n", "b = [\n'[', # '\n{c = 1}]\n", "[d]"]
    assert list(statements("".join(parts))) == parts


def test_the_daemon_goes_on_beside_odd_files(home, provider):
    home.task(schedule="every 1s")
    provider.script(*[say("The brief.")] * 60)
    os.mkfifo(home.root / "tasks/pipe.toml")
    daemon = home.start("serve")
    wait_for(home.reports)

    home.write("tasks/deep.toml", EXCESSES["lists"][0])
    wait_for(lambda: "nested more than 32 deep" in home.log)
    before = len(home.reports())

    wait_for(lambda: len(home.reports()) > before)
    assert daemon.poll() is None

"""Tasks as the editor changes them. Cards are covered through `briefd models`."""

import pytest

from briefd.config.home import Home
from briefd.config.toml_editor import editing
from briefd.core.errors import ConfigError

TASK = """\
# My brief
schedule = "@daily"  # early
instruction = '''
[Two] lines,
retries = 9
'''

# The feeds
[[sources]]
url = "https://example.org/feed.xml"
max_items = 5
"""


@pytest.fixture
def opened(home):
    made = Home(home.root)
    made.prepare()
    return made


def test_a_tasks_keys_are_set_above_its_sources_and_its_comments_stay(home, opened):
    file = home.write("tasks/brief.toml", TASK)
    with editing(opened, file) as editor:
        editor.set((), {"schedule": "@weekly", "retries": 0})
        editor.save()
    assert file.read_text() == TASK.replace("@daily", "@weekly").replace(
        "\n\n# The feeds", "\nretries = 0\n\n# The feeds"
    )


def test_a_removed_key_takes_only_its_own_lines(home, opened):
    file = home.write("tasks/brief.toml", TASK.encode("utf-8-sig").replace(b"\n", b"\r\n"))
    with editing(opened, file) as editor:
        editor.remove(("schedule",))
        editor.save()
    expected = TASK.replace('schedule = "@daily"  # early\n', "")
    assert file.read_bytes() == expected.encode("utf-8-sig").replace(b"\n", b"\r\n")


def test_an_edit_that_the_layout_does_not_allow_changes_nothing(home, opened):
    text = "limits = { low = 1, high = 2 }\n"
    file = home.write("tasks/brief.toml", text)
    with editing(opened, file) as editor, pytest.raises(ConfigError, match="cannot change it safely"):
        editor.remove(("limits", "low"))
        editor.save()
    assert file.read_text() == text

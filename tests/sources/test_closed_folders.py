"""A folder that briefd may not look into is a named loss, and never "nothing new"."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.provider import say
from tests.support.site import rss

# Root reads every folder until it gives that right up.
_AS_ANY_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


@pytest.fixture
def run(home, provider):
    """Runs a task on `pattern`, while data/south has the permissions `mode`."""
    provider.script(say("The news."), say("The news."))
    for name in ("north", "south"):
        home.write(f"data/{name}/news.xml", rss([{"title": name, "link": f"https://example.org/{name}"}]))

    def run(pattern, mode=0, **keys):
        home.task(sources=[{"path": pattern, **keys}], retries=0)
        command = [*_AS_ANY_USER, sys.executable, "-m", "briefd", "run", "brief", "--json"]
        (home.root / "data/south").chmod(mode)
        done = subprocess.run([*command, "--home", home.root], capture_output=True, check=False)
        (home.root / "data/south").chmod(0o700)
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize(
    ("pattern", "mode"),
    [
        ("data/**/*.xml", 0),
        ("data/**", 0),
        ("**/news.xml", 0),
        ("data/*/news.xml", 0),
        ("data/*/*.xml", 0o100),
    ],
)
def test_a_closed_folder_is_a_gap(run, pattern, mode):
    result = run(pattern, mode)
    assert result["status"] == "degraded"
    assert result["message"].count("data/south/: its contents cannot be seen") == 1


def test_it_is_no_quiet_day_when_the_other_folders_have_nothing_new(run):
    assert run("data/*/*.xml")["status"] == "degraded"
    result = run("data/*/*.xml")
    assert result["status"] == "failed"
    assert "data/south/" in result["message"]


@pytest.mark.parametrize(("pattern", "required"), [("data/south/*.xml", False), ("data/*/*.xml", True)])
def test_it_puts_a_required_source_down_and_one_with_no_other_file(run, pattern, required):
    result = run(pattern, required=required)
    assert result["status"] == "failed"
    assert "data/south/: its contents cannot be seen (Permission denied)" in result["message"]


@pytest.mark.parametrize(("pattern", "mode"), [("data/n*/*.xml", 0), ("data/*/news.xml", 0o100)])
def test_a_folder_that_hides_nothing_of_the_pattern_is_no_gap(run, pattern, mode):
    assert run(pattern, mode)["status"] == "succeeded"

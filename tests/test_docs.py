"""The references are held to the code."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from briefd import __version__
from briefd.config.search import Search
from briefd.config.settings import McpServer, Settings
from briefd.config.source import Source
from briefd.config.task import Task
from briefd.core.outcomes import Cause, Status
from briefd.models.card import Card
from briefd.tools.task_tools import BUILT_IN
from tests.support.reference import PAGE, reference

ROOT = Path(__file__).parents[1]


def keys(table):
    return [name for name, field in table.model_fields.items() if not field.exclude]


def test_the_command_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run `make docs`"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("tasks.md", [*keys(Settings), *keys(Search), *keys(McpServer), *keys(Task), *BUILT_IN]),
        ("sources.md", keys(Source)),
        ("models.md", keys(Card)),
        ("failures.md", [*Cause, *Status]),
    ],
)
def test_every_name_is_documented(page, names):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert [name for name in names if not re.search(rf"`\[*{name}\b", text)] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_help_is_plain_in_a_pipe_and_loads_nothing_heavy():
    def briefd(flag):
        command = [sys.executable, "-X", "importtime", "-m", "briefd", flag]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    shown = briefd("--help")
    assert (
        "Examples:" in shown.stdout and "--install-completion" in shown.stdout and "\x1b" not in shown.stdout
    )
    assert not re.findall(r"\| +(pydantic|sqlalchemy|openai|rich|loguru)$", shown.stderr, re.MULTILINE)
    assert briefd("--version").stdout == f"briefd {__version__}\n"

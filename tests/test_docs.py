"""The references are held to the code."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from briefd import __version__
from briefd.cli.app import app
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
    return table.written_keys()


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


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
    links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [file for file, _ in targets if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in targets if anchor and anchor not in anchors(file)] == []


def slip_in(words):
    """The first word after `briefd` that is no command, or no flag of the command."""
    command = typer.main.get_command(app)
    while words and re.fullmatch("[a-z][a-z-]+", words[0]) and hasattr(command, "commands"):
        if words[0] not in command.commands:
            return words[0]
        command, words = command.commands[words[0]], words[1:]
    flags = {"--help", *(flag for param in command.params for flag in param.opts + param.secondary_opts)}
    return next((flag for flag in re.findall(r"--[a-z-]+", " ".join(words)) if flag not in flags), None)


def commands_in(file):
    """Those in backticks, in a page's blocks, and in a docstring's examples."""
    text = file.read_text(encoding="utf-8")
    blocks = re.sub(r"(?m)^briefd ", "`briefd ", "".join(re.findall(r"(?s)```sh\n.*?```", text)))
    return re.findall(r"(?m)(?:`|^ {6})briefd ([^`#|\n]+)", text + blocks)


def test_every_command_that_a_page_or_a_message_names_exists():
    patterns = ["README.md", "docs/*.md", "config/*.toml", "tasks/*.toml", "src/**/*.py"]
    files = [file for pattern in patterns for file in ROOT.glob(pattern)]
    named = [(file.name, words) for file in files for words in commands_in(file)]
    assert len(named) > 300 and slip_in(["models", "show"]) == "show"
    assert [(name, words) for name, words in named if slip_in(words.split())] == []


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

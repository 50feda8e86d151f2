"""Finding what would make a run fail."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from briefd.config.env import load_env
from briefd.config.home import Home
from briefd.config.settings import load_settings
from briefd.config.task import Task
from briefd.control.opening import open_home
from briefd.control.timing import Timing, timing_for
from briefd.core.errors import ConfigError
from briefd.review.check.check import check, load_tasks
from briefd.review.check.findings import Finding


@dataclass(frozen=True)
class Checked:
    findings: list[Finding]
    timings: dict[str, Timing]

    @property
    def errors(self) -> int:
        return sum(finding.level == "error" for finding in self.findings)

    def to_json(self) -> dict[str, object]:
        return {"ok": not self.errors, "findings": self.findings}


def check_home(given: Path | None, *, online: bool, send: bool) -> Checked:
    # A broken .env is a finding, and no reason to stop.
    home = open_home(given, with_env=False)
    with suppress(ConfigError):  # before the tasks, so that their variables' values are known as secrets
        load_env(home.env_file)
    loaded = load_tasks(home)
    findings = check(home, loaded, online=online, send=send)
    return Checked(findings, dict(_timings(home, [task for task in loaded if isinstance(task, Task)])))


def _timings(home: Home, tasks: list[Task]) -> Iterator[tuple[str, Timing]]:
    """What keeps one from being known is among the findings."""
    with suppress(ConfigError):
        settings = load_settings(home)
        for task in tasks:
            with suppress(ConfigError):
                if timing := timing_for(task, settings):
                    yield task.name, timing

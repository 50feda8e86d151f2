"""Finding what would make a run fail."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from briefd.control.opening import open_home
from briefd.control.timing import Timing, timing_of
from briefd.core.errors import ConfigError
from briefd.review.check.check import check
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
    timings = {}
    for name in home.task_names():
        with suppress(ConfigError):  # it is among the findings
            if timing := timing_of(home, name):
                timings[name] = timing
    return Checked(check(home, online=online, send=send), timings)

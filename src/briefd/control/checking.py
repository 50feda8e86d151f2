"""Finding what would make a run fail."""

from dataclasses import dataclass
from pathlib import Path

from briefd.control.opening import open_home
from briefd.review.check.check import check
from briefd.review.check.findings import Finding


@dataclass(frozen=True)
class Checked:
    findings: list[Finding]

    @property
    def errors(self) -> int:
        return sum(finding.level == "error" for finding in self.findings)

    def to_json(self) -> dict[str, object]:
        return {"ok": not self.errors, "findings": self.findings}


def check_home(given: Path | None, *, online: bool, send: bool) -> Checked:
    # A broken .env is a finding, and no reason to stop.
    return Checked(check(open_home(given, with_env=False), online=online, send=send))

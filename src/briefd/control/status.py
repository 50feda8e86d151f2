"""How the daemon and its work stand."""

from dataclasses import dataclass
from pathlib import Path

from briefd.audit.runs import Run, open_runs
from briefd.control.attention import needs_attention
from briefd.control.homes import OpenHome
from briefd.control.tasks import run_in_short
from briefd.control.trouble_words import describe_trouble
from briefd.control.troubles import Trouble
from briefd.core.outcomes import Status
from briefd.store.presence import DaemonFacts, Presence


@dataclass(frozen=True)
class HomeStatus:
    home: Path
    daemon: DaemonFacts | None
    running: list[Run]
    queued: list[Run]
    troubles: list[Trouble]

    @property
    def is_alive(self) -> bool:
        return self.daemon is not None and not self.daemon.is_stuck

    def to_json(self) -> dict[str, object]:
        return {
            "alive": self.is_alive,
            **{name: getattr(self.daemon, name, None) for name in ("pid", "started_at", "version", "web")},
            "home": str(self.home),
            "running": [run_in_short(run) for run in self.running],
            "queued": [run_in_short(run) for run in self.queued],
            "attention": [
                {"task": each.task, "run": each.run and each.run.id, "message": describe_trouble(each)}
                for each in self.troubles
            ],
        }


def status_of(opened: OpenHome) -> HomeStatus:
    under_way = open_runs(opened.db)
    return HomeStatus(
        opened.home.root,
        Presence(opened.home).read(),
        running=[run for run in under_way if run.status is Status.RUNNING],
        queued=[run for run in under_way if run.status is Status.QUEUED],
        troubles=needs_attention(opened),
    )

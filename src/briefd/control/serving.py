"""The daemon, and the home as it sees it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.control.homes import OpenHome
from briefd.control.opening import open_home
from briefd.core.errors import NotFound
from briefd.core.text import suggestion
from briefd.daemon.daemon import Daemon
from briefd.daemon.file_problems import FileProblem
from briefd.daemon.lifetime import Lifetime
from briefd.models.registry import Registry


class ServedHome(OpenHome):
    """Has the last good version of each file, and leaves the work to the daemon."""

    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon.db)
        self._daemon = daemon

    @property
    def settings(self) -> Settings:
        return self._daemon.config.settings

    @property
    def tasks(self) -> Mapping[str, Task]:
        return self._daemon.config.tasks

    @property
    def problems(self) -> Mapping[str, FileProblem]:
        return self._daemon.config.problems

    @property
    def is_served(self) -> bool:
        return True

    @property
    def is_healthy(self) -> bool:
        return self._daemon.is_healthy

    @property
    def outage(self) -> str | None:
        return self._daemon.outage.message

    @property
    def obstacles(self) -> Mapping[str, list[str]]:
        return self._daemon.checker.obstacles.by_task

    @property
    def cards(self) -> Registry:
        return self._daemon.config.cards

    def update_index(self) -> bool:
        self._daemon.indexer.wake()
        return self._daemon.indexer.is_complete

    def task(self, name: str) -> Task:
        if name not in self.tasks:
            raise NotFound(f'No task "{name}" is loaded. {suggestion(name, self.tasks)}')
        return self.tasks[name]

    async def deliver(self, task: Task, run_id: str) -> None:
        self.wake()

    def wake(self) -> None:
        self._daemon.wake()

    def reload_files(self) -> None:
        """After an edit, so that the next page shows it."""
        self._daemon.reload_files()

    def show_link(self, link: str) -> None:
        """For `briefd status` to print."""
        self._daemon.presence.show_link(link)


async def serve_home(
    given: Path | None, beside: Callable[[ServedHome], AbstractAsyncContextManager[object]]
) -> None:
    """Until SIGTERM or Ctrl-C. `beside` is entered anew whenever the daemon starts afresh."""
    home = Home.find(given)
    lifetime = Lifetime(home)

    async def serve(daemon: Daemon) -> None:
        async with beside(ServedHome(daemon)):
            await daemon.serve(lifetime.stop)

    await lifetime.live(lambda: open_home(home.root, with_env=False), serve)

"""The daemon's view of the home's files. A broken edit keeps the last good version, across restarts too."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import tomli_w
from loguru import logger

from briefd.config.env import load_env
from briefd.config.files import is_there, parse_toml, read_text, read_toml, validate
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task, build_task
from briefd.core.errors import ConfigError
from briefd.daemon.file_problems import THE_HOME, FileProblem, InUse
from briefd.models.registry import Registry, load_registry

T = TypeVar("T")
# They go into one alert. `briefd check` lists them all.
_MOST_MISTAKES = 20


class LiveConfig:
    """Only the daemon `keeps_copies` of what has loaded. A command reads them, to see what it would."""

    def __init__(self, home: Home, *, keeps_copies: bool = True) -> None:
        self.home = home
        self._keeps_copies = keeps_copies
        self.settings = Settings()
        self.cards = Registry(home.cards_file)
        self.tasks: dict[str, Task] = {}
        # What is wrong with each broken file, by its path in the home.
        self.problems: dict[str, FileProblem] = {}
        self._stamps: dict[str, tuple[int, int, int] | None] = {}
        self.reload()

    def require_settings(self) -> None:
        """A daemon cannot start without them, not knowing its database."""
        if unreadable := self.problems.get(THE_HOME):
            raise ConfigError(unreadable.mistake)
        problem = self.problems.get(self.name_of(self.home.settings_file))
        if problem and problem.in_use is InUse.NOTHING:
            raise ConfigError(problem.mistake)

    def reload(self) -> bool:
        """Read what has changed. False if nothing has. A folder that cannot be read changes nothing."""
        try:
            for folder in (self.home.tasks, self.home.settings_file.parent):
                with suppress(FileNotFoundError):
                    next((file.lstat() for file in folder.iterdir()), None)
        except OSError as error:
            mistake = f"{error.filename}: cannot be read: {error.strerror}."
            self.problems[THE_HOME] = FileProblem(mistake, InUse.LAST_GOOD_VERSION)
            return False
        self.problems.pop(THE_HOME, None)
        return self._read_changes()

    def _read_changes(self) -> bool:
        home = self.home
        shared = (home.env_file, home.settings_file, home.cards_file)
        changed = [file for file in shared if self._has_changed(self.name_of(file))]
        changed_tasks = [home.root / name for name in sorted(self._task_files()) if self._has_changed(name)]
        for file in (*changed, *changed_tasks):
            self.problems.pop(self.name_of(file), None)
        if home.env_file in changed:
            self._load_env()
        if home.settings_file in changed:
            self.settings = self._load(
                home.settings_file, lambda table, file: validate(Settings, table, file)
            ) or (self.settings if is_there(home.settings_file) else Settings())
        if home.cards_file in changed:
            self._load_cards()
        for file in changed_tasks:
            if task := self._load(file, build_task):
                self.tasks[file.stem] = task
            else:
                self.tasks.pop(file.stem, None)
        return bool(changed or changed_tasks)

    @property
    def listener(self) -> Task | None:
        """Whose channels hear of trouble that is no task's own, where the settings name none."""
        with_channels = (task for task in self.tasks.values() if task.enabled and (task.alert or task.notify))
        return None if self.settings.alert else next(with_channels, None)

    def saved_at(self, task: str) -> datetime:
        stamp = self._stamps[self.name_of(self.home.task_file(task))]
        return datetime.fromtimestamp(stamp[0] / 1e9 if stamp else 0, UTC)

    def name_of(self, file: Path) -> str:
        return file.relative_to(self.home.root).as_posix()

    def task_in(self, name: str) -> str | None:
        """The task whose file has this path in the home."""
        file = self.home.root / name
        return file.stem if file.parent == self.home.tasks else None

    def _task_files(self) -> set[str]:
        """Those there are and those there were. As strings, since paths would be most of a rescan's cost."""
        known = {name for name, stamp in self._stamps.items() if stamp and name.startswith("tasks/")}
        return known | {f"tasks/{task}.toml" for task in self.home.task_names()}

    def _has_changed(self, name: str) -> bool:
        try:
            facts = os.stat(f"{self.home.root}/{name}")  # noqa: PTH116
            stamp = facts.st_mtime_ns, facts.st_size, facts.st_ctime_ns
        except (FileNotFoundError, NotADirectoryError):
            stamp = None
        except OSError:
            stamp = 0, 0, 0  # reading it will say what is wrong
        is_new = self._stamps.get(name, ()) != stamp
        self._stamps[name] = stamp
        return is_new

    def _load(self, file: Path, build: Callable[[dict[str, Any], Path], T]) -> T | None:
        if not is_there(file):
            self._keep(file, None)
            return None
        try:
            text = read_text(file)
            loaded = build(parse_toml(text, file), file)
        except ConfigError as error:
            name = self.name_of(file)
            self.problems[name] = FileProblem(error.message, task=self.task_in(name))
            with suppress(ConfigError):  # there is no good version, and the problem above stands alone
                earlier = build(read_toml(self.home.last_good(file)), file)
                self.problems[name] = replace(self.problems[name], in_use=InUse.LAST_GOOD_VERSION)
                return earlier
            return None
        self._keep(file, text)
        return loaded

    def _load_env(self) -> None:
        try:
            load_env(self.home.env_file)
        except ConfigError as error:
            self.problems[".env"] = FileProblem(error.message, InUse.OTHER_LINES)

    def _load_cards(self) -> None:
        """Card by card, so that one broken card holds back no edit to another."""
        file = self.home.cards_file
        edited, good = load_registry(file), load_registry(self.home.last_good(file)).custom
        broken = dict.fromkeys(good or [""], edited.problem) if edited.problem else edited.problems()
        kept = {key: good[key] for key in broken if key in good}
        self.cards = Registry(file, edited.custom | kept, None if kept else edited.problem)
        if broken:
            mistakes = list(dict.fromkeys(broken.values()))
            in_use = InUse.LAST_GOOD_VERSION if kept else InUse.NOTHING
            self.problems[self.name_of(file)] = FileProblem(" ".join(mistakes[:_MOST_MISTAKES]), in_use)
        sound = {key: table for key, table in self.cards.custom.items() if key in kept or key not in broken}
        self._keep(file, tomli_w.dumps({"models": sound}))

    def _keep(self, file: Path, text: str | None) -> None:
        if not self._keeps_copies:
            return
        copy = self.home.last_good(file)
        try:
            if text is None:
                copy.unlink(missing_ok=True)
            elif not copy.exists() or copy.read_bytes() != text.encode():
                copy.parent.mkdir(parents=True, exist_ok=True)
                staged = copy.with_suffix(".part")
                staged.write_bytes(text.encode())
                staged.replace(copy)
        except OSError as error:
            logger.warning(
                "Cannot keep the last good version of {} in {}: {}", file.name, copy.parent, error.strerror
            )

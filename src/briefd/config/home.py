"""The folder that holds one user's settings, tasks, reports and state."""

import os
from dataclasses import dataclass
from pathlib import Path

from briefd.core.disk import using_disk
from briefd.core.errors import ConfigError, NotFound, StorageError
from briefd.core.text import suggestion


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls, given: Path | None) -> "Home":
        chosen = given or os.environ.get("BRIEFD_HOME")
        if not chosen:
            chosen = Path.cwd() if cls(Path.cwd()).settings_file.is_file() else "~/.briefd"
        return cls(Path(chosen).expanduser().resolve())

    @property
    def is_default(self) -> bool:
        """Whether commands find it without --home."""
        return self == self.find(None)

    @property
    def settings_file(self) -> Path:
        return self.root / "config" / "briefd.toml"

    @property
    def cards_file(self) -> Path:
        return self.root / "config" / "custom_models.toml"

    @property
    def env_file(self) -> Path:
        return self.root / ".env"

    @property
    def tasks(self) -> Path:
        return self.root / "tasks"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def state(self) -> Path:
        return self.root / "state"

    @property
    def log_file(self) -> Path:
        return self.state / "logs" / "briefd.log"

    @property
    def backups(self) -> Path:
        return self.state / "backups"

    @property
    def check_file(self) -> Path:
        """What the daemon's last `briefd check` found."""
        return self.state / "check.json"

    def run_folder(self, run_id: str) -> Path:
        return self.state / "runs" / run_id

    def last_good(self, file: Path) -> Path:
        """Where the daemon keeps the last version of `file` that loaded."""
        return self.state / "good" / file.relative_to(self.root)

    def task_file(self, name: str) -> Path:
        return self.tasks / f"{name}.toml"

    def task_names(self) -> list[str]:
        """Hidden files are editors' and copiers' leftovers."""
        try:
            files = sorted(os.listdir(self.tasks))  # noqa: PTH208 (an idle daemon lists them every minute)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return []
        return [file.removesuffix(".toml") for file in files if file.endswith(".toml") and file[0] != "."]

    def task_files(self) -> dict[str, Path]:
        return {name: self.task_file(name) for name in self.task_names()}

    def require_task(self, name: str) -> Path:
        files = self.task_files()
        if name not in files:
            raise NotFound(f'There is no task "{name}" in {self.tasks}. {suggestion(name, files)}')
        return files[name]

    def prepare(self) -> None:
        """Make sure that this is a home, and that it has a private state folder."""
        if not (self.tasks.is_dir() or self.settings_file.parent.is_dir()):
            raise ConfigError(f"{self.root} is not a briefd home. Run `briefd init`, or pass --home.")
        with using_disk(self.state):
            if self.state.is_symlink() and not self.state.exists():
                reason = f"it is a link to {self.state.readlink()}, which is not there"
                raise StorageError(self.state, reason, "Put that folder back, or remove the link.")
            self.state.mkdir(mode=0o700, exist_ok=True)
            if self.state.stat().st_mode & 0o077:
                self.state.chmod(0o700)
            self.log_file.parent.mkdir(exist_ok=True)

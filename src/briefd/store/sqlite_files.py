"""Whether a SQLite database's paths still lead to the files that were opened."""

from pathlib import Path

from briefd.core.disk import FileIdentity, file_identity


class SqliteFiles:
    def __init__(self, path: Path) -> None:
        self.path = path
        # SQLite puts these beside the file that a link leads to.
        self.log, self.index = (Path(f"{path.resolve()}-{suffix}") for suffix in ("wal", "shm"))
        self._opened: dict[Path, FileIdentity] = {}

    def note_opened(self) -> None:
        for file in (self.path, self.log, self.index):
            self._opened.setdefault(file, file_identity(file))

    def note_closed(self) -> None:
        """The last connection to close removes the log and its index."""
        for file in (self.log, self.index):
            self._opened.pop(file, None)

    def replaced(self) -> Path | None:
        """The first that is gone, or is another file now."""
        return next((file for file, opened in self._opened.items() if file_identity(file) != opened), None)

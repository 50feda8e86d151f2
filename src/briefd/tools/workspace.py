"""A session's private folder, and the paths that a model may reach."""

import errno
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from briefd.config.home import Home
from briefd.core.disk import using_disk
from briefd.tools.tool import ToolError

# In bytes, as file systems count.
_LONGEST_NAME = 255
_PATH_ERRORS = {
    errno.ENAMETOOLONG,
    errno.EISDIR,
    errno.ENOTDIR,
    errno.EEXIST,
    errno.EINVAL,
    errno.ELOOP,
    errno.EILSEQ,
}


def plain_name(path: object) -> str | None:
    """One spelling of a path inside a workspace. None for one that could never be written."""
    if not isinstance(path, str) or re.search(r"^/|[\x00-\x1f\\:\ud800-\udfff]", path):
        return None
    if any(len(part.encode()) > _LONGEST_NAME for part in path.split("/")):
        return None
    name = posixpath.normpath(path)
    return None if name == "." or ".." in path.split("/") else name


class Workspace:
    def __init__(self, root: Path, home: Home, read_paths: tuple[str, ...] = ()) -> None:
        with using_disk(root):
            root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()
        self.home = home
        self.read_paths = read_paths

    def writable(self, path: str) -> Path:
        name = plain_name(path)
        if name is None or not (file := (self.root / name).resolve()).is_relative_to(self.root):
            raise ToolError(
                f"{path!r} is not inside the workspace.", "Use a plain relative name, such as notes.txt."
            )
        return file

    def readable(self, path: str) -> Path:
        """A file or folder in the workspace, or else under the task's `read_paths`."""
        if posixpath.normpath(path) == ".":
            return self.root
        if plain_name(path) and (own := self.writable(path)).exists():
            return own
        if "\0" not in path and self.is_shared(outside := self._from_home(path)) and outside.exists():
            return outside
        advice = "file_list shows the workspace." + (
            f" Also open: {', '.join(self.read_paths)}." * bool(self.read_paths)
        )
        raise ToolError(f"{path!r} does not exist, or is not open to this task.", advice)

    def is_shared(self, resolved: Path) -> bool:
        """Keys and state stay closed even where `read_paths` takes in the whole home."""
        if resolved == self.home.env_file.resolve() or resolved.is_relative_to(self.home.state.resolve()):
            return False
        return any(resolved.is_relative_to(self._from_home(path)) for path in self.read_paths)

    def _from_home(self, path: str) -> Path:
        is_users = Path(path).parts[:1] == ("~",)
        return (self.home.root / (Path(path).expanduser() if is_users else path)).resolve()

    def text_of(self, path: str) -> str:
        """A workspace file's content, exactly. Empty if there is no such file."""
        file = self.writable(path)
        with self.touching(file):
            return file.read_bytes().decode() if file.is_file() else ""

    @contextmanager
    def touching(self, file: Path) -> Iterator[None]:
        """A bad name is the model's to mend. Any other trouble with the disk ends the run."""
        with using_disk(file):
            try:
                yield
            except OSError as error:
                if error.errno not in _PATH_ERRORS:
                    raise
                raise ToolError(
                    f"{file.name!r} cannot be a file: {error.strerror}.", "Use another name."
                ) from error

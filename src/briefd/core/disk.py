"""Writing a file so that it is there whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from briefd.core.errors import StorageError

# A device and an inode, or None where there is no file.
FileIdentity = tuple[int, int] | None


def file_identity(path: Path) -> FileIdentity:
    try:
        facts = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:  # not `using_disk`, which would double the cost of each transaction's look
        raise StorageError(path, error.strerror or error) from error
    return facts.st_dev, facts.st_ino


@contextmanager
def using_disk(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(place, error.strerror or error) from error


def write_whole(path: Path, content: bytes, *, staged: Path | None = None) -> None:
    with replacing(path, staged) as file:
        file.write_bytes(content)


@contextmanager
def replacing(path: Path, staged: Path | None = None) -> Iterator[Path]:
    """Gives `staged` (by default a hidden neighbour) to write, then flushes it and renames it to `path`."""
    path = path.resolve()
    staged = staged or path.with_name(f".{path.name}.{os.getpid()}.part")
    with using_disk(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield staged
            with staged.open("r+b") as file:
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, staged)
            staged.replace(path)
        finally:
            staged.unlink(missing_ok=True)
        _flush_folder(path.parent)


def _flush_folder(folder: Path) -> None:
    """Make a rename survive a power cut. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

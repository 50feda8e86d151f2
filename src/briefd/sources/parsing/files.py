"""Finding and loading files, which on a large or remote folder can take any time."""

import glob
import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from briefd.core.text import one_line
from briefd.net.document import LARGEST, Document, TooLarge, Unreadable
from briefd.sources.parsing.found import Found, Label
from briefd.sources.parsing.tables.adding import add_up
from briefd.sources.parsing.tables.plain import parse_with_tables
from briefd.sources.parsing.tables.totals import Request, Totals


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    size: int
    changed: datetime


@dataclass(frozen=True)
class Matches:
    files: list[File]
    # The folders that may hold more, each with the reason.
    closed: dict[str, str]


def matching_files(pattern: str, root: Path) -> Matches:
    # Path.glob takes no absolute pattern, and matches hidden files.
    try:
        # A file's own name may hold brackets.
        literal = glob.glob(glob.escape(pattern), root_dir=root)  # noqa: PTH207
        names = literal or glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
        files = [_describe(root, name) for name in sorted(set(names)) if _is_a_document(root / name)]
    except OSError as error:
        raise Unreadable(f"{error.filename}: {error.strerror}. Check its permissions.") from error
    closed = {} if literal else _closed_folders(pattern, root)
    if not files and not closed:
        raise Unreadable(f'no file matches {root / pattern}. Check the path; a folder needs "/*" after it.')
    return Matches(files, closed)


def parse_file(path: Path, encoding: str | None, label: Label) -> Found:
    return parse_with_tables(_load(path, encoding), label)


def add_up_file(path: Path, encoding: str | None, request: Request, title: str) -> Totals:
    return add_up(_load(path, encoding), request, title)


def _load(path: Path, encoding: str | None) -> Document:
    try:
        with path.open("rb") as file:
            body = file.read(LARGEST + 1)
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror}). Check its permissions.") from error
    if len(body) > LARGEST:
        raise TooLarge
    return Document(body, suffix=path.suffix.lower(), encoding=encoding)


def _closed_folders(pattern: str, root: Path) -> dict[str, str]:
    """glob passes over these in silence."""
    closed = {}
    parts = Path(pattern).parts
    for depth, part in enumerate(parts):
        way = parts[: depth + 1 if part == "**" else depth]
        # Only a wildcard needs the folder's list. A plain name needs just the right to enter.
        look = os.stat if glob.escape(part) == part else os.listdir
        for folder in glob.glob(os.path.join(*way, ""), root_dir=root, recursive=True):  # noqa: PTH118, PTH207
            try:
                look(f"{root / folder}/.")
            except OSError as error:
                closed[one_line(folder)] = (
                    f"its contents cannot be seen ({error.strerror}). "
                    "Check its permissions, or narrow the path."
                )
    return dict(sorted(closed.items()))


def _is_a_document(path: Path) -> bool:
    """Excel and Word keep a file such as `~$sales.xlsx` beside one that is open."""
    is_a_lock = path.name.startswith("~$") and path.suffix.lower().startswith((".xls", ".doc"))
    is_a_dead_link = path.is_symlink() and not path.exists()  # Opening it names the loss.
    return (path.is_file() or is_a_dead_link) and not is_a_lock


def _describe(root: Path, name: str) -> File:
    path = root / name
    status = path.stat(follow_symlinks=path.exists())
    return File(path, one_line(name), status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))

"""`path`: the files that a glob matches."""

import asyncio
import glob
import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from briefd.core.gaps import FileUnreadable
from briefd.core.text import one_line
from briefd.net.document import LARGEST, Document, TooLarge, Unreadable
from briefd.sources.parsing import Found, Label, identify, parse
from briefd.sources.reading import Reading


@dataclass(frozen=True)
class _File:
    path: Path
    name: str
    size: int
    changed: datetime


async def read_files(reading: Reading) -> Found:
    files = await asyncio.to_thread(_matches, reading.place, reading.db.home.root)
    fresh = [file for file in files if not reading.is_too_old(file.changed)]
    if not fresh:
        newest = max(files, key=lambda file: file.changed)
        raise reading.stale(newest.name, newest.changed)
    if sum(file.size for file in fresh) > LARGEST:
        raise TooLarge
    found = Found(too_old=len(files) - len(fresh))
    unreadable = []
    for file in fresh:
        try:
            part = await _read(file, reading)
        except Unreadable as error:
            unreadable.append(FileUnreadable(reading.name, file.name, str(error)))
        else:
            found.entries += part.entries
            found.documents += part.documents
    if unreadable and (len(unreadable) == len(fresh) or reading.source.required):
        first = unreadable[0]
        raise Unreadable(first.reason if first.file == reading.name else f"{first.file}: {first.reason}")
    found.gaps += unreadable
    return found


def _matches(pattern: str, root: Path) -> list[_File]:
    # Path.glob takes no absolute pattern and matches hidden files; Path.expanduser raises on "~$a.csv".
    pattern = os.path.expanduser(pattern)  # noqa: PTH111
    try:
        # A file's own name may hold brackets.
        literal = glob.glob(glob.escape(pattern), root_dir=root)  # noqa: PTH207
        names = literal or glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
        files = [_describe(root, name) for name in sorted(set(names)) if (root / name).is_file()]
    except OSError as error:
        raise Unreadable(f"{error.filename}: {error.strerror}. Check its permissions.") from error
    if not files:
        raise Unreadable(f'no file matches {root / pattern}. Check the path; a folder needs "/*" after it.')
    return files


def _describe(root: Path, name: str) -> _File:
    status = (root / name).stat()
    return _File(root / name, one_line(name), status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))


async def _read(file: _File, reading: Reading) -> Found:
    document = Document(await asyncio.to_thread(_load, file.path), suffix=file.path.suffix.lower())
    label = Label(reading.name, place=file.name, title=file.name, published=file.changed)
    return await parse(document, await identify(document), label)


def _load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            body = file.read(LARGEST + 1)
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror}). Check its permissions.") from error
    if len(body) > LARGEST:
        raise TooLarge
    return body

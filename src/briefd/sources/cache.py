"""The last good answer of each source address, under `state/cache`.

The body is kept because "not modified" does not mean "published": the run that read it may have failed.
"""

import json
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from loguru import logger

from briefd.core.disk import write_whole
from briefd.core.errors import StorageError
from briefd.net.document import Document
from briefd.sources.parsing.kinds import DocumentKind

LARGEST_CACHE = 200_000_000
KEPT_FOR = timedelta(days=90)


@dataclass(frozen=True)
class Cached:
    kind: DocumentKind
    conditions: dict[str, str]
    document: Document
    # What a feed calls itself.
    title: str = ""


@dataclass(frozen=True)
class Cache:
    """Trouble here is logged and costs a download, never a source."""

    folder: Path

    def load(self, key: str) -> Cached | None:
        file = self.folder / key
        try:
            head, _, body = file.read_bytes().partition(b"\n")
            file.touch()
            kind, conditions, media_type, charset, *title = json.loads(head)
            document = Document(body, media_type=media_type, charset=charset)
            return Cached(DocumentKind(kind), conditions, document, *title)
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            logger.warning("Ignoring the cached answer {}: {}", file, error)
            return None

    def store(self, key: str, cached: Cached) -> None:
        document = cached.document
        head = json.dumps(
            [cached.kind, cached.conditions, document.media_type, document.charset, cached.title]
        )
        # Two runs of one process may store the same address at once.
        staged = self.folder / f".{secrets.token_hex(8)}.part"
        try:
            write_whole(self.folder / key, head.encode() + b"\n" + document.body, staged=staged)
        except StorageError as error:
            logger.warning("An answer was not cached. {}", error.message)

    def prune(self, largest: int = LARGEST_CACHE) -> None:
        """Drop what has long gone unused, and the least recently used beyond `largest` bytes."""
        oldest, total = time.time() - KEPT_FOR.total_seconds(), 0
        try:
            for used, size, file in sorted(self._files(), reverse=True):
                total += size
                if used < oldest or total > largest:
                    file.unlink(missing_ok=True)
        except OSError as error:
            logger.warning("Cannot tidy {}: {}", self.folder, error)

    def _files(self) -> list[tuple[float, int, Path]]:
        files = []
        for file in self.folder.glob("*"):
            with suppress(FileNotFoundError):  # Another run is tidying too.
                status = file.stat()
                files.append((status.st_mtime, status.st_size, file))
        return files

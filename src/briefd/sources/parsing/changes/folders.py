"""Which files a watched path has, so that one that is gone can be told from one that was not read."""

import glob
from itertools import takewhile
from pathlib import Path

from briefd.net.document import Unreadable
from briefd.sources.parsing.files import Matches, matching_files


def watched_files(pattern: str, root: Path) -> Matches:
    """A folder may become empty. One that is not there, such as a drive that is not mounted, is down."""
    try:
        return matching_files(pattern, root)
    except Unreadable:
        folder = root.joinpath(*takewhile(lambda part: not glob.has_magic(part), Path(pattern).parts))
        names = glob.iglob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
        if glob.has_magic(pattern) and folder.is_dir() and not any((root / name).is_file() for name in names):
            return Matches([], {})
        raise

"""`path`: the files that a glob matches."""

import os
from dataclasses import replace

from briefd.core.gaps import FileUnreadable
from briefd.net.document import LARGEST, TooLarge, Unreadable
from briefd.sources.parsing.files import File, add_up_file, matching_files, parse_file
from briefd.sources.parsing.found import Found
from briefd.sources.public_names import public_file_name
from briefd.sources.readers.totals import found_in_totals, request_of
from briefd.sources.reading import Reading


async def read_files(reading: Reading) -> Found:
    # Path.expanduser raises on "~$a.csv".
    pattern = os.path.expanduser(reading.place)  # noqa: PTH111
    matches = await reading.parser.call(matching_files, pattern, reading.db.home.root.absolute())
    files = matches.files
    fresh = [file for file in files if not reading.is_too_old(file.changed)]
    if not fresh and not matches.closed:
        newest = max(files, key=lambda file: file.changed)
        raise reading.stale(newest.name, newest.changed)
    too_old = len(files) - len(fresh)
    if reading.source.sum and reading.source.max_items:
        fresh = sorted(fresh, key=lambda file: (file.changed, file.name))[-reading.source.max_items :]
    if sum(file.size for file in fresh) > LARGEST:
        raise TooLarge
    if reading.source.sum:
        added_up = await _add_up(reading, fresh, matches.closed, pattern)
        return replace(added_up, too_old=too_old)
    found = Found(too_old=too_old)
    unreadable = []
    for file in fresh:
        title = public_file_name(file.name, pattern)
        label = reading.label(place=file.name, title=title, published=file.changed)
        try:
            part = reading.named(
                await reading.parser.call(parse_file, file.path, reading.source.encoding, label)
            )
        except Unreadable as error:
            unreadable.append(FileUnreadable(reading.name, file.name, str(error)))
        else:
            found.entries += part.entries
            found.broken += part.broken
            found.documents += part.documents
            found.ignored += part.ignored
            found.garbled += part.garbled
            found.title = part.title if len(files) == 1 else ""
    is_all_lost = len(unreadable) == len(fresh)
    unreadable += [FileUnreadable(reading.name, folder, reason) for folder, reason in matches.closed.items()]
    if unreadable and (is_all_lost or reading.source.required):
        first = unreadable[0]
        raise Unreadable(first.reason if first.file == reading.name else f"{first.file}: {first.reason}")
    found.gaps += unreadable
    return found


async def _add_up(reading: Reading, files: list[File], closed: dict[str, str], pattern: str) -> Found:
    """Totals that lack a file would be wrong, so one that cannot be read puts the source down."""
    for folder, reason in closed.items():
        raise Unreadable(f"{folder}: {reason}")
    encoding, request, parts = reading.source.encoding, request_of(reading), []
    for file in files:
        title = public_file_name(file.name, pattern)
        try:
            parts.append(await reading.parser.call(add_up_file, file.path, encoding, request, title))
        except Unreadable as error:
            if file.name == reading.name:
                raise
            raise Unreadable(f"{file.name}: {error}") from error
    newest = max(file.changed for file in files)
    return await found_in_totals(
        reading, parts, reading.label(reading.place, reading.public_name, published=newest)
    )

"""`opml`: a list of feeds, each of which is read as a source of its own."""

import os
from dataclasses import replace
from pathlib import Path

from briefd.config.home import Home
from briefd.core.secrets import mask
from briefd.net.fetch import fetch
from briefd.sources.parsing.opml import ListedFeed, parse_opml, parse_opml_file
from briefd.sources.reading import Reading
from briefd.sources.requests import source_request


def opml_file(home: Home, path: str) -> Path:
    # Path.expanduser raises on "~$a.opml".
    return home.root.absolute() / os.path.expanduser(path)  # noqa: PTH111


async def listed_feeds(reading: Reading) -> list[Reading]:
    source = reading.source
    if source.address:
        document = (await fetch(source_request(reading))).document
        feeds = await reading.parser.call(parse_opml, replace(document, encoding=source.encoding))
    else:
        file = opml_file(reading.db.home, source.place)
        feeds = await reading.parser.call(parse_opml_file, file, source.encoding)
    return [_reading_of(feed, reading) for feed in feeds]


def _reading_of(feed: ListedFeed, listing: Reading) -> Reading:
    source = listing.source
    own = {
        "url": feed.address,
        "name": mask(feed.title) or None,
        "optional": not source.required if source.optional is None else source.optional,
        # These are about the list itself.
        "opml": None,
        "encoding": None,
    }
    return replace(listing, source=source.model_copy(update=own), listed_in=source)

"""The page that lists a task's reports. Each takes over the rows of the last, so that a long list costs little."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, tzinfo
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote, unquote

from briefd import __version__
from briefd.core.language_words import wording
from briefd.reports import layout

# It matches what index_row.html makes, and no other markup.
_ROW = re.compile(
    r'(<li><a href="([^"]++)" data-run="([1-9][0-9]{3}-(?:0[1-9]|1[0-2])-[0-9]{2}[^"]*+)">'
    r"<b>[^<]*+</b> <span>[^<]*+</span>"
    r'(?: <small>[^<]*+</small>)?</a>(?:<p class="missing" data-file="[^"]++">[^<]*+</p>)?</li>)'
)


class Row(NamedTuple):
    # In ISO form, in the task's zone.
    moment: str
    name: str
    html: str


def stamp_of(language: str | None, zone: tzinfo) -> str:
    """What a row's words depend on."""
    return quote(f"{__version__}/{language}/{zone}")


def reusable_rows(index: str, stamp: str) -> dict[str, Row]:
    """By their files' names."""
    found = _ROW.findall(index) if f' data-stamp="{stamp}"' in index else []
    rows = (Row(moment, unquote(link), html) for html, link, moment in found)
    return {row.name: row for row in rows}


def new_rows(files: Sequence[tuple[str, date]], language: str | None, notes: Mapping[str, str]) -> list[Row]:
    """Each file comes with a time in the task's zone, or with only a day. `notes` say what some of them lack."""
    return [
        Row(
            moment.isoformat(),
            name,
            layout.html_part("index_row.html", language, name=name, moment=moment, note=notes.get(name)),
        )
        for name, moment in files
    ]


def render_index(title: str, rows: Iterable[Row], language: str | None, stamp: str) -> str:
    newest_first = sorted(rows, reverse=True)
    months = [
        (date.fromisoformat(f"{month}-01"), "\n  ".join(row.html for row in group))
        for month, group in groupby(newest_first, lambda row: row.moment[:7])
    ]
    count = wording(language).counted(len(newest_first), "report")
    return layout.html_page("index.html", title, language, "", months=months, count=count, stamp=stamp)

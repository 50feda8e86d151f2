"""Charts in a mail. Gmail shows neither SVG nor a `data:` image, so each goes as an attached picture."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import PurePath

from loguru import logger

from briefd.config.task import Task
from briefd.core.html_text import parse_html, plain_text
from briefd.core.items import digest
from briefd.core.language_words import wording
from briefd.delivery.channels import names_of
from briefd.delivery.pictures import NoPicture, picture_of, try_letters
from briefd.reports.charts.chart import Chart
from briefd.reports.charts.figure import charts_in, note_on_rows, with_charts_as
from briefd.reports.charts.values import as_lines, as_table, described
from briefd.reports.formats import Format

_SMTP_SCHEMES = {"mailto", "mailtos"}
_TABLE_FILES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
_INSTEAD = "In mail, a chart goes as a table of its values."
_SHOWN_WIDTH = 480


def with_pictures(page: str) -> tuple[str, dict[str, bytes]]:
    """The page, and the PNGs that it refers to by name."""
    pictures: dict[str, bytes] = {}

    def shown(chart: Chart) -> str:
        name = f"chart-{digest(chart.as_json())[:12]}.png"
        try:
            pictures[name] = picture_of(chart)
        except NoPicture as reason:
            logger.warning("{} {}", _INSTEAD, reason)
            return as_table(chart)
        values = "\n".join(as_lines(chart))
        return (
            f'<img src="cid:{name}" alt="{escape(described(chart))}" data-values="{escape(values)}" '
            f'width="{_SHOWN_WIDTH}" style="display:block;max-width:100%;height:auto;border-radius:6px">'
            f"{note_on_rows(chart)}"
        )

    return with_charts_as(page, shown), pictures


def text_part(page: str) -> str:
    """With each picture's values in its place."""
    if "data-values" not in page:
        return plain_text(page)
    tree = parse_html(page)
    for picture in tree.css("img[data-values]"):
        values = tree.create_node("pre")
        values.insert_child(picture.attrs["data-values"] or "")
        picture.replace_with(values)
    return plain_text(tree.html or "")


def picture_problems(page: str, task: Task) -> list[str]:
    """What will keep this report's charts from its mails."""
    problems = []
    for chart in charts_in(page) if _sends_pictures(task) else []:
        try:
            picture_of(chart)
        except NoPicture as reason:
            problems.append(f"{_INSTEAD} {reason}")
    return list(dict.fromkeys(problems))


def foreseen_picture_problems(task: Task) -> Iterator[str]:
    """No table is read, so the task's own words stand for its labels."""
    tables = [each for each in task.sources if each.sum or _is_a_table_file([each.path, each.url])]
    if not (tables and task.instruction and _sends_pictures(task)):
        return
    columns = [name for source in tables for name in (*source.group_by, *source.sum)]
    sample = "".join([task.title, wording(task.language).say("chart_values"), *columns])
    try:
        try_letters("".join(filter(str.isalnum, sample)))
    except NoPicture as reason:
        yield f"{_INSTEAD} {reason}"


def _is_a_table_file(places: Iterable[str | None]) -> bool:
    return any(PurePath(place).suffix.lower() in _TABLE_FILES for place in places if place)


def _sends_pictures(task: Task) -> bool:
    is_a_page = Format.of(task.output) is Format.HTML
    return is_a_page and any(names_of(channel) & _SMTP_SCHEMES for channel in task.notify)

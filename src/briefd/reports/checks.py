"""The checks that a report passes before it is published. Each problem tells the model how to mend it."""

import json
import re
from collections.abc import Iterator
from typing import NoReturn

from briefd.config.task import Task
from briefd.core.links import KnownLinks
from briefd.core.text import one_line
from briefd.reports.formats import Format
from briefd.reports.html_scan import Scan, count_closings, scan_report, unescaped
from briefd.reports.link_check import unknown_in

_MOST_LINKS_NAMED = 10
_MOST_FINDINGS_NAMED = 5
_PREAMBLE = r"(?:[\s\ufeff]|<!--.*?-->|<\?xml[^>]*>)*+"
_OPENS_HTML = re.compile(rf"{_PREAMBLE}(?:<!doctype[^>]*>)?{_PREAMBLE}<html[\s>]", re.IGNORECASE | re.DOTALL)
_ENDS_HTML = re.compile(r"</html\s*>\s*\Z", re.IGNORECASE)


def check_report(text: str, name: str, task: Task, known: KnownLinks | None, *, markdown: bool) -> list[str]:
    """`markdown` says that `text` is the model's final answer, not a file that it wrote."""
    subject = "Your answer" if markdown else name
    form = Format.of(name)
    problems: list[str] = []
    if form is Format.JSON:
        problems += _json_problems(text, subject)
    elif form is Format.HTML and not markdown:
        problems += _page_problems(text, name)
    problems += _content_problems(text, subject, task)
    problems += _safety_problems(scan_report(text, name, markdown=markdown), subject, task, known)
    return problems


def _page_problems(page: str, name: str) -> Iterator[str]:
    closings = count_closings(page)
    if not _OPENS_HTML.match(page):
        yield f"{name} does not open with <html>. Start it with <!doctype html><html>, and nothing before."
    if closings > 1:
        yield f"{name} has </html> {closings} times. Remove all but the one at the very end."
    elif not closings:
        yield f"{name} lacks </html>. Append what is missing, close every open tag, and end with </html>."
    elif not _ENDS_HTML.search(page):
        yield f"{name} goes on after </html>. Move the closing </body></html> to the very end."


def _safety_problems(found: Scan, subject: str, task: Task, known: KnownLinks | None) -> Iterator[str]:
    if found.unreadable and (known is not None or not task.allow_scripts):
        yield f"{subject} cannot be checked, since {_named(found.unreadable)}."
    if found.scripts and not task.allow_scripts:
        yield (
            f"{subject} may not run scripts, but has {_named(found.scripts)}. "
            "Remove them, and use only HTML and CSS. To show a tag as text, write its < as &lt;."
        )
    if known is None:
        return
    if found.unchecked:
        yield f"{subject} could reach addresses that this run was not given, through {_named(found.unchecked)}."
    if links := unknown_in(found, known):
        yield _link_problem(links, subject)


def _named(findings: list[str]) -> str:
    return ", ".join(list(dict.fromkeys(findings))[:_MOST_FINDINGS_NAMED])


def _json_problems(text: str, subject: str) -> Iterator[str]:
    try:
        json.loads(text, parse_constant=_refuse_constant)
    except ValueError as error:
        yield f"{subject} is not valid JSON: {error}. Write one JSON value, with no code fence or other text."
    except RecursionError:
        yield f"{subject} is nested too deeply to be read as JSON. Flatten it."


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a JSON number")


def _content_problems(text: str, subject: str, task: Task) -> Iterator[str]:
    for phrase in task.must_contain:
        if phrase not in text and phrase not in unescaped(text):
            yield f'{subject} must contain "{phrase}". Add it, spelled exactly so.'
    if (length := len(text.strip())) < task.min_chars:
        yield f"{subject} has {length:,} characters and needs at least {task.min_chars:,}. Write more."


def _link_problem(links: list[str], subject: str) -> str:
    named = " ".join(one_line(link, 200) for link in links[:_MOST_LINKS_NAMED])
    if len(links) > _MOST_LINKS_NAMED:
        named += f" and {len(links) - _MOST_LINKS_NAMED} more"
    return (
        f"{subject} has links that this run was neither given nor fetched: {named} "
        "(copy each address exactly from the sources, or remove the link)."
    )

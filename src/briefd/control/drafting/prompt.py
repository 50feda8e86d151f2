"""What a model is told in order to draft a task."""

from collections.abc import Iterable
from datetime import datetime

from briefd.config.home import Home
from briefd.control.limited_edits import known_channels
from briefd.control.task_edits import Edit
from briefd.models.registry import Registry

# A key that only a draft has.
LEFT_OUT = "left_out"
_MOST_NAMES = 50

_SYSTEM = f"""\
You turn a request into the file of a scheduled report. Answer with TOML and nothing else. An example:

description = "Chip news"
schedule = "weekdays 07:00"
top = 8
interests = "Chip design and manufacturing. No crypto."

[[sources]]
url = "https://example.org/feed.xml"

Write only the keys that the request calls for, and all of them above the first [[sources]].
- description: a short title, in the language of the request.
- schedule: days and a time, such as "daily 18:30", "Mondays 08:00", "1st of the month 09:00" or "every 6h". \
Leave it out if the request gives no time.
- timezone: such as "Europe/Berlin", if the request names a zone or a place for its time.
- The work, one of: top (a brief of at most so many stories) with interests; each (what to write about every \
item); instruction (one report, written as it says).
- language: the report's, as a code such as "zh" or "de". Give it if the request names one or is not in English.
- include, exclude: lists of words that an item must or must not hold. Prefer interests.
- max_age: such as "2d".
- model: one of the models listed.
- notify: a list of the channels listed, if the request says where to send it.
- {LEFT_OUT}: a sentence on what the request asks for and these keys cannot give.

Each [[sources]] has one of:
- url: a feed or a site. Add watch = true to report what changes on a page. Copy every address in the request \
exactly. If it names sites without addresses, or no source at all, give up to 8 feeds that you know well.
- task: one of the tasks listed, whose reports are read. Add since = "7d" for a weekly roll-up.
"""
_SEARCH = "- search: words for a web search.\n"


def system_prompt(*, can_search: bool) -> str:
    return _SYSTEM + (_SEARCH if can_search else "")


def request_prompt(sentence: str, typed: Edit, home: Home, cards: Registry, today: datetime) -> str:
    """Of what the flags have set, only the keys go to the model, as a value may be a secret."""
    lines = [
        f"Today is {today:%A, %Y-%m-%d}.",
        f"Models: {_listed(cards.keys())}",
        f"Channels: {_listed(known_channels(home))}",
        f"Tasks: {_listed(home.task_files())}",
    ]
    if typed.keys:
        lines.append(f"These keys are set already, so leave them out: {', '.join(typed.keys)}.")
    if typed.add_sources:
        lines.append("The task has sources already. Add only those whose addresses are in the request.")
    return "\n".join([*lines, "", f"The request: {sentence}"])


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in list(names)[:_MOST_NAMES]) or "none"

"""`create`, `edit` and `tell`. Every change goes through `control`'s limits for a face without a shell."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from briefd.config.files import LARGEST_FILE, Table
from briefd.config.home import Home
from briefd.control.lasting_home import LastingHome
from briefd.control.limited_edits import UploadedFeeds, edit_within_limits, read_uploaded_opml
from briefd.control.new_tasks import USUAL_TOP
from briefd.control.task_edits import Edit
from briefd.control.timing import Timing, timing_for
from briefd.control.wishes import forget_wish, list_wishes, tell_task
from briefd.core.errors import ConfigError
from briefd.core.text import counted
from briefd.mcp_server.keys import NewSource, SourceKeys, TaskKeys
from briefd.mcp_server.results import WithForeignText
from briefd.mcp_server.tool import TaskName

_MOST_NOTES = 20
# The text is decoded already, whatever encoding this names.
_XML_DECLARATION = re.compile(r"\A\ufeff?\s*<\?xml[^>]{0,200}>")
_NUMBER = re.compile(r"[0-9]{1,3}")
_NO_DAEMON = "No daemon is running, so the schedule is not kept until the owner starts `briefd serve`."

Sources = Annotated[list[NewSource], Field(description="Each has exactly one of url, opml, search and task.")]
OpmlText = Annotated[
    str | None,
    Field(
        max_length=LARGEST_FILE, description="The XML of a feed reader's export. Its feeds become sources."
    ),
]


@dataclass(frozen=True)
class Saved(WithForeignText):
    name: str
    version: str
    source_count: int
    timing: Annotated[Timing | None, Field(description="How its schedule was understood.")]
    notes: Annotated[
        list[str], Field(description="What the user should hear, such as feeds that were left out.")
    ]


class CreateArguments(Table):
    name: str = Field(max_length=200, description='Letters, digits and dashes, as "morning-news".')
    keys: TaskKeys = Field(default_factory=dict)
    sources: Sources = Field(default_factory=list)
    opml_text: OpmlText = None


async def create(home: LastingHome, given: CreateArguments) -> Saved:
    """Create a task. It is checked first, and it does not run until it is due or `run` is called.

    Its keys say what to make: `top` an edited brief of the best stories (the default with sources),
    `each` a digest with an answer for every item, `instruction` whatever that asks for.
    Example: {"name": "morning", "keys": {"schedule": "weekdays 07:00", "interests": "Chips. No crypto."},
    "sources": [{"url": "https://example.org/feed.xml"}]}
    Commands, paths, tools, headers, ${VAR}s, private addresses and new channels are refused.
    """
    keys = given.keys
    if (given.sources or given.opml_text) and not any(map(keys.get, ("instruction", "each", "top"))):
        keys = {"top": USUAL_TOP, **keys}
    return await _save(home, given.name, Edit(keys, add_sources=given.sources), given.opml_text, new=True)


class SourceChange(Table):
    number: int
    keys: SourceKeys = Field(default_factory=dict)
    unset: list[str] = Field(default_factory=list)


class EditArguments(Table):
    task: TaskName
    keys: TaskKeys = Field(default_factory=dict)
    unset: list[str] = Field([], description="Keys to take out, so that their defaults hold.")
    add_sources: Sources = Field(default_factory=list)
    opml_text: OpmlText = None
    change_sources: list[SourceChange] = Field(default_factory=list)
    remove_sources: list[int] = Field([], description="Their numbers.")
    version: str | None = Field(None, description="From `show`. Needed when sources are named by number.")


async def edit(home: LastingHome, given: EditArguments) -> Saved:
    """Change a task's keys and sources. What is not named stays, and a bad change changes nothing.

    A list replaces the old list. Sources go by the numbers that `show` gives. The limits of `create` hold.
    Example: {"task": "morning", "keys": {"schedule": "daily 06:30"}, "unset": ["language"]}
    """
    of_sources = {each.number: _with_unset(each.keys, each.unset) for each in given.change_sources}
    if len(of_sources) < len(given.change_sources):
        raise ConfigError("change_sources names a source twice. Give all its changes in one entry.")
    if (of_sources or given.remove_sources) and not given.version:
        raise ConfigError("Sources' numbers can shift, so give the version that `show` gave with them.")
    keys = _with_unset(given.keys, given.unset)
    if not (keys or of_sources or given.add_sources or given.remove_sources or given.opml_text):
        raise ConfigError("There is nothing to change. Give keys, unset, or a change to the sources.")
    change = Edit(keys, of_sources, given.add_sources, given.remove_sources, given.version)
    return await _save(home, given.task, change, given.opml_text, new=False)


class TellArguments(Table):
    task: TaskName
    wish: str | None = Field(None, description='As "less crypto", in at most 300 characters.')
    forget: str | None = Field(None, description="The exact text of a wish to drop, or its number.")


@dataclass(frozen=True)
class Wish:
    number: int
    text: str


@dataclass(frozen=True)
class Wishes:
    wishes: list[Wish]


async def tell(home: LastingHome, given: TellArguments) -> Wishes:
    """Give a task a standing wish, which steers how it ranks, chooses and writes from its next run on.

    Or drop one with `forget`. With neither, it only lists them.
    """
    files = home.refreshed()
    if given.wish is not None and given.forget is not None:
        raise ConfigError("Give wish or forget, not both.")
    if given.wish is not None:
        wishes = tell_task(files, given.task, given.wish, limited=True)
    elif given.forget is not None:
        wishes = forget_wish(
            files, given.task, int(given.forget) if _NUMBER.fullmatch(given.forget) else given.forget
        )
    else:
        wishes = list_wishes(files, given.task)
    return Wishes([Wish(number, text) for number, text in enumerate(wishes, 1)])


def _with_unset(keys: dict[str, Any], unset: list[str]) -> dict[str, Any]:
    if both := [key for key in unset if key in keys]:
        raise ConfigError(f"{both[0]} is both set and unset. Name it once.")
    return keys | dict.fromkeys(unset)


async def _save(home: LastingHome, name: str, change: Edit, opml: str | None, *, new: bool) -> Saved:
    with home.to_act() as opened:
        settings, is_served = opened.settings, opened.is_served
    notes: list[str] = []
    if opml is not None:
        feeds = await _feeds_in(home.home, opml)
        change = replace(change, add_sources=[*change.add_sources, *feeds.sources])
        notes = [f"{counted(len(feeds.sources), 'feed')} came from the OPML text.", *_first_of(feeds.refused)]
    saved = await edit_within_limits(home.home, name, change, new=new)
    notes += saved.notes
    task = saved.edited.task
    timing = timing_for(task, settings)
    if timing and not is_served:
        notes.append(_NO_DAEMON)
    return Saved(name, saved.edited.version, len(task.sources), timing, notes)


async def _feeds_in(home: Home, opml: str) -> UploadedFeeds:
    feeds = await read_uploaded_opml(home, _XML_DECLARATION.sub("", opml).encode())
    if not feeds.sources:
        reasons = " ".join(_first_of(feeds.refused))
        raise ConfigError(f"No feed in opml_text can be added from here, so nothing was saved. {reasons}")
    return feeds


def _first_of(refused: list[str]) -> list[str]:
    more = len(refused) - _MOST_NOTES
    return [*refused[:_MOST_NOTES], f"So were {more} more."] if more > 0 else refused

"""Which item or story each of a run's events is about."""

import re
from collections.abc import Iterator

from briefd.audit.events import Event, ItemAnswered, SourcesRead, StoriesChosen, StoriesRanked
from briefd.core.secrets import mask
from briefd.core.stories import Story
from briefd.core.text import one_line

# The events that `with_subjects` must be given, besides those that are wanted.
NAMING_EVENTS = (SourcesRead, StoriesRanked, StoriesChosen)

_TITLE_WIDTH = 80
# Sessions are named RUN-choice1-1, RUN-1.opening, and RUN-1.7 for item 7, with more after it for a part.
_SESSION = re.compile(r"\w+-(?:(?P<choice>choice)|\d+\.(?:(?P<opening>opening)|(?P<number>\d+)))")


def with_subjects(events: list[Event]) -> Iterator[tuple[Event, str | None]]:
    """A retry reads the sources afresh, so a number stands for what was read last before it."""
    titles: list[str] = []
    stories: list[Story] = []
    noun, numbered = "Item", titles
    for event in events:
        match event.payload:
            case SourcesRead(items=items):
                titles = [item.title or item.source for item in items]
                noun, numbered = "Item", titles
            case StoriesRanked(stories=ranked):
                stories = ranked
            case StoriesChosen(picks=picks):
                leads = [stories[pick.stories[0]].items[0] for pick in picks]
                noun, numbered = "Story", [titles[lead] for lead in leads]
        yield event, _subject(event, noun, numbered)


def _subject(event: Event, noun: str, titles: list[str]) -> str | None:
    if isinstance(event.payload, ItemAnswered):
        return _named(noun, event.payload.number, titles)
    session = _SESSION.match(event.session or "")
    if not session:
        return None
    if session["number"]:
        return _named(noun, int(session["number"]), titles)
    return "The choice of stories" if session["choice"] else "The opening lines"


def _named(noun: str, number: int, titles: list[str]) -> str:
    if number > len(titles):
        return f"{noun} {number}"
    # It is masked first, as half a secret would not be recognised.
    return f"{noun} {number}: {one_line(mask(titles[number - 1]), _TITLE_WIDTH)}"

"""Changing a task's wishes by pointing at a story, or at a wish."""

from briefd.config.home import Home
from briefd.control.tuning import BriefedStory, mark_of
from briefd.control.wishes import forget_wish, list_wishes, tell_task
from briefd.core.wishes import Example


def judge_story(home: Home, name: str, story: BriefedStory, is_wanted: bool | None) -> None:
    """None takes back what was said of it."""
    if is_wanted is not None:
        tell_task(home, name, Example(story.title, is_wanted).as_wish(), limited=True)
    elif wish := story.wish_about_it(list_wishes(home, name)):
        forget_wish(home, name, wish)


def forget_marked_wish(home: Home, name: str, mark: str) -> None:
    """One that is gone already is no error, as after a double click."""
    for wish in list_wishes(home, name):
        if mark_of(wish) == mark:
            forget_wish(home, name, wish)

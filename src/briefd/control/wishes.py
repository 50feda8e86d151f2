"""A task's standing wishes, which its file keeps."""

from briefd.config.home import Home
from briefd.config.task import LONGEST_WISH, build_task, load_task
from briefd.control.edit_limits import refuse_steering, refuse_variables
from briefd.control.task_edits import changing, check_storable
from briefd.core.errors import ConfigError
from briefd.core.text import one_line
from briefd.core.wishes import example_in


def list_wishes(home: Home, name: str) -> list[str]:
    return list(load_task(home.require_task(name)).wishes)


def effect_on_ranking(wish: str) -> str:
    """How code has read it, so that a wish that was misread can be put another way."""
    from briefd.stories.interests import read_wish

    said = read_wish(wish)
    moves = [move for move, topics in (("up", said.wanted), ("down", said.unwanted)) if topics]
    if example_in(wish) or len(moves) == 2:
        return "It moves stories in a brief's ranking, and the model is told of it."
    if moves:
        return f"Stories on that move {moves[0]} in a brief's ranking, and the model is told of it."
    return 'The model is told of it. To move a topic in the ranking too, say "more X" or "less X".'


def tell_task(home: Home, name: str, text: str, *, limited: bool) -> list[str]:
    """A wish that is made again moves to the end, and counts most. `limited` is for a face without a shell."""
    wish = one_line(text)
    check_storable(wish)
    if not 0 < len(wish) <= LONGEST_WISH:
        raise ConfigError(f'Write a wish, such as "less crypto", in at most {LONGEST_WISH} characters.')
    with changing(home, name) as editor:
        task = build_task(editor.values, editor.file)
        if limited:
            refuse_variables({"wishes": wish})
            refuse_steering(task, ["wishes"])
        alike = [at for at, earlier in enumerate(task.wishes) if _subject(earlier) == _subject(wish)]
        editor.remove_entries("wishes", alike)
        editor.append("wishes", [wish])
    return list(editor.values["wishes"])


def forget_wish(home: Home, name: str, wanted: int | str) -> list[str]:
    """By its number from 1, or by its text, which cannot come to mean another wish."""
    with changing(home, name) as editor:
        wishes = list(build_task(editor.values, editor.file).wishes)
        number = wishes.index(wanted) + 1 if wanted in wishes else wanted
        if not (isinstance(number, int) and 0 < number <= len(wishes)):
            raise ConfigError(f"{name} has no such wish. `briefd tell {name}` lists them.")
        editor.remove_entries("wishes", [number - 1])
    del wishes[number - 1]
    return wishes


def _subject(wish: str) -> str:
    """ "Less like this" takes the place of "more like this" for the same story."""
    example = example_in(wish)
    return f"like {example.headline}" if example else wish.casefold()

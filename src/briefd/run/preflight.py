"""What can be known to be wrong before any source is read or any token is paid for."""

from briefd.config.home import Home
from briefd.config.search import usable_search
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.models.card import Card
from briefd.models.registry import Registry
from briefd.tools.task_tools import check_tools


def card_for(home: Home, task: Task, key: str, cards: Registry) -> Card:
    """The card, if it can do the task."""
    file = home.task_file(task.name)
    card = usable_card(home, key, cards)
    if task.tools and not card.supports_function_calling:
        raise ConfigError(
            f'{file}: the task has tools, but the model "{key}" cannot call any. '
            "Set model in that file, or default_model in config/briefd.toml, to one that can; "
            "`briefd models` lists them."
        )
    return card


def usable_card(home: Home, key: str, cards: Registry) -> Card:
    card = cards.card(key)
    if card.api_type == "embedded" and (folder := home.root / card.id).is_dir():
        return card.model_copy(update={"id": str(folder)})
    return card


def preflight(
    home: Home, task: Task, key: str, settings: Settings, cards: Registry, *, is_replay: bool
) -> None:
    check_tools(task, settings, home.task_file(task.name))
    card_for(home, task, key, cards)
    will_search = cannot_do_without_search(task) and not is_replay
    if will_search and (problem := search_problem(home, task, settings)):
        raise ConfigError(problem)


def cannot_do_without_search(task: Task) -> bool:
    """Beside other sources, a search that cannot be made is only a source that is down."""
    searches = [source for source in task.sources if source.search]
    has_only_searches = bool(searches) and len(searches) == len(task.sources)
    return "web_search" in task.tools or has_only_searches or any(source.required for source in searches)


def search_problem(home: Home, task: Task, settings: Settings) -> str | None:
    try:
        usable_search(settings.search)
    except ConfigError as error:
        user = 'tools has "web_search"' if "web_search" in task.tools else "a source is a search"
        return f"{home.task_file(task.name)}: {user}, but {error.message}"
    return None

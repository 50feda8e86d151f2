"""What can be known to be wrong before any source is read or any token is paid for."""

from briefd.config.home import Home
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


def preflight(home: Home, task: Task, key: str, settings: Settings, cards: Registry) -> None:
    check_tools(task, settings, home.task_file(task.name))
    card_for(home, task, key, cards)

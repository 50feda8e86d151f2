"""Loading what runs need, late and in a thread. Until a run is near, the daemon stays small."""

import asyncio
import gc
from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module

from briefd.config.task import Task
from briefd.core.errors import ConfigError
from briefd.core.threads import start_thread
from briefd.daemon.live_config import LiveConfig
from briefd.models.providers import module_name

_FOR_ANY_RUN = ("briefd.run.execution", "httpcore2", "anyio._backends._asyncio", "jinja2")
_FOR_TOOLS = ("jsonschema",)


class Libraries:
    def __init__(self, config: LiveConfig) -> None:
        self._config = config
        self._asked_for: set[str] = set()
        self._loading: Future[None] | None = None

    def begin_loading(self, tasks: list[Task]) -> None:
        """Left until their slot, it would make these tasks late."""
        if missing := [name for name in self._modules_of(tasks) if name not in self._asked_for]:
            self._asked_for.update(missing)
            self._loading = start_thread(_load, missing, self._loading)

    async def load(self, tasks: list[Task]) -> None:
        """A module that does not load is for the run to meet, and to name."""
        self.begin_loading(tasks)
        if self._loading and not self._loading.done():
            await asyncio.wait([asyncio.wrap_future(self._loading)])

    def _modules_of(self, tasks: list[Task]) -> list[str]:
        names = [*(_FOR_ANY_RUN if tasks else ()), *(_FOR_TOOLS if any(task.tools for task in tasks) else ())]
        for key in {task.model_keys(self._config.settings)[0] for task in tasks}:
            with suppress(ConfigError):  # a broken card is reported by its run
                names.append(module_name(self._config.cards.card(key)))
        return names


def _load(names: list[str], earlier: Future[None] | None) -> None:
    """After the earlier thread, as two that import one package from different ends can see it half made."""
    if earlier:
        earlier.exception()
    for name in names:
        import_module(name)
        # What a module makes lives for ever. Each collection that looked at it would stop the event loop.
        gc.freeze()

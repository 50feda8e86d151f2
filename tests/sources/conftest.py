import asyncio

import pytest

from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.core.items import Gathered
from briefd.sources.gather import gather
from briefd.sources.seen import mark_seen
from briefd.store.opening import open_database


@pytest.fixture
def db(tmp_path):
    home = Home(tmp_path)
    home.state.mkdir(exist_ok=True)
    db = open_database(home)
    yield db
    db.close()


@pytest.fixture
def read(db):
    """Gathers sources, each a table or just an address. With `publish`, the items count as seen."""

    def read(*sources: dict | str, publish: bool = False, **keys) -> Gathered:
        tables = [{"url": source} if isinstance(source, str) else source for source in sources]
        task = Task.model_validate({"name": "news", "each": "Sum up.", "sources": tables, **keys})
        gathered = asyncio.run(gather(task, Settings(timezone="UTC"), db))
        if publish:
            mark_seen(db, task.name, gathered.keys)
        return gathered

    return read

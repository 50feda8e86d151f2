"""The starter tasks, made a test's own."""

import shutil
import tomllib

from briefd.config.starter import starter_folder
from tests.support.site import rss

TASKS = starter_folder() / "tasks"


def adopt(home, name, site=None, feed=lambda number: [], source_keys=None, **keys):
    """Copy a starter task, with `feed(number)` served at /NUMBER.xml in place of each address."""
    shutil.copytree(TASKS / "samples", home.root / "tasks/samples", dirs_exist_ok=True)
    task = tomllib.loads((TASKS / f"{name}.toml").read_text(encoding="utf-8"))
    for number, source in enumerate(task["sources"]):
        if "url" in source:
            source["url"] = site.serve(f"/{number}.xml", rss(feed(number)))
        source |= source_keys or {}
    home.task(name, **{"instruction": None, **task, **keys})

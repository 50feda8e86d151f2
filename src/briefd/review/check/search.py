"""Whether the tasks that search the web have a service to do it with."""

from collections.abc import Iterator

from briefd.config.home import Home
from briefd.config.search import PLACE, usable_search
from briefd.config.settings import Settings
from briefd.config.task import Task
from briefd.review.check.findings import Finding, objection
from briefd.run.preflight import cannot_do_without_search, search_problem


def check_search(home: Home, tasks: list[Task], settings: Settings) -> Iterator[Finding]:
    searching = [
        task for task in tasks if "web_search" in task.tools or any(each.search for each in task.sources)
    ]
    if settings.search and not searching:
        yield from (
            Finding("warning", None, problem) for problem in objection(usable_search, settings.search)
        )
    for task in searching:
        if problem := search_problem(home, task, settings):
            yield Finding("error", task.name, problem, stops_task=cannot_do_without_search(task))
        for number, source in enumerate(task.sources, 1):
            if source.search and source.headers:
                problem = f"sources[{number}]: the headers of a search are not sent. Move them to {PLACE}."
                yield Finding("warning", task.name, f"{home.task_file(task.name)}: {problem}")

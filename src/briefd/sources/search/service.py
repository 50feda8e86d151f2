"""What a search service is to the rest of briefd."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from briefd.net.document import Advice, Unreadable
from briefd.sources.search.query import Query

Json = dict[str, Any]

# The most that Brave and Tavily give for one request.
MOST_RESULTS = 20
CHECK_THE_URL = "Check service and url under [search] in config/briefd.toml."
PLAN_IS_SPENT = Advice(
    "The plan's searches are used up. Raise its limit, search less often, or wait until it renews.",
    is_lasting=True,
)
TOO_FAST = Advice(
    "The plan allows fewer requests at a time. Spread the schedules of the tasks that use this key."
)


@dataclass(frozen=True)
class Request:
    parameters: dict[str, str] = field(default_factory=dict)
    # With one, it is a POST.
    body: Json | None = None
    # With their names in lower case.
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Refusal:
    status: int
    # Empty unless the answer is a JSON object.
    answer: Json
    # The variable that the key came from.
    key_variable: str | None

    @property
    def bad_key(self) -> Advice:
        return Advice(f"The key was refused. Put a valid one in .env, as {self.key_variable}=...")


@dataclass(frozen=True)
class Service:
    name: str
    # Its own site, if it has one, and the path of a search there.
    site: str
    path: str
    # Takes the query and the key.
    request: Callable[[Query, str], Request]
    # The results in an answer, each with `url`, `title` and these two fields.
    results: Callable[[Json], list[object]]
    text_field: str
    date_field: str
    # None for a refusal that means what it means anywhere.
    advise: Callable[[Refusal], Advice | None]
    # The least seconds between two requests.
    interval: float = 0


def results_in(table: object) -> list[object]:
    results = table.get("results") if isinstance(table, dict) else None
    if not isinstance(results, list):
        raise Unreadable(f'its answer has no list of "results". {CHECK_THE_URL}')
    return results


def text_at(answer: object, *path: str) -> str:
    """Empty if the answer has no text there."""
    for name in path:
        answer = answer.get(name) if isinstance(answer, dict) else None
    return answer if isinstance(answer, str) else ""

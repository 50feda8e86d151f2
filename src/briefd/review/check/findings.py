"""What `briefd check` finds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, ParamSpec

from briefd.core.errors import Failure

P = ParamSpec("P")


@dataclass(frozen=True)
class Finding:
    level: Literal["error", "warning"]
    # None if it is not about one task.
    task: str | None
    message: str
    # Whether its task's next run, or the delivery of its report, is expected to fail for this.
    stops_task: bool = False


def obstacles_by_task(findings: Iterable[Finding]) -> dict[str, list[str]]:
    """The errors that keep each task from running."""
    by_task: dict[str, list[str]] = {}
    for finding in findings:
        if finding.task and finding.stops_task:
            by_task.setdefault(finding.task, []).append(finding.message)
    return by_task


def objection(attempt: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Iterator[str]:
    """The message of the failure that a call raises, if it raises one."""
    try:
        attempt(*args, **kwargs)
    except Failure as failure:
        yield failure.message

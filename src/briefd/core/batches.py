"""Going through many values a list at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """The default suits a statement, which takes 32,766 parameters in SQLite and 65,535 in PostgreSQL."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch

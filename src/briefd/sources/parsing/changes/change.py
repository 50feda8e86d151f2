"""One difference between two versions."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Change:
    # The headings above it, or its path in JSON.
    where: str
    # None for what was added, or for what was removed. If the two are equal, it has moved.
    old: str | None
    new: str | None
    # What helps to read it and has not changed, each as a line to show.
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    # The cells of a row that differ, each as a line to show.
    cells: tuple[str, ...] = ()

    @property
    def is_a_move(self) -> bool:
        return self.old == self.new

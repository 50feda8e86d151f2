"""What each measurement is given, and what it gives back."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.work import Work


@dataclass(frozen=True)
class Bench:
    url: str
    scratch: Path

    def work(self, steps: int, characters: int, *, stream: bool = True) -> Work:
        return Work(self.url, Path(tempfile.mkdtemp(dir=self.scratch)), steps, characters, stream)


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    # The target, if there is one.
    most: float | None = None
    remark: str = ""

    @property
    def misses(self) -> bool:
        return self.most is not None and self.value > self.most

    def __str__(self) -> str:
        digits = 0 if self.value >= 100 else 1 if self.value >= 10 else 2 if self.value >= 0.1 else 3
        verdict = f"{'MISSES' if self.misses else 'within'} {self.most:,g}" if self.most else ""
        return (
            f"  {self.name:<58}{self.value:>8,.{digits}f} {self.unit:<6}{verdict:<14}{self.remark}".rstrip()
        )

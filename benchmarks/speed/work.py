"""The one job that briefd and its peers all do: write a report in chunks, a tool call a turn."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.provider import REPORT, report_for

INSTRUCTION = "Write the brief."
# Holds one conversation, and gives the file that it wrote.
Loop = Callable[[], Awaitable[Path]]


@dataclass(frozen=True)
class Work:
    url: str
    folder: Path
    steps: int
    characters: int
    stream: bool = True

    @property
    def model(self) -> str:
        return f"{self.steps}x{self.characters}"

    def blank_report(self) -> Path:
        (report := self.folder / REPORT).write_bytes(b"")
        return report

    def file_write(self, path: str, content: str, append: bool) -> str:
        """Write a file. append=true adds to its end; append=false replaces it."""
        with (self.folder / path).open("ab" if append else "wb") as file:
            file.write(content.encode())
            return f"Wrote {len(content)} characters. {path} now has {file.tell()} bytes."

    def verify(self, report: Path) -> None:
        if report.read_text() != report_for(self.model):
            raise SystemExit(f"{report} is not what the model wrote, so the figures would mean nothing.")

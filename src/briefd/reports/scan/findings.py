"""What a scan finds."""

from dataclasses import dataclass, field


@dataclass
class Scan:
    # Addresses that the page loads or leads to. The run must have been given each.
    links: list[str] = field(default_factory=list)
    # Prose, which may hold bare addresses.
    texts: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    # What could reach an address that `links` cannot name, each with how to mend it.
    unchecked: list[str] = field(default_factory=list)
    # Why a browser might find scripts or links that the scan did not, each with how to mend it.
    unreadable: list[str] = field(default_factory=list)

    def add(self, other: "Scan") -> None:
        self.links += other.links
        self.texts += other.texts
        self.scripts += other.scripts
        self.unchecked += other.unchecked
        self.unreadable += other.unreadable

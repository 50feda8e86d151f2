"""What Linux says of a process's threads."""

from pathlib import Path


def of_each_thread(pid: int, name: str) -> list[str]:
    """The text of each one's file. If a thread ends meanwhile all are read again, as another gets its children."""
    while True:
        threads = list(Path(f"/proc/{pid}/task").iterdir())
        try:
            return [(thread / name).read_text() for thread in threads]
        except (FileNotFoundError, ProcessLookupError):
            if all(thread.exists() for thread in threads):
                raise


def children(pid: int) -> set[int]:
    return {int(child) for listed in of_each_thread(pid, "children") for child in listed.split()}

"""Why an Office file is not read."""

from collections.abc import Iterator
from contextlib import contextmanager

from briefd.core.text import one_line
from briefd.net.document import LARGEST, Unreadable


class Locked(Unreadable):
    def __init__(self) -> None:
        super().__init__("it is protected by a password. Save a copy without one.")


class OldWordDocument(Unreadable):
    def __init__(self) -> None:
        super().__init__("it is a Word document in the old .doc format. Save it as .docx.")


class Allowance:
    """Counts text as it is made, since a few bytes of a file can repeat a long text without end."""

    def __init__(self) -> None:
        self._left = LARGEST

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise Unreadable(
                f"its text is larger than the limit of {LARGEST // 10**6} MB. Use a smaller file."
            )


def within_limit(text: str) -> str:
    Allowance().spend(len(text.encode()))
    return text


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # On bad bytes, zipfile and xlrd raise whatever their insides do.
        cause = one_line(str(error), 200) or type(error).__name__
        raise Unreadable(f"it is damaged or cut off ({cause}). Open it and save it again.") from error

"""The errors that briefd expects. Each carries a cause and a message fit to show a user."""

from briefd.core.outcomes import PASSING, Cause

_CHECK_THE_DISK = "Check its free space and permissions, and that no other program holds it."


class Failure(Exception):
    """Something that ends a run or a command, with its named cause."""

    def __init__(
        self, cause: Cause, message: str, *, passing: bool | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.cause = cause
        self.message = message
        self.passing = cause in PASSING if passing is None else passing
        self.retry_after = retry_after


class ConfigError(Failure):
    """A wrong file or a wrong call."""

    def __init__(self, message: str) -> None:
        super().__init__(Cause.CONFIG, message)


class NotFound(ConfigError):
    """There is no such task, run or report."""


class EditedMeanwhile(ConfigError):
    """A file is no longer the one that an edit was made for."""


class StorageError(Failure):
    """The database or the disk would not take a write or give a read."""

    def __init__(self, place: object, reason: object, advice: str = _CHECK_THE_DISK) -> None:
        super().__init__(Cause.STORAGE, f"Cannot use {place}: {reason}. {advice}")
        self.place = place
        self.reason = reason

"""Bytes that were read from somewhere, and the limit on how many."""

from collections.abc import AsyncIterable
from dataclasses import dataclass

LARGEST = 20_000_000


class Unreadable(Exception):
    """Why something could not be read, and what to do. Whoever catches it names the place."""


class TooLarge(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"it is larger than the limit of {LARGEST // 10**6} MB. Use a smaller source.")


@dataclass(frozen=True)
class Advice:
    """What to do about a server's refusal."""

    text: str
    # The server's own explanation, where that adds anything.
    said: str = ""
    # Then trying again is of no use, whatever the status suggests.
    is_lasting: bool = False


@dataclass(frozen=True)
class Document:
    body: bytes
    # Where it was found, after redirects. A file has none.
    url: str = ""
    # The ending of its name, such as ".csv".
    suffix: str = ""
    media_type: str = ""
    # As the server names it.
    charset: str | None = None
    # As the user names it, which counts for more.
    encoding: str | None = None


async def read_bounded(chunks: AsyncIterable[bytes]) -> bytes:
    body = bytearray()
    async for chunk in chunks:
        body += chunk
        if len(body) > LARGEST:
            raise TooLarge
    return bytes(body)

"""Server-sent events, read from bytes.

The OpenAI SDK's own reader loses what matters here: a JSON body sent in place of a stream, and some errors.
"""

from collections.abc import Iterator

from briefd.models.loose_json import Json, decoded, tables


class GarbledEvent(Exception):
    """An event could not be read. Whatever follows it would join the text across a hole."""


def carries_output(event: Json) -> bool:
    """As opposed to a keep-alive. Every dialect streams text, calls and reasoning in a `delta`."""
    deltas = [holder.get("delta") for holder in (event, *tables(event.get("choices")))]
    return any(map(_has_content, deltas))


def _has_content(part: object) -> bool:
    if isinstance(part, dict):
        return any(_has_content(value) for name, value in part.items() if name not in ("role", "type"))
    if isinstance(part, list):
        return any(map(_has_content, part))
    return isinstance(part, str) and bool(part.strip())


class EventParser:
    def __init__(self) -> None:
        self.done = False
        self._rest = bytearray()
        self._name = b""
        self._data = b""
        self._plain: list[bytes] = []

    @property
    def plain(self) -> bytes:
        """What was not part of any event: the whole body, if the server did not stream."""
        return b"\n".join(self._plain).strip().removeprefix(b"\xef\xbb\xbf")

    def feed(self, chunk: bytes) -> Iterator[Json]:
        self._rest += chunk
        if b"\n" not in chunk:
            return
        *lines, rest = bytes(self._rest).split(b"\n")
        self._rest = bytearray(rest)
        for line in lines:
            field, _, value = line.removeprefix(b"\xef\xbb\xbf").partition(b":")
            if field in (b"data", b"error"):
                if event := self._read(value.strip(), failed=b"error" in (field, self._name)):
                    yield event
            elif field == b"event":
                self._name = value.strip()
            elif not line.strip():
                self._end_event()
            elif field not in (b"", b"id", b"retry"):
                self._plain.append(line)

    def flush(self) -> Iterator[Json]:
        return self.feed(b"\n")

    def _read(self, value: bytes, *, failed: bool) -> Json | None:
        if not (self._data or value.startswith((b"{", b"[{"))):
            self.done |= value == b"[DONE]"
            return {"error": value.decode(errors="replace")} if failed else None
        self._data += value
        if (event := decoded(self._data)) is None:
            return None
        self._data = b""
        if isinstance(event, dict) and not failed:
            return event
        return {"error": event}

    def _end_event(self) -> None:
        self._name = b""
        if self._data:
            raise GarbledEvent("an event of its stream was not JSON")

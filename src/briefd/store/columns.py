"""Column types. Secrets are taken out here, so that no writer can forget to."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import DateTime, Dialect, Text, TypeDecorator

from briefd.core.secrets import mask, seal
from briefd.core.text import printable

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=datetime.isoformat)


class Moment(TypeDecorator[datetime]):
    """An aware time, stored in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Prose(TypeDecorator[str]):
    """Text for people, masked for good."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and printable(mask(value))


@dataclass(frozen=True)
class Encoded:
    """A large value for a `Sealed` column, made ready beforehand."""

    text: str

    @classmethod
    def of(cls, record: object) -> "Encoded":
        """Call this in a thread. It goes by the pieces of lists, as no other thread runs while one is encoded."""
        pieces = []
        for name, value in vars(record).items():
            text = f"[{', '.join(map(_as_json, value))}]" if isinstance(value, list) else _as_json(value)
            pieces.append(f'"{name}": {text}')
        return cls(f"{{{', '.join(pieces)}}}")


class Sealed(TypeDecorator[Any]):
    """JSON with its secrets sealed. A reader that needs the exact text calls `unseal`."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if isinstance(value, Encoded):
            return value.text
        return None if value is None else _as_json(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else json.loads(value)


def _as_json(value: object) -> str:
    text = _ENCODER.encode(seal(value))
    # Half a surrogate pair cannot be stored; its backslash form is the JSON escape for it.
    return text.encode(errors="backslashreplace").decode()

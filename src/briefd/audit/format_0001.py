"""Reading the payloads that format 0001 wrote. They stay in the database as they were."""

from typing import Any

from briefd.audit.events import EventKind
from briefd.core.gaps import GapCode
from briefd.core.items import Item
from briefd.core.outcomes import Cause, CostLimit, Status
from briefd.core.secrets import is_sealed, unseal

_ITEMS_AT_ONCE = 4
# A secret that spelled a part of one of these was sealed there too.
_CODES = ("code", "cause", "status", "lowered_by")


def brought_up_to_date(
    kind: EventKind, data: dict[str, Any], session: str | None, items: list[Item]
) -> dict[str, Any]:
    """`items` are those that the run had gathered by then. A later format's payload comes back as it is."""
    data = data | {name: unseal(data[name]) for name in _CODES if is_sealed(data.get(name) or "")}
    match kind:
        case EventKind.GATHERED:
            coverage = [source | {"gaps": _typed(source["gaps"])} for source in data["coverage"]]
            return data | {"coverage": coverage}
        case EventKind.PROMPT:
            return data | {"gaps": _typed(data["gaps"])}
        case EventKind.REPORT if "gaps" not in data:
            return data | {"gaps": _typed([data["message"]] if data["status"] == Status.DEGRADED else [])}
        case EventKind.ITEM if "index" in data:
            key = items[data["index"]].identity if items else ""
            return data | {"key": key, "number": data["index"] + 1}
        case EventKind.REQUEST if "sharers" not in data:
            is_of_item = "." in (session or "")
            return data | {"sharers": _ITEMS_AT_ONCE if is_of_item else 1}
        case EventKind.GAVE_UP if "limit" not in data:
            named = (limit for limit in CostLimit if f"could pass {limit}" in data["message"])
            return data | {"limit": next(named, None) if data["cause"] == Cause.COST_LIMIT else None}
    return data


def _typed(gaps: list[Any]) -> list[Any]:
    return [{"code": GapCode.AS_WRITTEN, "sentence": gap} if isinstance(gap, str) else gap for gap in gaps]

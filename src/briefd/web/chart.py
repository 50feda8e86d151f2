"""The geometry of the budget chart. Across is in percent and down in pixels, so text stays legible on a phone."""

from dataclasses import dataclass
from math import ceil

from briefd.control.reviewing import DANGER_ZONE, RequestBudget

_MOST_LABELS = 10
_FEWEST_PLACES = 8
_BAR_SHARE = 0.64
_THINNEST = 1.5


@dataclass(frozen=True)
class Scale:
    most: int
    height: int

    def size(self, tokens: int) -> float:
        return round(max(self.height * tokens / self.most, _THINNEST), 1) if tokens else 0

    def top(self, tokens: int) -> float:
        return round(self.height - self.size(tokens), 1)


@dataclass(frozen=True)
class Column:
    request: RequestBudget
    label: int | None
    left: str
    middle: str

    @property
    def used_up(self) -> bool:
        return (self.request.output_tokens or 0) >= self.request.budget


@dataclass(frozen=True)
class Chart:
    columns: list[Column]
    bar_width: str
    inputs: Scale
    outputs: Scale
    window: int
    # Steps start again in each session, so several sessions are numbered by request.
    counts_steps: bool
    danger: int = DANGER_ZONE

    @property
    def in_danger(self) -> int:
        return sum(column.request.budget <= self.danger for column in self.columns)


def chart_of(requests: list[RequestBudget]) -> Chart | None:
    if not requests:
        return None
    place = 100 / max(len(requests), _FEWEST_PLACES)
    label_every = ceil(len(requests) / _MOST_LABELS)
    counts_steps = len({request.session for request in requests}) == 1
    columns = [
        Column(
            request,
            label=None if index % label_every else request.step if counts_steps else index + 1,
            left=_percent(place * (index + (1 - _BAR_SHARE) / 2)),
            middle=_percent(place * (index + 0.5)),
        )
        for index, request in enumerate(requests)
    ]
    window = max(request.context_window for request in requests)
    most_in = max(window, *(request.input_tokens for request in requests))
    most_out = max(2 * DANGER_ZONE, *(max(each.budget, each.output_tokens or 0) for each in requests))
    width = _percent(place * _BAR_SHARE)
    return Chart(columns, width, Scale(most_in, 90), Scale(most_out, 120), window, counts_steps)


def _percent(share: float) -> str:
    return f"{share:.3f}%"

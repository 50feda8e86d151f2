"""Readings of events that `why` and the transcript share."""

from briefd.audit.events import RequestSent
from briefd.core.gap_words import describe_gap, describe_gaps
from briefd.core.items import Coverage
from briefd.models.budget import Budget


def budget_of(request: RequestSent) -> Budget:
    return Budget(request.context_window, request.max_tokens, request.input_estimate)


def coverage_line(source: Coverage) -> str:
    if source.down:
        return describe_gap(source.down)
    left_out = "".join(f", {number} left out ({reason})" for reason, number in source.left_out.items())
    figures = f"{source.source}: {source.found} found, {source.kept} kept{left_out}."
    return " ".join([figures, *describe_gaps(source.gaps)])

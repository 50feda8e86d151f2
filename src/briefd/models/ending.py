"""How a reply ended: clean, cut, or without a word."""

from dataclasses import dataclass
from enum import StrEnum

from briefd.core.outcomes import Cause
from briefd.models.messages import Reply

_NORMAL = {"stop", "tool_calls", "function_call", "end_turn", "tool_use", "stop_sequence"}
_CUT = {
    "length": Cause.OUTPUT_TRUNCATED,
    "max_tokens": Cause.OUTPUT_TRUNCATED,
    "max_output_tokens": Cause.OUTPUT_TRUNCATED,
    "content_filter": Cause.CONTENT_FILTERED,
    "refusal": Cause.CONTENT_FILTERED,
    "sensitive": Cause.CONTENT_FILTERED,
    "safety": Cause.CONTENT_FILTERED,
    "recitation": Cause.CONTENT_FILTERED,
    "model_context_window_exceeded": Cause.CONTEXT_OVERFLOW,
    "model_length": Cause.CONTEXT_OVERFLOW,
    "error": Cause.STREAM_INTERRUPTED,
    "abort": Cause.STREAM_INTERRUPTED,
    "network_error": Cause.STREAM_INTERRUPTED,
    "insufficient_system_resource": Cause.STREAM_INTERRUPTED,
    "pause_turn": Cause.STREAM_INTERRUPTED,
    "repetition": Cause.STREAM_INTERRUPTED,
    "schema_enforcement_failed": Cause.MALFORMED_ARGUMENTS,
}


class State(StrEnum):
    CLEAN = "clean"
    ABSENT = "absent"
    CUT = "cut"


@dataclass(frozen=True)
class Ending:
    state: State
    # None only for a clean ending.
    cause: Cause | None
    # The provider's word if it is a known one, so that it is safe to log.
    reason: str


CLEAN = Ending(State.CLEAN, None, "stop")


def ending_of(reply: Reply, max_tokens: int, *, omits_finish_reason: bool = False) -> Ending:
    label = (reply.finish or "").lower()
    reason = label if label in _NORMAL or label in _CUT else "unknown" if label else "absent"
    cause = _CUT.get(label, Cause.STREAM_INTERRUPTED)
    # Some servers and routers label a cut reply as normal. Its token count gives it away.
    if reply.usage and reply.usage.output_tokens >= max_tokens and cause is not Cause.CONTENT_FILTERED:
        return Ending(State.CUT, Cause.OUTPUT_TRUNCATED, reason)
    if label in _NORMAL or (not label and omits_finish_reason and reply.usage):
        return Ending(State.CLEAN, None, reason)
    return Ending(State.CUT if label else State.ABSENT, cause, reason)

"""A provider's refusal, sorted by kind, with whatever numbers it stated."""

from dataclasses import dataclass
from enum import StrEnum

from briefd.core.errors import Failure
from briefd.core.outcomes import Cause


class RefusalKind(StrEnum):
    OUTPUT_LIMIT = "output_limit"
    CONTEXT_OVERFLOW = "context_overflow"
    UNSUPPORTED_PARAMETER = "unsupported_parameter"
    MISSING_REASONING = "missing_reasoning"
    TOOL_SCHEMA = "tool_schema"
    RATE_LIMIT = "rate_limit"
    QUOTA = "quota"
    OVERLOADED = "overloaded"
    AUTH = "auth"
    UNKNOWN_MODEL = "unknown_model"
    CONTENT_FILTERED = "content_filtered"
    MALFORMED_CALL = "malformed_call"
    BAD_REQUEST = "bad_request"
    UNREACHABLE = "unreachable"


_CAUSES = {
    RefusalKind.CONTEXT_OVERFLOW: Cause.CONTEXT_OVERFLOW,
    RefusalKind.RATE_LIMIT: Cause.RATE_LIMIT,
    RefusalKind.QUOTA: Cause.QUOTA,
    RefusalKind.AUTH: Cause.AUTH,
    RefusalKind.UNKNOWN_MODEL: Cause.UNKNOWN_MODEL,
    RefusalKind.CONTENT_FILTERED: Cause.CONTENT_FILTERED,
    RefusalKind.MALFORMED_CALL: Cause.MALFORMED_ARGUMENTS,
    RefusalKind.UNREACHABLE: Cause.UNREACHABLE,
}


@dataclass(frozen=True)
class Refusal:
    kind: RefusalKind
    # The provider's own words, on one line and of bounded length.
    said: str
    status: int | None = None
    # Whether the same request may succeed later, and how many seconds the provider asks us to wait.
    retryable: bool = False
    retry_after: float | None = None

    output_limit: int | None = None
    context_window: int | None = None
    prompt_tokens: int | None = None
    prompt_tokens_at_least: int | None = None
    requested_output: int | None = None
    # A request too large for a per-minute allowance, which no waiting helps.
    tpm_limit: int | None = None
    requested_total: int | None = None
    affordable_output: int | None = None
    quota_period: str | None = None
    parameter: str | None = None
    use_instead: str | None = None
    set_to: str | None = None
    # The tool whose schema was refused: its place in the request, and its name there in lower case.
    tool_position: int | None = None
    tool_name: str | None = None


class ProviderError(Failure):
    def __init__(self, refusal: Refusal, message: str) -> None:
        cause = _CAUSES.get(refusal.kind, Cause.PROVIDER_ERROR)
        super().__init__(cause, message, passing=refusal.retryable, retry_after=refusal.retry_after)
        self.refusal = refusal

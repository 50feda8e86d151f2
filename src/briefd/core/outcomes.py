"""How runs and calls end. The values are public: they appear in JSON and in the database."""

from enum import StrEnum


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    DEGRADED = "degraded"
    QUIET = "quiet"
    FAILED = "failed"
    MISSED = "missed"


OPEN = (Status.QUEUED, Status.RUNNING)
PUBLISHED = (Status.SUCCEEDED, Status.DEGRADED)
GOOD = (*PUBLISHED, Status.QUIET)
BAD = (Status.FAILED, Status.MISSED)


class Trigger(StrEnum):
    SCHEDULE = "schedule"
    MANUAL = "manual"
    DRY_RUN = "dry_run"
    REPLAY = "replay"
    ASK = "ask"
    DRAFT = "draft"


# Runs that publish, send and remember. Dry runs and replays are trials.
REAL = (Trigger.SCHEDULE, Trigger.MANUAL)
# Conversations that belong to no task.
STANDALONE = (Trigger.ASK, Trigger.DRAFT)


class CallStatus(StrEnum):
    PENDING = "pending"
    SUCCESS = "success"
    ERROR = "error"
    REFUSED = "refused"
    UNKNOWN = "unknown"


class Cause(StrEnum):
    OUTPUT_TRUNCATED = "output_truncated"
    MALFORMED_ARGUMENTS = "malformed_arguments"
    MISSING_PARAMS = "missing_params"
    CONTENT_FILTERED = "content_filtered"
    STREAM_INTERRUPTED = "stream_interrupted"
    CONTEXT_OVERFLOW = "context_overflow"
    NO_REPORT = "no_report"
    REPORT_INVALID = "report_invalid"
    STEP_LIMIT = "step_limit"
    TIMEOUT = "timeout"
    COST_LIMIT = "cost_limit"
    AUTH = "auth"
    QUOTA = "quota"
    RATE_LIMIT = "rate_limit"
    PROVIDER_ERROR = "provider_error"
    UNREACHABLE = "unreachable"
    UNKNOWN_MODEL = "unknown_model"
    SOURCES_FAILED = "sources_failed"
    CONFIG = "config"
    INTERRUPTED = "interrupted"
    TOO_LATE = "too_late"
    OVERLAP = "overlap"
    STORAGE = "storage"
    INTERNAL = "internal"


# Causes that a later attempt may not meet again: outages, and a model's bad day.
PASSING = frozenset(
    {
        Cause.RATE_LIMIT,
        Cause.PROVIDER_ERROR,
        Cause.UNREACHABLE,
        Cause.STREAM_INTERRUPTED,
        Cause.TIMEOUT,
        Cause.SOURCES_FAILED,
        Cause.MALFORMED_ARGUMENTS,
        Cause.MISSING_PARAMS,
        Cause.NO_REPORT,
        Cause.REPORT_INVALID,
    }
)


class WarningCode(StrEnum):
    """A reply that is incomplete is warned of under its `Cause`."""

    DANGER_ZONE = "danger_zone"
    CALL_REFUSED = "call_refused"
    CALL_FAILED = "call_failed"
    CALL_UNKNOWN = "call_unknown"
    CALL_ORPHANED = "call_orphaned"
    ITEM_FAILED = "item_failed"
    MODEL_FALLBACK = "model_fallback"
    CARD_CORRECTED = "card_corrected"
    LIMIT_ASSUMED = "limit_assumed"
    UNPRICED_MODEL = "unpriced_model"
    PROMPT_DROPPED = "prompt_dropped"
    RANKING_FALLBACK = "ranking_fallback"
    UNSUPPORTED_FACT = "unsupported_fact"
    MEND_FAILED = "mend_failed"
    CHART_LEFT_OUT = "chart_left_out"
    CHART_NOT_IN_MAIL = "chart_not_in_mail"
    INDEX_STALE = "index_stale"


class CostLimit(StrEnum):
    """By the key that sets it."""

    RUN = "max_cost"
    DAY = "daily_cost_limit"

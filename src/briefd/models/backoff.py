"""How long to wait after a refusal that says nothing about the card."""

import random

from briefd.models.errors import Refusal, RefusalKind

_RETRIES = 4
# Most rate limits are counted by the minute. These seconds add up to more than one, whatever the jitter.
_RATE_LIMIT_WAITS = (1, 2, 4, 8, 16, 30, 30)


def backoff(refusal: Refusal, failures: int, seconds_left: float) -> float | None:
    """Seconds to wait before sending the same request again, or None if there is no point."""
    stated = refusal.retry_after
    # A server that says "at once" is not counting a minute.
    is_throttled = refusal.kind is RefusalKind.RATE_LIMIT and stated != 0
    if not refusal.retryable or failures > (len(_RATE_LIMIT_WAITS) if is_throttled else _RETRIES):
        return None
    if is_throttled:
        wait = _RATE_LIMIT_WAITS[failures - 1] * random.uniform(0.75, 1)
    else:
        wait = 0.5 * 2 ** (failures - 1) * random.uniform(0.5, 1)
    if stated is not None:
        # Short waits that have not helped so far mean that other requests take what comes free.
        wait = max(stated + random.uniform(0, 0.1), wait if failures > _RETRIES else 0)
    return wait if wait < seconds_left else None

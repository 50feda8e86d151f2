"""How long to wait after a refusal that says nothing about the card."""

import random

from briefd.models.errors import Refusal, RefusalKind

RETRIES = 4


def backoff(refusal: Refusal, failures: int, seconds_left: float) -> float | None:
    """Seconds to wait before sending the same request again, or None if there is no point."""
    if not refusal.retryable or failures > RETRIES:
        return None
    if refusal.retry_after is not None:
        wait = refusal.retry_after + random.uniform(0, 0.1)
    else:
        first = 1.0 if refusal.kind is RefusalKind.RATE_LIMIT else 0.5
        wait = first * 2 ** (failures - 1) * random.uniform(0.5, 1)
    return wait if wait < seconds_left else None

"""The tokens of one request."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Usage:
    # All of the prompt, its cached parts included.
    input_tokens: int
    # All of the reply, its reasoning included.
    output_tokens: int
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

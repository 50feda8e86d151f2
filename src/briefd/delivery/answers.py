"""Reading a service's answer. Several refuse a message in the body of an HTTP 200."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from http.client import responses
from typing import Any

from briefd.delivery.faults import scrubbed
from briefd.delivery.message import Undelivered

LONGEST_READ = 1_000_000

_LONGEST_REASON = 2000
_WORTH_RETRYING = (408, 425, 429)
_ABOUT_THE_ADDRESS = (401, 403, 404)
_REASONS = ("errmsg", "description", "msg", "message", "error")
# Too busy, or too many messages: WeCom's, DingTalk's and Feishu's codes, and Slack's words.
_PASSING = {
    *(-1, 45009, 45033, 130101, 410100, 660026, 11232),
    *(
        "ratelimited",
        "rate_limited",
        "internal_error",
        "fatal_error",
        "service_unavailable",
        "request_timeout",
    ),
}
# Healthchecks says "OK (not found)" of a ping that it has ignored.
_IGNORED = re.compile(r"OK \((not found|rate limited)\)")


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    body: bytes


def refusal_in(answer: Answer, address: str, *, code_key: str = "errcode") -> Undelivered | None:
    """`code_key` is the field in which this service gives an error's number."""
    text = answer.body[:LONGEST_READ].decode(errors="replace").strip()
    fields = _fields(text)
    code, reason = fields.get(code_key), _reason(fields)
    # Feishu's 9499 is also any bad request, so there only the words tell.
    may_pass = (
        reason in _PASSING
        or (isinstance(code, int) and code in _PASSING)
        or "too many request" in reason.lower()
    )
    if not 200 <= answer.status < 300:
        said = reason if fields or text.startswith("<") else text[:_LONGEST_REASON]
        fault = from_status(answer.status, scrubbed(said, address), _wait(answer, fields))
        return replace(fault, permanent=fault.permanent and not may_pass)
    if ignored := _IGNORED.fullmatch(text):
        is_unknown = ignored[1] == "not found"
        advice = " Check its address." if is_unknown else ""
        return Undelivered(f"The monitor ignored the ping: {ignored[1]}.{advice}", permanent=is_unknown)
    has_a_code = code not in (None, "", 0, "0", 200, "200")
    if not (has_a_code or fields.get("ok") is False or fields.get("success") is False):
        return None
    said = scrubbed(f"{code} {reason}" if has_a_code else reason, address) or "it gave no reason"
    return Undelivered(f"The service refused it: {said}.", permanent=not may_pass, wait=_wait(answer, fields))


def from_status(status: int, said: str = "", wait: float = 0) -> Undelivered:
    reason = f"The server answered {status} {responses.get(status, '')}".strip()
    reason += f": {said.rstrip('.')}." if said else "."
    is_permanent = 400 <= status < 500 and status not in _WORTH_RETRYING
    if status in _ABOUT_THE_ADDRESS or (is_permanent and not said):
        reason += " Check the address and its credentials."
    return Undelivered(reason, permanent=is_permanent, wait=wait)


def _fields(text: str) -> dict[str, Any]:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _reason(fields: dict[str, Any]) -> str:
    return next((fields[key] for key in _REASONS if fields.get(key) and isinstance(fields[key], str)), "")


def _wait(answer: Answer, fields: dict[str, Any]) -> float:
    parameters = fields.get("parameters")
    stated = parameters.get("retry_after") if isinstance(parameters, dict) else fields.get("retry_after")
    seconds = str(stated or answer.headers.get("Retry-After", ""))
    return float(seconds) if re.fullmatch(r"\d{1,9}(?:\.\d+)?", seconds) else 0

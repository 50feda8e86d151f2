"""One guarded request: redirects, retries, a deadline and a size limit."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC
from email.utils import parsedate_to_datetime
from pathlib import PurePosixPath

import httpx2
from httpx2 import URL

from briefd import __version__
from briefd.core.clock import now
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.net.document import LARGEST, Advice, Document, TooLarge, Unreadable, read_bounded
from briefd.net.guard import AddressGuard, Reach, same_origin
from briefd.net.pace import hold_back, reserve
from briefd.net.transport import GuardedTransport

SECONDS = 45.0
_SILENCE = httpx2.Timeout(20, connect=10)
_PAUSES = (0.25, 1.0)
_LONGEST_PAUSE = 10
_MOST_REDIRECTS = 10
_LONGEST_REFUSAL = 20_000
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ADVICE = {
    401: "Check the credentials in its address or headers.",
    403: "Check its credentials, and that the site admits programs.",
    404: "Check the address.",
    410: "Look for its new address.",
    429: "Read it less often.",
}


@dataclass(frozen=True)
class Fetch:
    url: URL
    reach: Reach = field(default_factory=Reach)
    # The user wrote this address, so it may be a private one.
    trusted: bool = False
    # Sent to the origin of `url` alone.
    headers: Mapping[str, str] = field(default_factory=dict)
    # From an earlier reply.
    conditions: Mapping[str, str] = field(default_factory=dict)
    seconds: float = SECONDS
    # With a body it is a POST, which must be safe to repeat.
    json: Mapping[str, object] | None = None
    # The least seconds between requests to its host, if that is more than the usual.
    interval: float = 0
    # For an API that explains its refusals. It takes the status and the start of the body.
    advise: Callable[[int, bytes], Advice | None] | None = None


@dataclass(frozen=True)
class Fetched:
    document: Document
    # The headers with which to ask whether it has changed.
    conditions: dict[str, str]
    # If so, the document has no body.
    unchanged: bool


class _Passing(Unreadable):
    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def parse_url(text: str) -> URL:
    try:
        url = URL(text)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) in range(2**16):
            return url
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise Unreadable("its address is malformed. Check the host and the port.") from error
    raise Unreadable("it does not lead to a valid http:// or https:// address. Check the address.")


async def fetch(request: Fetch) -> Fetched:
    try:
        async with asyncio.timeout(request.seconds) as limit:
            return await _with_retries(request, limit)
    except TimeoutError:
        raise Unreadable(
            f"no whole answer came within {request.seconds:g}s. Check that the site is up."
        ) from None


async def _with_retries(request: Fetch, limit: asyncio.Timeout) -> Fetched:
    for pause in _PAUSES:
        try:
            return await _attempt(request, limit)
        except _Passing as error:
            if error.retry_after > _LONGEST_PAUSE:
                raise
            await asyncio.sleep(max(pause, error.retry_after))
    return await _attempt(request, limit)


async def _attempt(request: Fetch, limit: asyncio.Timeout) -> Fetched:
    transport = GuardedTransport(AddressGuard(request.reach, request.trusted))
    headers = {"User-Agent": f"briefd/{__version__}"}
    try:
        async with httpx2.AsyncClient(transport=transport, headers=headers, timeout=_SILENCE) as client:
            return await _follow(client, request, limit)
    except (httpx2.LocalProtocolError, httpx2.InvalidURL, UnicodeError) as error:
        # The library's message would repeat the header, which may be a credential.
        raise Unreadable("its address or headers hold characters that HTTP forbids. Check them.") from error
    except httpx2.DecodingError as error:
        raise Unreadable(f"its compressed answer is damaged ({error}). Try again later.") from error
    except (httpx2.TransportError, OSError) as error:
        reason = str(error).rstrip(".") or type(error).__name__
        if "CERTIFICATE_VERIFY_FAILED" in reason:
            raise Unreadable(
                f"its certificate is not trusted ({reason}). Check the address and this machine's clock. "
                "For an authority of your own, name its certificate in SSL_CERT_FILE."
            ) from error
        raise _Passing(f"the connection failed ({reason}). Check the address and the network.") from error


async def _follow(client: httpx2.AsyncClient, request: Fetch, limit: asyncio.Timeout) -> Fetched:
    """The client could follow redirects itself, but it would read their bodies without a limit."""
    url, method = request.url, "GET" if request.json is None else "POST"
    for _ in range(_MOST_REDIRECTS + 1):
        await _wait_for_the_host(url, request.interval, limit)
        headers = {**request.conditions, **(request.headers if same_origin(url, request.url) else {})}
        body = request.json if method == "POST" else None
        async with client.stream(method, url, headers=headers, json=body) as response:
            if response.next_request is None:
                return await _read(response, request)
            url, method = parse_url(str(response.next_request.url)), response.next_request.method
    raise Unreadable(f"it redirects more than {_MOST_REDIRECTS} times. Check the address.")


async def _wait_for_the_host(url: URL, interval: float, limit: asyncio.Timeout) -> None:
    """The wait is ours, so it does not count against the site."""
    if (wait := reserve(url, asyncio.get_running_loop().time(), interval)) and (deadline := limit.when()):
        limit.reschedule(deadline + wait)
        await asyncio.sleep(wait)


async def _read(response: httpx2.Response, request: Fetch) -> Fetched:
    unchanged = response.status_code == 304 and bool(request.conditions)
    if not (response.is_success or unchanged):
        raise _refusal(response, await _advice(response, request))
    if int(response.headers.get("Content-Length", 0)) > LARGEST:
        raise TooLarge
    body = await read_bounded(response.aiter_bytes())
    if not (unchanged or body.strip()):
        raise Unreadable("the server's answer is empty. Check the address, or try again later.")
    document = Document(
        body,
        url=str(response.url.copy_with(userinfo=b"")),
        suffix=PurePosixPath(response.url.path).suffix.lower(),
        media_type=response.headers.get("Content-Type", "").partition(";")[0].strip().lower(),
        charset=response.charset_encoding,
    )
    validators = {ask: response.headers.get(given, "") for given, ask in _VALIDATORS.items()}
    conditions = {ask: value for ask, value in validators.items() if value and value.isascii()}
    return Fetched(document, conditions, unchanged)


async def _advice(response: httpx2.Response, request: Fetch) -> Advice:
    usual = Advice(_ADVICE.get(response.status_code, "Check that the site is up."))
    if not request.advise:
        return usual
    body = b""
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > _LONGEST_REFUSAL:
            break
    return request.advise(response.status_code, body[:_LONGEST_REFUSAL]) or usual


def _refusal(response: httpx2.Response, advice: Advice) -> Unreadable:
    status = response.status_code
    label = f"{status} {httpx2.codes.get_reason_phrase(status)}".strip()
    said = f" ({one_line(mask(advice.said), 120).rstrip('.')})" if advice.said else ""
    message = f"the server answered {label}{said}. {advice.text}"
    if advice.is_lasting or status not in _PASSING_STATUSES:
        return Unreadable(message)
    wait = _stated_wait(response.headers.get("Retry-After", ""))
    if 0 < wait <= _LONGEST_PAUSE:
        hold_back(response.url, asyncio.get_running_loop().time() + wait)
    return _Passing(message, wait)


def _stated_wait(retry_after: str) -> float:
    """It is seconds, or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        until = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return (until.replace(tzinfo=until.tzinfo or UTC) - now()).total_seconds()

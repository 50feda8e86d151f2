"""Calling a healthchecks-style address. This blocks."""

from urllib.parse import urlsplit

import httpx2

from briefd.core.errors import ConfigError
from briefd.delivery import faults
from briefd.delivery.answers import LONGEST_READ, Answer, refusal_in
from briefd.delivery.message import Signal, Undelivered
from briefd.net import authorities, proxies

_TIMEOUT = 10


def ping(address: str, signal: Signal) -> Undelivered | None:
    try:
        client = httpx2.Client(timeout=_TIMEOUT, follow_redirects=True, verify=authorities.trusted())
    except ConfigError as error:
        return Undelivered(error.message, permanent=True)
    except proxies.UNUSABLE:
        return Undelivered(f"A proxy's address cannot be used. {proxies.ADVICE}", permanent=True)
    try:
        with client, client.stream("GET", _url(address, signal)) as answer:
            start = next(answer.iter_bytes(LONGEST_READ), b"")
            return refusal_in(Answer(answer.status_code, answer.headers, start), address)
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError):
        return Undelivered("The ping is not a web address. Write it as https://HOST/PATH.", permanent=True)
    except (httpx2.HTTPError, OSError, proxies.NOT_SOCKS) as error:
        return faults.from_error(error, address)


def _url(address: str, signal: Signal) -> str:
    if signal is Signal.SUCCESS:
        return address
    parts = urlsplit(address)
    return parts._replace(path=f"{parts.path.rstrip('/')}/{signal}").geturl()

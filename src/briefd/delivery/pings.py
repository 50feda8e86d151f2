"""Calling a healthchecks-style address. This blocks."""

import ssl
from functools import cache
from urllib.parse import urlsplit

import httpx2

from briefd.delivery import faults
from briefd.delivery.message import Signal, Undelivered

_TIMEOUT = 10


def ping(address: str, signal: Signal) -> Undelivered | None:
    try:
        url = _url(address, signal)
        with httpx2.stream("GET", url, timeout=_TIMEOUT, follow_redirects=True, verify=_trust()) as answer:
            return None if answer.is_success else faults.from_status(answer.status_code)
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError):
        return Undelivered("The ping is not a web address. Write it as https://HOST/PATH.", permanent=True)
    except (httpx2.HTTPError, OSError) as error:
        return faults.from_error(error, address)


def _url(address: str, signal: Signal) -> str:
    if signal is Signal.SUCCESS:
        return address
    parts = urlsplit(address)
    return parts._replace(path=f"{parts.path.rstrip('/')}/{signal}").geturl()


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()

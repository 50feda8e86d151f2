"""Connecting to the very address that the guard has judged, or to the user's proxy."""

import socket

from httpx2 import (
    URL,
    AsyncBaseTransport,
    AsyncHTTPTransport,
    ConnectError,
    ConnectTimeout,
    ProxyError,
    Request,
    Response,
)

from briefd.core.errors import ConfigError
from briefd.core.threads import in_thread
from briefd.net import authorities, proxies
from briefd.net.document import Unreadable
from briefd.net.guard import AddressGuard


class GuardedTransport(AsyncBaseTransport):
    """Gives each request a connection of its own, since a pooled one was verified for another name."""

    def __init__(self, guard: AddressGuard) -> None:
        self._guard = guard
        self._opened: list[AsyncHTTPTransport] = []

    async def handle_async_request(self, request: Request) -> Response:
        proxy = proxies.proxy_for(request.url)
        try:
            addresses = await resolve(request.url)
        except (socket.gaierror, UnicodeError) as error:
            if not proxy:
                raise ConnectError("the host's name was not found") from error
            addresses = []  # Behind a proxy, often only the proxy can look names up.
        addresses = self._guard.admit(request.url, addresses)
        transport = _open(proxy)
        self._opened.append(transport)
        if proxy:
            return await _through_proxy(transport, request)
        for address in addresses[:-1]:
            try:
                return await transport.handle_async_request(_pinned(request, address))
            except (ConnectError, ConnectTimeout):
                continue  # The last address speaks for all of them.
        return await transport.handle_async_request(_pinned(request, addresses[-1]))

    async def aclose(self) -> None:
        for transport in self._opened:
            await transport.aclose()


async def resolve(url: URL) -> list[str]:
    # Not in the loop's few shared threads, which one task's dead names could all take.
    found = await in_thread(socket.getaddrinfo, url.raw_host, None, type=socket.SOCK_STREAM)
    # IPv4 goes first, because a broken IPv6 route costs a timeout for each address.
    found.sort(key=lambda entry: entry[0] != socket.AF_INET)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _pinned(request: Request, address: str) -> Request:
    """The request sent to `address`, so that a second look-up cannot give another answer."""
    extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
    url = request.url.copy_with(host=address)
    return Request(request.method, url, headers=request.headers, stream=request.stream, extensions=extensions)


def _open(proxy: str | None) -> AsyncHTTPTransport:
    try:
        return AsyncHTTPTransport(verify=authorities.trusted(), proxy=proxy)
    except ConfigError as error:
        raise Unreadable(error.message) from error
    except proxies.UNUSABLE as error:
        raise Unreadable(f"the proxy's address cannot be used. {proxies.ADVICE}") from error


async def _through_proxy(transport: AsyncHTTPTransport, request: Request) -> Response:
    try:
        return await transport.handle_async_request(request)
    except proxies.NOT_SOCKS as error:
        raise Unreadable(f"the proxy does not speak SOCKS 5. {proxies.ADVICE}") from error
    except (ConnectError, ConnectTimeout, ProxyError) as error:
        raise ConnectError(f"through the proxy: {error}") from error

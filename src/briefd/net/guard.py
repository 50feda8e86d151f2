"""Which addresses a fetch may reach. Pages and feeds must not steer briefd into a private network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL

from briefd.net.document import Unreadable

_NAT64 = ip_network("64:ff9b::/96")


class PrivateAddress(Unreadable):
    def __init__(self, url: URL) -> None:
        host = host_and_port(url)
        super().__init__(
            f'it leads to {host}, a private address. To allow that, add "{host}" to allow_hosts.'
        )


@dataclass
class AddressGuard:
    """Judges the hops of one fetch, in order."""

    allow_hosts: Sequence[str] = ()
    # True for an address that the user wrote. That trust ends at the first public host.
    trusted: bool = False

    def admit(self, url: URL, addresses: Iterable[str]) -> None:
        if all(map(is_public, addresses)):
            self.trusted = False
        elif not (self.trusted or is_allowed(url, self.allow_hosts)):
            raise PrivateAddress(url)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        ip = _embedded(ip) or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def is_allowed(url: URL, allow_hosts: Iterable[str]) -> bool:
    """Whether an entry of the form `host`, `host:port` or `*.suffix` covers `url`."""
    with_port = host_and_port(url)
    spellings = (url.host, with_port, with_port.rpartition(":")[0])
    return any(
        spelling.endswith(entry[1:]) if entry.startswith("*.") else spelling == entry
        for entry in map(str.lower, allow_hosts)
        for spelling in spellings
    )


def host_and_port(url: URL) -> str:
    host = f"[{url.host}]" if ":" in url.host else url.host
    return f"{host}:{url.port or (443 if url.scheme == 'https' else 80)}"


def same_origin(one: URL, other: URL) -> bool:
    return one.scheme == other.scheme and host_and_port(one) == host_and_port(other)


def _embedded(ip: IPv6Address) -> IPv4Address | None:
    """The IPv4 address that this one is another spelling of."""
    return IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour

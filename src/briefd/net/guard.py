"""Which addresses a fetch may reach. Pages and feeds must not steer briefd into a private network."""

import socket
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL

from briefd.net.document import Unreadable

_NAT64 = ip_network("64:ff9b::/96")
_FAKE_IPS = ip_network("198.18.0.0/15")


class PrivateAddress(Unreadable):
    def __init__(self, url: URL, *, is_public_only: bool = False) -> None:
        self.host = host_and_port(url)
        fix = (
            "take public_only off the source, in its file"
            if is_public_only
            else f'add "{self.host}" to allow_hosts'
        )
        super().__init__(f"it leads to {self.host}, a private address. To allow that, {fix}.")


class FakeAddress(Unreadable):
    def __init__(self, url: URL) -> None:
        super().__init__(
            f"{url.host} resolves to a private address in {_FAKE_IPS}, as with a proxy in fake-IP mode. "
            "If you use one, set fake_ip_proxy = true in config/briefd.toml."
        )


@dataclass(frozen=True)
class Reach:
    """What the user has opened besides the public internet."""

    allow_hosts: Sequence[str] = ()
    fake_ip_proxy: bool = False
    # Shuts all private addresses, whoever wrote or allowed them.
    public_only: bool = False


@dataclass
class AddressGuard:
    """Judges the hops of one fetch, in order."""

    reach: Reach
    # True for an address that the user wrote. That trust ends at the first public host.
    trusted: bool = False

    def admit(self, url: URL, addresses: list[str]) -> list[str]:
        """Those of the host's addresses that may be connected to."""
        fakes = [] if literal_address(url.host) else [a for a in addresses if ip_address(a) in _FAKE_IPS]
        if fakes and self.reach.fake_ip_proxy:
            self.trusted = False
            return fakes  # Such a proxy may also answer with an IPv6 address, from a range that stays shut.
        if all(map(is_public, addresses)):
            self.trusted = False
        elif self.reach.public_only or not (self.trusted or is_allowed(url, self.reach.allow_hosts)):
            raise FakeAddress(url) if fakes else PrivateAddress(url, is_public_only=self.reach.public_only)
        return addresses


def literal_address(host: str) -> str | None:
    """The address that `host` spells, also as `3323068417` or `0xc6.18.1`. None for a name."""
    try:
        return host if ":" in host else socket.inet_ntoa(socket.inet_aton(host))
    except (OSError, ValueError):
        return None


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

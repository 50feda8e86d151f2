"""Who may use the dashboard: the token, and the names that it answers to."""

import ipaddress
import os
import re
import secrets
import socket
from dataclasses import dataclass, field

from briefd.config.home import Home
from briefd.core.disk import using_disk, write_whole

HOSTS_VARIABLE = "BRIEFD_WEB_HOSTS"

_TOKEN = re.compile(rb"[\w-]{32,}")
_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


@dataclass(frozen=True)
class Access:
    token: str = field(repr=False)
    names: frozenset[str]
    port: int

    @property
    def cookie(self) -> str:
        """Browsers share cookies between ports, and two daemons must not sign each other out."""
        return f"briefd_{self.port}"

    def accepts(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(errors="replace"), self.token.encode())

    def answers_to(self, host_header: str) -> bool:
        """Any address will do: only a name can be pointed at this machine by a stranger's DNS."""
        found = _HOST_HEADER.fullmatch(host_header.lower())
        name = (found[1] or found[2]) if found else ""
        return name in self.names or _is_address(name)


def kept_token(home: Home) -> str:
    """The home's token, made on first use. It is kept so that bookmarks and scrapers survive a restart."""
    file = home.state / "web-token"
    with using_disk(file):
        file.touch(mode=0o600)
        file.chmod(0o600)
        token = file.read_bytes().strip()
    if not _TOKEN.fullmatch(token):
        token = secrets.token_urlsafe(32).encode()
        write_whole(file, token + b"\n")
    return token.decode()


def host_names(bound: str) -> frozenset[str]:
    listed = os.environ.get(HOSTS_VARIABLE, "").replace(",", " ").split()
    return frozenset(name.lower() for name in ("localhost", socket.gethostname(), bound, *listed) if name)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True

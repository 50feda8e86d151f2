"""What a source's address, and an address that it leads to, may reach, and which headers each is sent."""

from dataclasses import replace

from briefd.config.env import expand
from briefd.config.source import Source
from briefd.net.fetch import SECONDS, Fetch, parse_url
from briefd.net.guard import Reach, host_and_port, same_origin
from briefd.sources.reading import Reading


def source_request(reading: Reading) -> Fetch:
    if listing := reading.listed_in:
        # A file on this machine is as much the user's as the task is.
        request = replace(link_request(reading.place, listing, reading.reach), trusted=not listing.address)
    else:
        request = written_request(reading.source, reading.reach)
    return replace(request, seconds=min(SECONDS, reading.seconds))


def link_request(link: str, source: Source | None, reach: Reach) -> Fetch:
    """The source chose this link, so of all private addresses only the source's own is open to it."""
    url, reach = parse_url(link), _reach_of(source, reach)
    if not (source and source.address):
        return Fetch(url, reach)
    own = written_request(source, reach)
    headers = own.headers if same_origin(url, own.url) else {}
    return Fetch(
        url, replace(reach, allow_hosts=(*reach.allow_hosts, host_and_port(own.url))), headers=headers
    )


def written_request(source: Source, reach: Reach) -> Fetch:
    headers = {name: expand(value) for name, value in source.headers.items()}
    return Fetch(parse_url(expand(source.place)), _reach_of(source, reach), trusted=True, headers=headers)


def _reach_of(source: Source | None, reach: Reach) -> Reach:
    return replace(reach, public_only=True) if source and source.public_only else reach

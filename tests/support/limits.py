"""What no face without a shell may set, and a site on loopback that passes for a public one."""

import json
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support.socks import SocksProxy

FEED = "https://a.example/feed.xml"
CLOSED_KEYS = [
    {"tools": ["file_read"]},
    {"read_paths": ["."]},
    {"allow_hosts": ["127.0.0.1"]},
    {"allow_scripts": True},
    {"check_links": False},
    {"ping": "https://a.example/ping"},
    {"notify": ["json://a.example/hook"]},
    {"alert": ["${OPENAI_API_KEY}"]},
    {"description": "${OPENAI_API_KEY}"},
    {"output": "2020-01-01.html"},
]
# `at_the_port_of` fills in PORT.
CLOSED_SOURCES = [
    {"command": ["cat", ".env"]},
    {"path": ".env"},
    {"opml": ".env"},
    {"url": FEED, "headers": {"X-Key": "a"}},
    {"url": FEED, "public_only": False},
    {"url": "https://a.example/feed.xml?key=${OPENAI_API_KEY}"},
    {"url": "${OPENAI_API_KEY}"},
    {"url": "https://me:semiconductor@a.example/feed.xml"},
    {"url": "https://a.example/feed.xml?key=xml%3Ftoken%3Dq"},
    {"search": "${OPENAI_API_KEY}"},
    {"url": "http://127.0.0.1:PORT/feed.xml"},
    {"url": "http://localhost:PORT/feed.xml"},
    {"url": "http://2130706433:PORT/feed.xml"},
    {"url": "http://[::1]:PORT/feed.xml"},
    {"opml": "http://127.0.0.1:PORT/list.opml"},
]


def at_the_port_of(site, table):
    return json.loads(json.dumps(table).replace("PORT", _port(site)))


@contextmanager
def public_site(site, monkeypatch):
    """Gives the site's address under a name that only a proxy knows. Processes started meanwhile use it too."""
    with SocksProxy() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
        yield f"http://news.example:{_port(site)}"


def _port(site):
    return str(urlsplit(site.serve("/", "")).port)

"""HTTPS, proxies and a polite pace."""

import socket
import ssl
import threading
from datetime import timedelta
from email.utils import format_datetime

import pytest
import trustme
from httpx2 import URL

from briefd.core.clock import now
from briefd.net.guard import AddressGuard, FakeAddress, PrivateAddress, Reach
from briefd.net.pace import hold_back, reserve
from tests.support.inbox import Webhook
from tests.support.provider import say
from tests.support.site import Site, article, rss
from tests.support.socks import SocksProxy


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def names(monkeypatch):
    """What names under .test resolve to. No other name is looked up."""
    known, resolve = {}, socket.getaddrinfo

    def lookup(host, *arguments, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name != "127.0.0.1" and name not in known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return resolve(known.get(name, name), *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    return known


def named(url: str, name: str) -> str:
    return url.replace("127.0.0.1", name)


@pytest.mark.parametrize(
    ("issued_for", "trusted", "code"),
    [("localhost", True, 0), ("localhost", False, 1), ("other.test", True, 1)],
)
def test_https_needs_a_trusted_certificate_for_the_name(
    home, provider, monkeypatch, issued_for, trusted, code
):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(issued_for).configure_cert(tls)
    known = authority if trusted else trustme.CA()
    monkeypatch.setenv("SSL_CERT_FILE", str(home.write("authority.pem", known.cert_pem.bytes())))
    provider.script(say("The news."))
    with Site(tls) as site:
        home.task(sources=[{"url": site.serve("/a", rss([{"title": "One"}]))}])
        assert home.start("run", "brief").wait() == code
    assert ("its certificate is not trusted" in home.output) is bool(code)


@pytest.mark.parametrize("content", [None, "No certificate."], ids=["missing", "wrong"])
@pytest.mark.parametrize("has_source", [False, True], ids=["model", "source"])
def test_an_unusable_file_of_authorities_is_named(home, monkeypatch, content, has_source):
    file = home.write("authority.pem", content) if content else home.root / "authority.pem"
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    with Site() as site, Webhook() as hook:
        sources = [{"url": site.serve("/a", rss([{"title": "One"}]))}] if has_source else []
        home.task(sources=sources, ping=hook.url, retries=0)
        assert home.start("run", "brief").wait() != 0
    chain = home.json("why", "brief")["chain"]
    named_in = {link["stage"] for link in chain if f"SSL_CERT_FILE names {file}" in link["message"]}
    assert {"outcome", "delivery"} <= named_in


def test_sources_models_pings_and_channels_go_through_a_socks_proxy(home, provider, monkeypatch, names):
    provider.script(say("The news."))
    with Site() as site, Webhook() as hook, SocksProxy() as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        home.card(base_url=named(provider.url, "model.test"))
        feed = named(site.serve("/a", rss([{"title": "One"}])), "feed.test")
        home.task(
            sources=[{"url": feed}],
            ping=named(hook.url, "ping.test"),
            notify=[named(hook.channel, "chat.test")],
        )
        run = home.run()
    assert (run["status"], [delivery["status"] for delivery in run["deliveries"]]) == ("succeeded", ["sent"])
    assert set(proxy.asked_for) == {"feed.test", "model.test", "ping.test", "chat.test"}


@pytest.mark.parametrize("sources", [[], [{"url": "http://feed.test/a"}]], ids=["model", "source"])
def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(
    home, provider, monkeypatch, names, sources
):
    monkeypatch.setenv("ALL_PROXY", "socks4://me:a-word@127.0.0.1:1")
    home.card(base_url=named(provider.url, "model.test"))
    home.task(sources=sources)
    message = home.run()["message"]
    assert "socks5://HOST:PORT" in message
    assert "a-word" not in message


@pytest.mark.parametrize("setting", [False, True])
def test_a_fake_ip_is_admitted_by_the_setting_that_its_refusal_names(
    home, provider, monkeypatch, names, setting
):
    names["news.test"] = "198.18.0.7"
    provider.script(say("The news."))
    with Site() as site, SocksProxy() as proxy:  # The proxy keeps every connection on loopback.
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        link = named(site.serve("/one", article("The whole story.")), "news.test")
        home.settings(fake_ip_proxy=setting)
        home.task(
            sources=[{"url": site.serve("/a", rss([{"title": "One", "link": link}])), "full_text": True}]
        )
        run = home.run()
    assert ("The whole story." in provider.requests[0].messages[0]["text"]) is setting
    assert ("set fake_ip_proxy = true" in (run["message"] or "")) is not setting


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("198.18.0.7", "198.18.0.7"),
        ("3323068423", "198.18.0.7"),
        ("0xc6.18.7", "198.18.0.7"),
        ("a.test", "10.0.0.1"),
    ],
)
def test_that_setting_opens_no_literal_address_and_no_other_range(host, address):
    with pytest.raises(PrivateAddress):
        AddressGuard(Reach(fake_ip_proxy=True)).admit(URL(f"http://{host}/"), [address])


def test_only_the_fake_address_of_a_name_is_used():
    url, addresses = URL("http://a.test/"), ["198.19.0.7", "fc00::7"]
    assert AddressGuard(Reach(fake_ip_proxy=True)).admit(url, addresses) == ["198.19.0.7"]
    with pytest.raises(FakeAddress):
        AddressGuard(Reach()).admit(url, addresses)


def test_a_host_gets_four_requests_at_once(home, provider):
    provider.script(say("The news."))
    four_are_open, most = threading.Barrier(4, timeout=30), []

    def body():
        four_are_open.wait()
        most.append(len(site.requests))
        four_are_open.wait()
        yield b"news"

    with Site() as site:
        home.task(sources=[{"url": site.serve(f"/{number}", body)} for number in range(8)])
        assert home.run()["status"] == "succeeded"
    assert most == [4] * 4 + [8] * 4


@pytest.mark.parametrize(
    ("host", "interval"), [("paced.test", 0.25), ("export.arxiv.org", 3), ("10.0.0.1", 0), ("localhost", 0)]
)
def test_requests_to_a_host_are_booked_an_interval_apart(host, interval):
    assert [reserve(URL(f"http://{host}/{n}"), now=0) for n in range(3)] == [0, interval, 2 * interval]


def test_an_api_may_ask_for_a_longer_interval_also_at_a_private_address():
    assert [reserve(URL("http://10.0.0.2/search"), now=0, least_interval=1) for _ in range(3)] == [0, 1, 2]


def test_a_pause_that_a_host_asks_for_holds_for_all_its_addresses():
    hold_back(URL("http://busy.test/a"), until=5)
    assert (reserve(URL("http://busy.test/b"), now=0), reserve(URL("http://idle.test/"), now=0)) == (5, 0)


def test_retry_after_may_be_a_date(home):
    later = format_datetime(now() + timedelta(hours=1), usegmt=True)
    with Site() as site:
        home.task(sources=[{"url": site.serve("/a", status=429, headers={"Retry-After": later})}])
        assert "429" in home.run()["message"]
    assert len(site.requests) == 1

import pytest
from httpx2 import URL

from briefd.net.guard import AddressGuard, PrivateAddress, Reach, is_allowed, is_public

SITE = URL("https://example.org/")


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_an_address_that_is_not_global_is_private_in_every_spelling(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_a_global_address_is_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("entry", "url", "allowed"),
    [
        ("Example.org", "http://example.org:81/a", True),
        ("example.org", "http://www.example.org/", False),
        ("example.org", "http://example.org@evil.test/", False),
        ("example.org:443", "https://example.org/", True),
        ("example.org:443", "http://example.org/", False),
        ("*.example.org", "http://a.b.example.org/", True),
        ("*.example.org", "http://badexample.org/", False),
        ("*.example.org:81", "http://a.example.org:81/", True),
        ("[::1]:81", "http://[::1]:81/", True),
        ("::1", "http://[::1]:81/", True),
    ],
)
def test_allow_hosts_entries(entry, url, allowed):
    assert is_allowed(URL(url), [entry]) is allowed


def test_a_source_on_a_public_host_may_not_lead_to_a_private_one():
    guard = AddressGuard(Reach(), trusted=True)
    guard.admit(URL("http://intranet/"), ["10.0.0.1"])
    guard.admit(SITE, ["93.184.216.34"])
    with pytest.raises(PrivateAddress, match='add "intranet:80" to allow_hosts'):
        guard.admit(URL("http://intranet/"), ["10.0.0.1"])


def test_one_private_address_among_public_ones_is_enough_to_refuse():
    with pytest.raises(PrivateAddress):
        AddressGuard(Reach()).admit(SITE, ["93.184.216.34", "10.0.0.1"])

import pytest
from apprise import Apprise, AppriseAsset

from briefd.delivery.common_services import PLUGINS, common_service

ADDRESSES = [
    "mailto://me:secret@127.0.0.1:2525?from=me@example.org&to=you@example.org",
    "mailtos://me:secret@example.org?cc=them@example.org&overflow=split",
    "ntfy://127.0.0.1:8080/topic?priority=high",
    "ntfys://example.org/topic?format=markdown",
    "json://127.0.0.1:8080/hook?+X-Team=news",
    "jsons://example.org/hook",
    "bark://127.0.0.1/key",
    "barks://example.org/key?sound=bell",
    "tgram://123456789:abcdefg_hijklmnop/-100123",
    f"discord://{'1' * 18}/{'a' * 64}?ping=@here",
    "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ/#news",
]


def test_every_scheme_is_compared():
    assert {address.partition(":")[0] for address in ADDRESSES} == set(PLUGINS)


@pytest.mark.parametrize("address", ADDRESSES)
def test_the_service_is_the_one_that_apprise_would_open(address):
    asset = AppriseAsset()
    ours, theirs = common_service(address, asset), Apprise.instantiate(address, asset=asset)
    assert (type(ours), ours.url(), ours.asset) == (type(theirs), theirs.url(), asset)
    assert vars(ours).keys() == vars(theirs).keys()


@pytest.mark.parametrize("address", ["tgram://no-token", "discord://1", "gotify://example.org/token", "ntfy"])
def test_any_other_address_is_left_to_apprise(address):
    assert common_service(address, AppriseAsset()) is None

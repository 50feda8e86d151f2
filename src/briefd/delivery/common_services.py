"""Opening the usual services without Apprise's registry, which loads all its plugins for 17 MB more."""

from importlib import import_module

from apprise import AppriseAsset, NotifyBase
from apprise.exception import AppriseException

# The module in `apprise.plugins` and the class, for each scheme.
PLUGINS = {
    **dict.fromkeys(("mailto", "mailtos"), ("email", "NotifyEmail")),
    **dict.fromkeys(("ntfy", "ntfys"), ("ntfy", "NotifyNtfy")),
    **dict.fromkeys(("json", "jsons"), ("custom_json", "NotifyJSON")),
    **dict.fromkeys(("bark", "barks"), ("bark", "NotifyBark")),
    "tgram": ("telegram", "NotifyTelegram"),
    "discord": ("discord", "NotifyDiscord"),
    "slack": ("slack", "NotifySlack"),
}


def common_service(address: str, asset: AppriseAsset) -> NotifyBase | None:
    """None for any other scheme, and for an address with a fault, which Apprise then finds and words."""
    scheme, is_an_address, _ = address.partition("://")
    if not is_an_address or scheme not in PLUGINS:
        return None
    module, name = PLUGINS[scheme]
    plugin = getattr(import_module(f"apprise.plugins.{module}"), name)
    # As Apprise does, so that a #channel is not taken for a fragment.
    values = plugin.parse_url(address.replace("/#", "/%23"))
    try:
        return plugin(**values | {"tag": set(), "asset": asset}) if values and plugin.enabled else None
    except (AppriseException, TypeError, ValueError, LookupError, AttributeError, OSError):
        return None

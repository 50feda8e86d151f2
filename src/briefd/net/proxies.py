"""The proxies that the environment names, and what can be wrong with them."""

from urllib.request import getproxies, proxy_bypass

from httpx2 import URL, InvalidURL
from socksio import SOCKSError

from briefd.net.guard import host_and_port

# What making a client raises for a proxy's address.
UNUSABLE = (ValueError, InvalidURL)
# What a request raises, beside the client's own errors, if the proxy does not speak SOCKS after all.
NOT_SOCKS = SOCKSError
# It repeats nothing of the address, which may hold a password.
ADVICE = "Check HTTP_PROXY, HTTPS_PROXY and ALL_PROXY. Each is http://HOST:PORT or socks5://HOST:PORT."


def proxy_for(url: URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(host_and_port(url)):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"

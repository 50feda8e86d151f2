"""Searching the web, for `search` sources and `web_search`. Each service is one module, listed in `client`."""

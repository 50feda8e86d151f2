"""The certificate authorities that sources, models and pings trust."""

import os
import ssl
from functools import cache

from httpx2 import create_ssl_context

from briefd.core.errors import ConfigError


@cache
def trusted() -> ssl.SSLContext:
    """One for the process, since loading the certificates costs more than many turns do."""
    try:
        return create_ssl_context()
    except OSError as error:
        if not (file := os.environ.get("SSL_CERT_FILE")):
            raise
        raise ConfigError(
            f"SSL_CERT_FILE names {file}, which cannot be used ({error.strerror}). "
            "Name a file of PEM certificates, or unset it."
        ) from error

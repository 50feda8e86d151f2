"""Error pages and logins that are served with status 200, in the place of a feed or a file."""

import re
from dataclasses import dataclass

from briefd.net.document import Unreadable
from briefd.sources.parsing.kinds import FEEDS, DocumentKind

_NAMES_A_FEED = re.compile(r"(\.xml|[./](rss2?|atom|feeds?))/?$", re.IGNORECASE)
_NAMES_DATA = re.compile(r"\.(json|csv|tsv|pdf|xlsx?|ods|docx)$", re.IGNORECASE)


def names_a_feed_or_data(path: str) -> bool:
    return bool(_NAMES_A_FEED.search(path) or _NAMES_DATA.search(path))


@dataclass(frozen=True)
class Expected:
    """What an address should give, to judge by its path and by its last good answer."""

    path: str
    before: DocumentKind | None
    cache_key: str

    def require(self, kind: DocumentKind) -> None:
        if self._has_lapsed(kind):
            raise Unreadable(
                f"it used to give {self.before} and now gives {kind}, probably an error or a login. "
                f"Check the address. If the change is meant, delete state/cache/{self.cache_key}."
            )
        if self._belies_its_name(kind):
            raise Unreadable(
                f"it gives {kind}, not the feed or file that its address names, so probably an error or a login. "
                "Check the address."
            )

    def _has_lapsed(self, kind: DocumentKind) -> bool:
        if self.before in FEEDS:
            return kind not in FEEDS
        return kind is DocumentKind.PAGE and self.before not in (None, DocumentKind.PAGE)

    def _belies_its_name(self, kind: DocumentKind) -> bool:
        if _NAMES_A_FEED.search(self.path):
            return kind in (DocumentKind.PAGE, DocumentKind.TEXT)
        return kind is DocumentKind.PAGE and bool(_NAMES_DATA.search(self.path))

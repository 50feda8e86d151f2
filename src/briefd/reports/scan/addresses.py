"""What an address does, which depends on where it stands: `data:` is inert as an image, but not as a frame."""

import re
from enum import Enum, auto

from briefd.reports.scan.findings import Scan


class Use(Enum):
    LINK = auto()
    IMAGE_OR_FONT = auto()
    STYLE_SHEET = auto()
    FRAME = auto()
    OTHER = auto()


_IN_THE_PAGE = r"\Z|#"
_HARMLESS = {
    Use.LINK: rf"{_IN_THE_PAGE}|mailto:|tel:|data:(?:,|image/(?:png|jpeg|gif|webp|avif)[;,])",
    Use.IMAGE_OR_FONT: rf"{_IN_THE_PAGE}|data:(?:,|image/|font/|application/(?:x-)?font)",
    # With `#`, the page would be its own style sheet, and its prose would be read as CSS.
    Use.STYLE_SHEET: r"\Z",
    Use.FRAME: _IN_THE_PAGE,
    Use.OTHER: _IN_THE_PAGE,
}
_RUNS = re.compile(r"(?:java|vb)script:|data:[^,;]*(?:html|xml|xsl)", re.IGNORECASE)
_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
_IGNORED = re.compile(r"[\t\r\n]")


def read_address(written: str, use: Use, found: Scan) -> None:
    address = _IGNORED.sub("", written.strip(_CONTROLS_AND_SPACE))
    if re.match(_HARMLESS[use], address, re.IGNORECASE | re.ASCII):
        return
    scheme = address.partition(":")[0].lower()
    if _RUNS.match(address) or (use is Use.FRAME and scheme == "data"):
        found.scripts.append(f"a {scheme}: address")
    else:
        found.links.append(address)

"""The part of an item that says what happened: its title and first sentences, as plain text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from briefd.core.items import Item

# Lengths are in bytes of UTF-8, since a Chinese character says about as much as three letters.
TITLE_BYTES = 240
LEAD_BYTES = 600
_BYTES_READ = 3000

# Images, the targets of links, addresses, attachments and tags. One pattern for all is several times slower.
_MARKUP = [
    re.compile(pattern)
    for pattern in (
        r"!\[[^\[\]]*\]\([^()]*\)",
        r"\]\([^()\s]*\)",
        r"Attached: http.*",
        r"https?://[!-~]+",
        r"</?[a-z][^<>]*>",
    )
]
_SENTENCE_ENDS = (". ", "! ", "? ", "… ", "。")
_BOILERPLATE = re.compile(
    r"\W*(the post .* appeared first on|continue reading|read (more|the full)|subscribe|sign up|click here"
    r"|follow us|copyright \d|all rights reserved|(article|comments) url|(points|comments|photo|image):"
    r"|责任编辑|责编|来源:|点击|阅读(全文|原文)|查看(全文|原文)|欢迎关注|版权所有|未经授权)|©",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Opening:
    source: str
    title: str
    text: str

    @property
    def lead(self) -> str:
        """As much of the text as is compared with other items."""
        return cut(self.text, LEAD_BYTES)


def openings_of(items: Sequence[Item]) -> list[Opening]:
    """Each item's opening, without the sentences that its source puts under other titles too."""
    positions_of: dict[str, list[int]] = defaultdict(list)
    for position, item in enumerate(items):
        positions_of[item.source].append(position)
    openings: dict[int, Opening] = {}
    for positions in positions_of.values():
        of_source = _of_one_source([items[position] for position in positions])
        openings.update(zip(positions, of_source, strict=True))
    return [openings[position] for position in range(len(items))]


def opening_of(item: Item) -> Opening:
    return _opening(item, _sentences(item.text))


def cut(text: str, size: int) -> str:
    """At most `size` bytes. Half a word or half a figure would pass for a new one."""
    start = text.encode(errors="replace")[:size].decode(errors="ignore")
    if len(start) == len(text):
        return text
    return start.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,") or start


def _of_one_source(items: Sequence[Item]) -> list[Opening]:
    texts = [_sentences(item.text) for item in items]
    first_title: dict[str, str] = {}
    shared: set[str] = set()
    for item, sentences in zip(items, texts, strict=True):
        for sentence in sentences:
            if first_title.setdefault(sentence, item.title) != item.title:
                shared.add(sentence)
    return [
        _opening(item, [sentence for sentence in sentences if sentence not in shared])
        for item, sentences in zip(items, texts, strict=True)
    ]


def _opening(item: Item, sentences: list[str]) -> Opening:
    title = " ".join(_plain(item.title).split())
    return Opening(item.source, cut(title, TITLE_BYTES), cut(" ".join(sentences), 2 * LEAD_BYTES))


def _sentences(text: str) -> list[str]:
    plain = _plain(text)
    for end in _SENTENCE_ENDS:
        plain = plain.replace(end, end + "\n")
    sentences = map(str.strip, plain.splitlines())
    return [sentence for sentence in sentences if sentence and not _BOILERPLATE.match(sentence)]


def _plain(text: str) -> str:
    plain = unicodedata.normalize("NFKC", cut(text[: _BYTES_READ + 1], _BYTES_READ))
    for pattern in _MARKUP:
        plain = pattern.sub("", plain)
    for mark in "[]*`":
        plain = plain.replace(mark, "")
    return plain

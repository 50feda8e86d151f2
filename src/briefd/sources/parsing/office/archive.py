"""The XML parts of a zipped Office file, with limits on what is unpacked."""

import io
import posixpath
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, TypeAlias, TypeVar
from urllib.parse import unquote

from lxml import etree  # type: ignore[import-untyped]

from briefd.net.document import Unreadable
from briefd.sources.parsing.office.refusals import Locked

# lxml has no type annotations.
Element: TypeAlias = Any
Plain = TypeVar("Plain")

MOST_PARTS = 10_000
# Of all the parts that are read. Pictures are never unpacked, and do not count.
LARGEST_UNPACKED = 200_000_000
# Of the parts that are held whole, which takes many times their size in memory.
LARGEST_HELD = 30_000_000

_BLOCK = 1_000_000
_PARSING = {"resolve_entities": False, "remove_comments": True, "remove_pis": True}


class Relation(NamedTuple):
    # Such as "styles" or "hyperlink".
    kind: str
    # The name of a part, or an address.
    target: str


class Archive:
    def __init__(self, body: bytes) -> None:
        if body.count(b"PK\x01\x02") > MOST_PARTS:
            raise Unreadable(f"it has more than the limit of {MOST_PARTS:,} parts. Use a smaller file.")
        self._zip = zipfile.ZipFile(io.BytesIO(body))
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self._unpacked = self._held = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def start_of(self, name: str, size: int) -> bytes:
        self.count(name)
        with self._open(name) as file:
            return file.read(size)

    def tree(self, name: str) -> Element:
        """A whole part without its namespaces, which differ between the two editions of the standard."""
        self._held += self._part(name).file_size
        _check_size(self._held, LARGEST_HELD)
        self.count(name)
        with self._open(name) as file:
            root = etree.parse(file, etree.XMLParser(**_PARSING)).getroot()
        _refuse_doctype(root)
        for element in root.iter():
            element.tag = local_name(element.tag)
            for key, value in element.items():
                element.set(local_name(key), value)
        return root

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """The elements with these names, in any namespace. Each is dropped when the next is asked for."""
        self.count(name)
        with self._open(name) as file:
            yield from _dropping(etree.iterparse(file, tag=_in_any_namespace(tags), **_PARSING))

    def count(self, name: str) -> None:
        """Hold a part against the limit on what is unpacked."""
        self._unpacked += self._part(name).file_size
        _check_size(self._unpacked, LARGEST_UNPACKED)

    def blocks_counted(self, name: str) -> Iterator[bytes]:
        """The bytes of a part that `count` has had, in blocks that end between two tags."""
        with self._open(name) as file:
            rest = b""
            while block := file.read(_BLOCK):
                whole, mark, rest = (rest[-_BLOCK:] + block).rpartition(b">")
                yield whole + mark

    def rows_counted(
        self, name: str, end: str, read_plain: Callable[[str], Plain | None], *tags: str
    ) -> Iterator[Element | Plain]:
        """Like `stream`, for a part that `count` has had, and whose rows close with the tag `end`.

        Making elements takes most of the time of a large sheet. So `read_plain` gets the markup of each row that
        directly follows another, and only what it declines is parsed.
        """
        parser = etree.XMLPullParser(tag=_in_any_namespace(tags), **_PARSING)
        end_tag = end.encode()
        with self._open(name) as file:
            while block := file.read(_BLOCK):
                *pieces, rest = block.split(end_tag)
                follows_a_row = False
                for piece in pieces:
                    plain = read_plain(piece.decode(errors="replace")) if follows_a_row else None
                    if plain is not None:
                        yield plain
                        continue
                    parser.feed(piece + end_tag)
                    follows_a_row = False
                    for element in _dropping(parser.read_events()):
                        yield element
                        follows_a_row = b"<!" not in piece
                parser.feed(rest)
                yield from _dropping(parser.read_events())
            parser.close()
            yield from _dropping(parser.read_events())

    def relations(self, name: str) -> dict[str, Relation]:
        """What a part refers to, by id."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        relations = {}
        for entry in self.tree(listing) if listing in self else ():
            target = entry.get("Target", "")
            if entry.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
            relations[entry.get("Id")] = Relation(posixpath.basename(entry.get("Type", "")), target)
        return relations

    def main_part(self) -> str:
        for kind, target in self.relations("").values():
            if kind == "officeDocument":
                return target
        raise ValueError("it names no main part")

    def _part(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise ValueError(f"{name} is missing")
        return self._parts[name.lower()]

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        part = self._part(name)
        if part.flag_bits & 1:
            raise Locked
        # With these two methods zipfile stops at the stated size, so a false one gains nothing.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is packed by an unusual method")
        try:
            with self._zip.open(part) as file:
                yield file
        except etree.XMLSyntaxError as error:
            if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
                raise MemoryError from error
            raise


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _in_any_namespace(tags: Iterable[str]) -> list[str]:
    return [f"{{*}}{tag}" for tag in tags]


def _dropping(events: Iterable[tuple[str, Element]]) -> Iterator[Element]:
    for number, (_, element) in enumerate(events):
        if not number:
            _refuse_doctype(element)
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"it unpacks to more than the limit of {limit // 10**6} MB. Use a smaller file.")


def _refuse_doctype(element: Element) -> None:
    # Entities are not expanded, so the text that they stand for would be lost.
    if element.getroottree().docinfo.doctype:
        raise ValueError("its XML has a DOCTYPE")

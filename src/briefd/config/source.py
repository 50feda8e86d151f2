"""A task's `[[sources]]`."""

import shlex
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, TypeAdapter, model_validator

from briefd.config.fields import Address, Command, Encoding, FilePath, NamedValues, Positive, Span, Words
from briefd.config.files import Table
from briefd.config.selectors import Selector
from briefd.core.items import digest
from briefd.core.tables import column_key

KINDS = ("url", "path", "command", "task", "opml", "search")
_DOCUMENTS = ("url", "path", "command")
# The keys that only some kinds of source can have.
_ONLY_FOR = {
    "watch": _DOCUMENTS,
    "select": _DOCUMENTS,
    "ignore": _DOCUMENTS,
    "items": _DOCUMENTS,
    "sum": _DOCUMENTS,
    "since": ("task",),
}
_NEED_SUM = ("group_by", "sheet", "decimal_mark")
# The keys that do not go together, and why.
_CLASHES = {
    ("optional", "required"): "a source cannot be both optional and required. Remove one of them",
    ("items", "watch"): "items already gives only the entries that are new. Remove watch",
    ("items", "sum"): "items reads a list on a page, and sum a table. Remove one of them",
    ("select", "sum"): "select takes a part of a page, and sum reads a table. Remove one of them",
    ("ignore", "sum"): "sum counts every row of a table. Remove ignore",
    ("include", "sum"): "sum counts every row of a table. Remove include",
    ("exclude", "sum"): "sum counts every row of a table. Remove exclude",
}


def is_address(place: str) -> bool:
    """Or else it is a path."""
    return "://" in place or place.startswith("${")


def source_key(place: str) -> str:
    return digest("source", place)


def _address_or_path(place: str) -> str:
    kind: TypeAdapter[str] = TypeAdapter(Address if is_address(place.strip()) else FilePath)
    return kind.validate_python(place)


AddressOrPath = Annotated[str, AfterValidator(_address_or_path)]
Query = Annotated[str, StringConstraints(strip_whitespace=True, max_length=400)]


class Source(Table):
    url: Address | None = None
    path: FilePath | None = None
    command: Command | None = None
    task: str | None = None
    opml: AddressOrPath | None = None
    search: Query | None = None

    name: str | None = None
    max_items: Positive | None = None
    max_age: Span | None = None
    include: Words = ()
    exclude: Words = ()
    full_text: bool = False
    headers: NamedValues = Field(default_factory=dict)
    encoding: Encoding | None = None
    required: bool = False
    optional: bool | None = None
    only_new: bool | None = None
    public_only: bool = False

    watch: bool = False
    select: Selector | None = None
    ignore: Words = ()
    items: Selector | None = None
    since: Span | None = None

    sum: Words = ()
    group_by: Words = ()
    sheet: str | None = None
    decimal_mark: Literal[".", ","] | None = None

    @model_validator(mode="after")
    def _keys_go_together(self) -> Self:
        if len([kind for kind in KINDS if getattr(self, kind)]) != 1:
            raise ValueError(f"give exactly one of {_listed(KINDS, 'and')}")
        for key, kinds in _ONLY_FOR.items():
            if getattr(self, key) and self.kind not in kinds:
                raise ValueError(f"{key} is for a source with {_listed(kinds, 'or')}. Remove it")
        for keys, problem in _CLASHES.items():
            if all(getattr(self, key) for key in keys):
                raise ValueError(problem)
        for key in _NEED_SUM:
            if getattr(self, key) and not self.sum:
                raise ValueError(f'{key} needs the columns to add up. Add sum = ["Revenue"], or remove it')
        if any(not text.strip() for text in self.ignore):
            raise ValueError("ignore has an empty text, which every line holds. Remove it")
        return self

    @model_validator(mode="after")
    def _columns_differ(self) -> Self:
        columns = [column_key(name) for name in (*self.sum, *self.group_by)]
        if "" in columns:
            raise ValueError("sum or group_by has an empty name. Give a column's heading")
        if len(set(columns)) < len(columns):
            raise ValueError("sum and group_by name a column twice. Name each once")
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind))

    @property
    def place(self) -> str:
        """As its file spells it, with `${VAR}` unexpanded."""
        return shlex.join(self.command) if self.command else str(getattr(self, self.kind))

    @property
    def key(self) -> str:
        return source_key(self.place)

    @property
    def address(self) -> str | None:
        """Where it is on the web, if it is."""
        return self.opml if self.opml and is_address(self.opml) else self.url


def _listed(names: tuple[str, ...], conjunction: str) -> str:
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}" if names[1:] else names[0]

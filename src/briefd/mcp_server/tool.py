"""What a tool is made of, and how it is listed."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import cache
from inspect import cleandoc
from typing import Annotated, Any, TypeVar, get_type_hints

import mcp.types
from pydantic import Field, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from briefd.config.files import Table
from briefd.control.lasting_home import LastingHome

T = TypeVar("T")

TaskName = Annotated[
    str, Field(min_length=1, max_length=200, description="A task's name, as `list` gives it.")
]
ModelKey = Annotated[str, Field(min_length=1, max_length=200)]
RunName = Annotated[
    str, Field(min_length=1, max_length=200, description="A run's id, or a task's name for its latest run.")
]


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    # Its docstring is the description, and its annotations give both schemas.
    handler: Callable[[LastingHome, Any], Coroutine[Any, Any, object]]
    read_only: bool = False
    # Whether it can replace or remove something, and not only add.
    destructive: bool = False
    idempotent: bool = False
    # Whether it reaches beyond the home, to a site, a model or a channel.
    open_world: bool = False

    @property
    def arguments(self) -> type[Table]:
        shape: type[Table] = get_type_hints(self.handler)["given"]
        return shape

    def listed(self) -> mcp.types.Tool:
        result = _adapter(get_type_hints(self.handler)["return"])
        return mcp.types.Tool(
            name=self.name,
            title=self.title,
            description=cleandoc(self.handler.__doc__ or ""),
            input_schema=self.arguments.model_json_schema(schema_generator=_WithoutTitles),
            output_schema=result.json_schema(mode="serialization", schema_generator=_WithoutTitles),
            annotations=mcp.types.ToolAnnotations(
                read_only_hint=self.read_only,
                destructive_hint=self.destructive,
                idempotent_hint=self.idempotent or self.read_only,
                open_world_hint=self.open_world,
            ),
        )


def shaped(shape: type[T], fields: object) -> T:
    """A result from the fields of a command's JSON. Only those that `shape` names get out."""
    result: T = _adapter(shape).validate_python(fields)  # type: ignore[arg-type]
    return result


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


class _WithoutTitles(GenerateJsonSchema):
    """They only repeat the names, and an assistant pays for the tool list in every request."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

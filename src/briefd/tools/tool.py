"""What a tool is, and what it answers."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from briefd.core.outcomes import Cause
from briefd.tools.schema import portable

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

Arguments = dict[str, Any]

_PATTERN_SECONDS = 0.25


@dataclass(frozen=True)
class Output:
    text: str
    # Links that came from outside the run, which it may now fetch and cite.
    links: list[str] = field(default_factory=list)


class ToolError(Exception):
    """A call that did not work, with what the model should do next."""

    def __init__(self, problem: str, advice: str, cause: Cause | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.advice = advice
        self.cause = cause


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    # A JSON Schema for the arguments.
    parameters: dict[str, Any]
    # Takes the arguments, and the most characters that the answer may have.
    run: Callable[[Arguments, int], Awaitable[Output]]
    # False if it has effects outside the run, so that a call with an unknown result is never made again.
    repeatable: bool = True
    # Required parameters for which "" is a value.
    may_be_empty: tuple[str, ...] = ()
    seconds: float = 60

    @cached_property
    def offered_parameters(self) -> dict[str, Any]:
        """The schema as a model gets it. Arguments are checked against `parameters`."""
        return portable(self.parameters)

    @property
    def required_params(self) -> list[str]:
        return list(self.offered_parameters.get("required", ()))

    @property
    def has_parameters(self) -> bool:
        keywords = ("properties", "patternProperties", "additionalProperties")
        return any(self.offered_parameters.get(keyword) for keyword in keywords)

    @cached_property
    def validator(self) -> "Validator":
        from jsonschema import Draft202012Validator, validators
        from referencing import Registry

        draft = validators.validator_for(self.parameters, default=Draft202012Validator)
        kind: type[Validator] = validators.extend(draft, {"pattern": _check_pattern})  # type: ignore[no-untyped-call]
        # A $ref to a schema that names its draft would bring back that draft's own check of patterns.
        schema = {key: value for key, value in self.parameters.items() if key != "$schema"}
        # With an empty registry, a $ref in a server's schema is never fetched.
        return kind(schema, registry=Registry())


def _check_pattern(
    _: "Validator", pattern: str, value: object, schema: object
) -> Iterator["ValidationError"]:
    """A server's pattern can take hours over a model's text, and `re` has no time limit."""
    import regex
    from jsonschema import ValidationError

    try:
        if isinstance(value, str) and not regex.search(pattern, value, timeout=_PATTERN_SECONDS):
            yield ValidationError(f"{value!r} does not match {pattern!r}")
    except TimeoutError:
        yield ValidationError(f"matching it against {pattern!r} takes too long")


def reaches_outside(name: str) -> bool:
    """An MCP server's tools are named SERVER.TOOL."""
    return name in ("web_fetch", "web_search") or "." in name


def searched_words(arguments: Arguments) -> str:
    """One spelling for the calls of `web_search` that look for the same."""
    return " ".join(str(arguments.get("query", "")).casefold().split())


def parameters(required: dict[str, str], optional: dict[str, str] | None = None) -> dict[str, Any]:
    """A schema from parameter names and their JSON types."""
    properties = {name: {"type": kind} for name, kind in (required | (optional or {})).items()}
    return {"type": "object", "properties": properties, "required": list(required)}

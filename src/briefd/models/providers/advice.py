"""Wording a provider's refusal for the user: the cause, the place and the fix."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from briefd.core.secrets import mask
from briefd.core.text import one_line, safe_name
from briefd.models.card import Card
from briefd.models.classify import classify
from briefd.models.errors import ProviderError, Refusal, RefusalKind
from briefd.models.messages import McpToolSchema, ToolSchema

_WHAT = {
    RefusalKind.OUTPUT_LIMIT: "allows less output than was asked for",
    RefusalKind.CONTEXT_OVERFLOW: "cannot fit the request in its context window",
    RefusalKind.UNSUPPORTED_PARAMETER: "does not take one of the request's parameters",
    RefusalKind.MISSING_REASONING: "wants reasoning back that the conversation does not hold",
    RefusalKind.TOOL_SCHEMA: "does not take the schema of a tool",
    RefusalKind.RATE_LIMIT: "is rate limited",
    RefusalKind.QUOTA: "is out of credit or quota",
    RefusalKind.OVERLOADED: "is overloaded or failing",
    RefusalKind.AUTH: "refused access",
    RefusalKind.UNKNOWN_MODEL: "is not known to its server",
    RefusalKind.CONTENT_FILTERED: "was stopped by a content filter",
    RefusalKind.MALFORMED_CALL: "made a tool call that its server could not read",
    RefusalKind.BAD_REQUEST: "did not accept the request",
    RefusalKind.UNREACHABLE: "cannot be reached",
}


def refused(card: Card, status: int | None, body: object, headers: Mapping[str, str]) -> ProviderError:
    return explain(card, classify(status, body, headers, f"{card.provider or ''} {card.base_url or ''}"))


def unreachable(card: Card, reason: BaseException | str) -> ProviderError:
    said = reason if isinstance(reason, str) else _root_cause(reason)
    # No waiting mends a certificate.
    lasting = "CERTIFICATE_VERIFY_FAILED" in said
    return explain(card, Refusal(RefusalKind.UNREACHABLE, one_line(said, 300), retryable=not lasting))


@contextmanager
def naming_refused_tools(card: Card, tools: Sequence[ToolSchema]) -> Iterator[None]:
    """A provider knows a tool by its place in the request. The user knows it by its server and name."""
    try:
        yield
    except ProviderError as error:
        if error.refusal.kind is not RefusalKind.TOOL_SCHEMA:
            raise
        raise explain(card, error.refusal, tools) from None


def explain(card: Card, refusal: Refusal, tools: Sequence[ToolSchema] = ()) -> ProviderError:
    refusal = replace(refusal, said=mask(refusal.said))
    place = f" at {card.base_url}" if card.base_url else ""
    status = f" (HTTP {refusal.status})" if refusal.status else ""
    what = f"{_WHAT[refusal.kind]}{status}: {refusal.said.rstrip('.?!。')}"
    fix = _schema_fix(refusal, tools) if refusal.kind is RefusalKind.TOOL_SCHEMA else _fix(card, refusal)
    return ProviderError(refusal, mask(f'The model "{card.key}"{place} {what}. {fix}'))


def _fix(card: Card, refusal: Refusal) -> str:
    edit, probe = f"briefd models set {card.key}", f"briefd models probe {card.key} --write"
    match refusal:
        case Refusal(RefusalKind.OUTPUT_LIMIT, output_limit=int(limit)):
            return f"Run: {edit} max_tokens {limit}"
        case Refusal(RefusalKind.OUTPUT_LIMIT):
            return f"Lower the card's max_tokens, or run: {probe}"
        case Refusal(RefusalKind.CONTEXT_OVERFLOW, context_window=int(window)) if (
            window != card.context_window
        ):
            return f"Give the task less input, and run: {edit} context_window {window}"
        case Refusal(RefusalKind.CONTEXT_OVERFLOW):
            return "Give the task less input (max_items, full_text), or a model with a larger window."
        case Refusal(RefusalKind.UNSUPPORTED_PARAMETER):
            return _parameter_fix(card, refusal, edit)
        case Refusal(RefusalKind.MISSING_REASONING, parameter=str(field)) if field in card.omit:
            return f'Remove "{field}" from the card\'s omit list.'
        case Refusal(RefusalKind.MISSING_REASONING):
            return (
                "A gateway may be dropping it. Use the provider's own Chat Completions address, "
                "or turn thinking off in the card's extra_body."
            )
        case Refusal(RefusalKind.RATE_LIMIT, tpm_limit=int(limit)):
            return (
                f"Waiting will not help: one request may hold {limit:,} tokens. "
                "Give the task less input (max_items, or each), or raise the account's limit."
            )
        case Refusal(RefusalKind.RATE_LIMIT):
            return "Spread the tasks' schedules, raise the account's limit, or give the task fallback_models."
        case Refusal(RefusalKind.QUOTA):
            return "Add credit or raise the limit at the provider, or give the task fallback_models."
        case Refusal(RefusalKind.OVERLOADED):
            return "This usually passes. If it keeps happening, give the task fallback_models."
        case Refusal(RefusalKind.AUTH) if card.headers:
            sent = ", ".join(filter(None, [card.api_key_env, *card.headers]))
            return f"Check the card's key and headers ({sent}), and their values in the home's .env file."
        case Refusal(RefusalKind.AUTH) if card.api_key_env:
            return f"Check {card.api_key_env} in the home's .env file, and that this key may use the model."
        case Refusal(RefusalKind.AUTH):
            return f"The card sends no key. Put one in the home's .env file, and run: {edit} api_key_env NAME"
        case Refusal(RefusalKind.UNKNOWN_MODEL) if card.refused_id:
            return (
                f'It knows neither the card\'s id "{card.refused_id}" nor "{card.id}". '
                f"Look the id up in the provider's list, and run: {edit} id ID"
            )
        case Refusal(RefusalKind.UNKNOWN_MODEL):
            return f'Check the id "{card.id}" against the provider\'s list, and run: {edit} id ID'
        case Refusal(RefusalKind.CONTENT_FILTERED):
            return "Leave out the source or wording that sets it off, or give the task fallback_models."
        case Refusal(RefusalKind.MALFORMED_CALL):
            return (
                "If it keeps happening, raise the card's max_tokens or use a model that is better at tools."
            )
        case Refusal(RefusalKind.UNREACHABLE):
            return "Check that the server is up, that the network is, and the card's base_url."
        case Refusal(status=int(status)) if status < 400 or status in (404, 405):
            return "Check the card's base_url, which often ends in /v1, and its api_type."
    return "Check the card's id, api_type and extra_body."


def _parameter_fix(card: Card, refusal: Refusal, edit: str) -> str:
    parameter = refusal.parameter
    if refusal.use_instead in ("max_tokens", "max_completion_tokens"):
        return f"Run: {edit} max_tokens_field {refusal.use_instead}"
    if refusal.set_to:
        return f'Set {parameter} = "{refusal.set_to}" in the card\'s extra_body.'
    if parameter in card.extra_body:
        return f"Remove {parameter} from the card's extra_body."
    if parameter == "tools":
        return "Give the task a model that can call tools, or take its tools away."
    if parameter == "stream":
        return f"Run: {edit} stream false"
    return f'Add "{parameter}" to the card\'s omit list.'


def _schema_fix(refusal: Refusal, tools: Sequence[ToolSchema]) -> str:
    named = [tool for tool in tools if tool.name.lower() == refusal.tool_name]
    placed = [tool for position, tool in enumerate(tools) if position == refusal.tool_position]
    match named or placed:
        case [McpToolSchema(server=server) as tool, *_]:
            name = safe_name(tool.name_at_server)
            return (
                f'It is the tool "{name}" of the MCP server "{server}". Leave "{server}.{name}" out of the '
                f'task\'s tools (in place of "{server}.*", list those that it needs), or give the task another model.'
            )
        case [tool, *_]:
            return f'It is briefd\'s own tool "{tool.name}". Give the task another model.'
    servers = dict.fromkeys(f'"{tool.server}"' for tool in tools if isinstance(tool, McpToolSchema))
    if not servers:
        return "Give the task another model."
    return (
        f"It does not say which. Give the task fewer of the MCP tools of {' and '.join(servers)} to find it, "
        "or another model."
    )


def _root_cause(error: BaseException) -> str:
    """The HTTP libraries wrap "connection refused" in several layers that say less."""
    said = type(error).__name__
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ConnectionError) and cause.errno:
            return os.strerror(cause.errno)
        if "Timeout" in type(cause).__name__:
            return "it did not answer in time"
        said = str(cause) or said
        cause = (
            cause.exceptions[0] if isinstance(cause, ExceptionGroup) else cause.__cause__ or cause.__context__
        )
    return said

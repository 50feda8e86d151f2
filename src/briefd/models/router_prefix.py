"""Telling a router's prefix, as in LiteLLM's `openai/qwen-max`, from a slash in a model's real id."""

import re

from briefd.models.card import Card
from briefd.models.known_providers import plain_name, provider_named

_PREFIXES = {
    *("anthropic", "azure", "azure_ai", "bedrock", "cerebras", "custom_openai", "dashscope", "deepinfra"),
    *("deepseek", "fireworks_ai", "gemini", "groq", "hosted_vllm", "huggingface", "litellm_proxy"),
    *("lm_studio", "minimax", "mistral", "moonshot", "nvidia_nim", "ollama", "ollama_chat", "openai"),
    *("openrouter", "perplexity", "sambanova", "together_ai", "vertex_ai", "volcengine", "xai", "zai"),
}
# Servers whose ids read MAKER/MODEL, and those that may be routers themselves.
_NAMES_MAKERS = re.compile("openrouter|together|deepinfra|nvidia|novita|huggingface|lmstudio|vercel")
_MAY_ROUTE = re.compile("litellm|gateway|portkey|requesty")
# Real ids at Groq. Others who serve the open weights use the repository's name too.
_REAL_IDS = ("openai/gpt-oss-", "groq/compound")


def id_without_prefix(card: Card) -> str | None:
    """The id to try if the server does not know the card's. None if that has no router's prefix."""
    prefix, _, rest = card.id.partition("/")
    is_prefix = prefix in _PREFIXES or _names_the_server(prefix, card)
    if card.api_type == "embedded" or not (is_prefix and rest):
        return None
    server = _server(card)
    may_be_a_maker = "/" not in rest and "_" not in prefix
    if may_be_a_maker and _NAMES_MAKERS.search(server):
        return None
    return None if "groq" in server and card.id.startswith(_REAL_IDS) else rest


def may_want_prefix(card: Card) -> bool:
    """Whether only the server can say if the prefix is a slip."""
    return card.id.startswith(_REAL_IDS) or _MAY_ROUTE.search(_server(card)) is not None


def _names_the_server(prefix: str, card: Card) -> bool:
    """As `google/` does at Gemini's own address. Elsewhere it begins the name of a repository."""
    provider = provider_named(prefix)
    return provider is not None and card.base_url == provider.address(card.api_type)


def _server(card: Card) -> str:
    return f"{plain_name(card.provider or '')} {plain_name(card.base_url or '')}"

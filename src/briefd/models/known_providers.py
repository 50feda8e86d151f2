"""The providers whose address is known, and what a card that names one may leave out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from briefd.core.text import one_line, suggestion


@dataclass(frozen=True)
class KnownProvider:
    # In lower case, without spaces or punctuation. Messages show the first.
    names: tuple[str, ...]
    openai_url: str
    key_variable: str | None = None
    anthropic_url: str | None = None
    # Other fields that its server needs.
    needs: dict[str, str] = field(default_factory=dict)

    def address(self, api_type: object) -> str | None:
        return self.anthropic_url if api_type == "anthropic" else self.openai_url


GEMINI = KnownProvider(
    ("gemini", "google", "googleai", "googleaistudio", "googlegemini"),
    "https://generativelanguage.googleapis.com/v1beta/openai/",
    "GEMINI_API_KEY",
)
_ANTHROPIC = KnownProvider(
    ("anthropic", "claude"),
    "https://api.anthropic.com/v1",
    "ANTHROPIC_API_KEY",
    anthropic_url="https://api.anthropic.com",
    needs={"api_type": "anthropic"},
)
_PROVIDERS = (
    _ANTHROPIC,
    KnownProvider(("cerebras",), "https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"),
    KnownProvider(("deepinfra",), "https://api.deepinfra.com/v1/openai", "DEEPINFRA_API_KEY"),
    KnownProvider(
        ("deepseek",),
        "https://api.deepseek.com",
        "DEEPSEEK_API_KEY",
        anthropic_url="https://api.deepseek.com/anthropic",
    ),
    KnownProvider(("fireworks", "fireworksai"), "https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"),
    GEMINI,
    KnownProvider(
        ("glm", "zai", "zhipu", "zhipuai"),
        "https://api.z.ai/api/paas/v4",
        "ZAI_API_KEY",
        anthropic_url="https://api.z.ai/api/anthropic",
    ),
    KnownProvider(("groq",), "https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    KnownProvider(
        ("kimi", "moonshot", "moonshotai"),
        "https://api.moonshot.ai/v1",
        "MOONSHOT_API_KEY",
        anthropic_url="https://api.moonshot.ai/anthropic",
    ),
    KnownProvider(("llamacpp",), "http://localhost:8080/v1"),
    KnownProvider(("lmstudio",), "http://localhost:1234/v1"),
    KnownProvider(
        ("minimax",),
        "https://api.minimax.io/v1",
        "MINIMAX_API_KEY",
        anthropic_url="https://api.minimax.io/anthropic",
    ),
    KnownProvider(("mistral", "mistralai"), "https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    KnownProvider(("nvidia", "nvidianim"), "https://integrate.api.nvidia.com/v1", "NVIDIA_NIM_API_KEY"),
    KnownProvider(("ollama", "ollamachat"), "http://localhost:11434/v1"),
    KnownProvider(
        ("openai",),
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        needs={"max_tokens_field": "max_completion_tokens"},
    ),
    KnownProvider(("openrouter",), "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    KnownProvider(
        ("qwen", "dashscope", "alibaba", "alibabacloud", "aliyun"),
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        "DASHSCOPE_API_KEY",
    ),
    KnownProvider(("sambanova",), "https://api.sambanova.ai/v1", "SAMBANOVA_API_KEY"),
    KnownProvider(("together", "togetherai"), "https://api.together.ai/v1", "TOGETHER_API_KEY"),
    KnownProvider(("vllm", "hostedvllm"), "http://localhost:8000/v1"),
    KnownProvider(("volcengine", "doubao"), "https://ark.cn-beijing.volces.com/api/v3", "ARK_API_KEY"),
    KnownProvider(("xai", "grok"), "https://api.x.ai/v1", "XAI_API_KEY"),
)
_BY_NAME = {name: provider for provider in _PROVIDERS for name in provider.names}

# The root of Google's own API, which briefd does not speak.
GOOGLE_ROOT = re.compile(r"https://generativelanguage\.googleapis\.com(/v1(alpha|beta)?(/models)?)?/?")
_GOOGLE_API_TYPES = ("google", "gemini")


def plain_name(name: str) -> str:
    """So that "LM Studio", "lm_studio" and "lmstudio" are one."""
    return re.sub(r"[\W_]", "", name.lower())


def provider_named(name: object) -> KnownProvider | None:
    return _BY_NAME.get(plain_name(name)) if isinstance(name, str) else None


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def derived_fields(written: Mapping[str, object]) -> dict[str, str]:
    """The values that follow from a card's provider and api_type. `written` is not validated yet."""
    api_type, base_url = written.get("api_type"), written.get("base_url")
    derived = {}
    if api_type in _GOOGLE_API_TYPES:
        derived["api_type"] = "openai"
        if is_blank(written.get("provider")):
            derived["provider"] = GEMINI.names[0]
        if GOOGLE_ROOT.fullmatch(str(base_url).strip()):
            derived["base_url"] = GEMINI.openai_url
    # A provider's key goes with its own address only, never to one that the card gives.
    if is_blank(base_url) and api_type != "embedded" and (provider := _provider_of(written)):
        derived |= _left_out(provider, written)
    return derived


def address_advice(name: str | None, api_type: str, key_variable: str | None) -> str:
    """For a card whose address is neither given nor known."""
    give = "Give the address of the model's server"
    if (owner := _owner_of(key_variable)) and owner is not provider_named(name):
        return f'{give}, or set provider = "{owner.names[0]}", whose key {key_variable} is.'
    if provider_named(name):
        return f'{give}: none is known for {name} with api_type = "{api_type}".'
    known = f"{give}, or one of these as provider: {', '.join(each.names[0] for each in _PROVIDERS)}."
    if not name:
        return known
    nearest = suggestion(plain_name(name[:80]), _BY_NAME)
    hint = f" {nearest}" if nearest.endswith("?") else ""
    return f'No address is known for the provider "{one_line(name, 80)}".{hint} {known}'


def _provider_of(written: Mapping[str, object]) -> KnownProvider | None:
    """Others speak these APIs too, so a key that may be theirs is sent to no address that was guessed."""
    name, api_type, key = written.get("provider"), written.get("api_type"), written.get("api_key_env")
    if not is_blank(name):
        provider = provider_named(name)
    elif api_type in _GOOGLE_API_TYPES:
        provider = GEMINI
    else:
        is_its_key = is_blank(key) or re.search("anthropic|claude", str(key), re.IGNORECASE)
        provider = _ANTHROPIC if api_type == "anthropic" and is_its_key else None
    return provider if _owner_of(key) in (None, provider) else None


def _owner_of(key_variable: object) -> KnownProvider | None:
    return next((each for each in _PROVIDERS if key_variable and each.key_variable == key_variable), None)


def _left_out(provider: KnownProvider, written: Mapping[str, object]) -> dict[str, str]:
    address = provider.address(written.get("api_type", provider.needs.get("api_type")))
    if not address:
        return {}
    usual = {"api_key_env": provider.key_variable, **provider.needs}
    left_out = {name: value for name, value in usual.items() if value and name not in written}
    return {"base_url": address, **left_out}

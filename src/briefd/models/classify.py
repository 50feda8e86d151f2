"""Sorting any provider's error into a kind, and reading the numbers that it states.

Statuses mislead (no credit is a 400, a 402, a 403 or a 429), so the words come first and the status last.
"""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from briefd.core import clock
from briefd.core.secrets import mask
from briefd.core.text import one_line
from briefd.models.errors import Refusal, RefusalKind
from briefd.models.loose_json import decoded

# Patterns meet the error's words in lower case, without quotes or thousands separators, and with
# dots in paths. # captures a number.
_CAP = r"(?:max_?(?:completion_?|output_?|new_?)?tokens|(?:output|completion) tokens?|max(?:imum)? tokens)"
_OUTPUT_LIMIT = (
    r"\d > #, which is the max",
    r"(?:\[|between |from )[01](?: \(inclusive\))?(?:, ?| and | to |-)#",
    r"(?:at most|up to|less than or equal to|<=|(?:no|not|not be) (?:more|greater|larger|higher) than) ?#",
    r"(?:not exceed|less than|capped at|limited to|\.\.=?) ?#",
    r"(?:limit|maximum|max|allowed|supported|supports)(?: [a-z_]+){0,6}?(?: of| is|:| ?\(|=) ?#",
    r"(?:limit|maximum|allowed) #",
)
_OVERFLOW = (
    r"context.(?:length|window|size|limit)|max_model_len|n_ctx|model token limit|reduce the length"
    r"|maximum (?:\w+ )?(?:prompt|input|sequence) length|too many (?:input )?tokens|prompt exceeds"
    r"|(?:prompt|input|messages?|conversation|request)(?: \w+){0,2} too (?:long|large)"
    r"|(?:input|prompt|total)(?: \w+){0,2} ?(?:tokens?|length)\b.{0,40}(?:exceed|(?:should|must) be|longer)"
    r"|sequence length is greater|tokens \+ max_new_tokens|(?:输入|上下文|prompt).{0,12}超"
)
_WINDOW = (
    r"n_ctx[:=] ?#",
    r"\d(?: tokens)? > #",
    r"# maximum context",
    r"(?:context.(?:length|window|size|limit)|(?:prompt|input|sequence) length)(?: is| of)?(?: only)?:? \(?#",
    r"max_model_len(?:=max_total_tokens)?\W{1,3}#",
    r"(?:limit|allowed|maximum|model length|must be <=)(?: is| of)?:? \(?#",
    r"\[1, ?#\]",
    r"sequence length is greater than #",
    r"#.token (?:context|limit)",
)
_PROMPT = (
    r"n_prompt_tokens[:=] ?#",
    r"# \+ \d+ >",
    r"too long: #",
    r"(?:resulted in|contains|request has|you passed|current length is|token count(?: of| is)?) \(?#",
    r"(?:request|input|prompt)(?: length)? (?:\(|is |has )#",
    r"(?<!least )\b# (?:inputs? tokens|tokens from the input)",
)
_PROMPT_PART = r"(\d{1,10}) (?:in (?:the|your) (?:messages|functions|prompt|tools)|of \w+ input)"
_REQUESTED_OUTPUT = (
    r"# (?:tokens )?(?:in|for) the (?:completion|output)",
    r"# (?:output tokens|max_new_tokens)",
    r"\d \+ # >",
    rf"{_CAP}(?: is too large: |=)#",
)
_UNSUPPORTED = (
    r"with (\w+) (?:are|is) not supported",
    r"(?:unsupported|unknown|unrecogni[sz]ed|unexpected|extra)(?: request| keyword)? "
    r"(?:parameter|argument|field|name|value|key|propert)\w*(?: supplied|\(s\))?:? \[?([a-z_][\w.]*)",
    r"(?<![\w.])([\w.]+):? extra (?:inputs|fields) (?:are )?not permitted",
    r"not permitted, field: ([\w.]+)",
    r"extra parameters \[(\w+)",
    r"(?:does not|doesnt) support (?:parameters?:? \[?|the )?(tools|\w+_\w+|temperature|stream|thinking)",
    r"\b(tools|(?>\w+?_)\w+|temperature|stream|thinking|store|include)(?: parameter| field)?:? "
    r"(?:is |are )?(?:not supported|unsupported|deprecated|not allowed|not permitted)",
    r"invalid (temperature|top_p)",
)
_MISSING_REASONING = (
    r"(reasoning.content)\b.{0,40}(?:must be passed back|is missing|is required)",
    r"(?:missing|must include|requires)(?: an?| the)? (reasoning.content|thought.signature)",
)
_TOOL_POSITION = r"\btools\.#\.(?:\w+\.)?(?:input_?schema|parameters)"
_TOOL_NAME = (
    r"invalid (?:json )?schema for (?:function|tool) ([\w-]+)",
    r"because ([\w-]+) functiondeclaration",
)
_SOME_TOOL = r"\btools\.function\.parameters|code=invalid_function_parameters"
_NO_MONEY = (
    r"insufficient.(?:\w{1,40}.)?(?:balance|credit|funds)|credit.balance|(?:more|of|no|enough|any) credits"
    r"|balance (?:is )?(?:too low|insufficient|not enough|exhausted)|arrearage|overdue|recharge"
    r"|spend(?:ing)?.(?:limit|cap)|(?:hard|billing).limit|billing_(?:error|not_active)|payment.required"
    r"|usage limits?\b|budget.(?:has been )?exceeded|exceeded_current_quota|free.?tier.?only|余额|欠费"
)
_NO_QUOTA = (
    r"insufficient.quota|(?:exceeded|exhausted|out of).{0,30}quota|quota.{0,30}(?:exceeded|exhausted|used)"
)
_THROTTLED = r"rate.?limit|too many requests|throttl|resource.(?:has been )?exhausted|concurren|频率|并发"
_BUSY = (
    r"overload|(?:over|at).capacity|high demand|(?:server|service|system) (?:is )?(?:too )?busy"
    r"|loading model"
)
_BAD_KEY = (
    r"(?:invalid|incorrect|missing|expired|wrong|no).(?:x.)?(?:api.?key|access.token|credentials)"
    r"|api.?key.{0,20}(?:invalid|not valid|expired|missing|revoked)"
    r"|authenticat|unauthori[sz]ed|permission.(?:denied|error)"
)
_NO_MODEL = (
    r"(?:model|deployment)\b.{0,100}(?:not (?:be )?found|not exist|decommissioned|retired|no longer)"
    r"|model_not_(?:found|available|supported)|(?:unknown|invalid|no such|unsupported).model"
    r"|not a valid model|no endpoints found for|^model: \S|supported api model names|模型不存在"
    r"|deploymentnotfound|models/\S{1,200} is not found|model \S+ (?:has been|is) deprecated"
    r"|unexpected model name format"
)
_FILTERED = (
    r"content.(?:filter|policy|management|moderation|exists risk)|data_?inspection|inappropriate|flagged"
    r"|high risk|prohibited.content|safety (?:system|filter|reason|setting)|unsafe|敏感"
)
_BAD_CALL = r"tool_use_failed|malformed_function_call|failed to call a function|(?:parse|parsing) tool call"
_FAILING = (
    r"server.error|api_error|internal.(?:server.)?error|unavailable|timed? ?out|try again|disconnect|upstream"
)

_SECONDS = {"ms": 0.001, "mil": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SPAN = r"(\d+(?:\.\d+)?) ?(ms|mil|s|m|h|d)[a-z]*"
_WORDS = ("message", "msg", "error", "detail", "raw", "error_msg", "status_msg", "title")
_LABELS = ("code", "type", "status", "param", "reason", "quotaid", "retrydelay", "n_ctx", "n_prompt_tokens")


@dataclass(frozen=True)
class _Error:
    status: int
    said: str
    # What it said, then its codes as name=value, in the form that the patterns expect.
    text: str

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    def word(self, *patterns: str) -> str | None:
        matches = (re.search(pattern.replace("#", r"(\d{1,10})\b"), self.text) for pattern in patterns)
        return next((found[1] for found in matches if found), None)

    def number(self, *patterns: str) -> int | None:
        return None if (found := self.word(*patterns)) is None else int(found)

    def refusal(self, kind: RefusalKind) -> Refusal:
        return Refusal(kind, self.said, retryable=kind in _RETRYABLE)


_RETRYABLE = (RefusalKind.RATE_LIMIT, RefusalKind.OVERLOADED, RefusalKind.MALFORMED_CALL)


def classify(
    status: int | None,
    body: object,
    headers: Mapping[str, str] | None = None,
    provider: str = "",
    now: datetime | None = None,
) -> Refusal:
    """`body` is text or decoded JSON. `provider` is a name or an address, for words that mean two things."""
    error = _read(status or 200, body)
    refusal = (
        _tool_schema(error)
        or _missing_reasoning(error)
        or _allowance(error, provider.lower())
        or _size(error)
        or _by_words(error)
        or _by_status(error)
    )
    named = {name.lower(): value.strip() for name, value in (headers or {}).items()}
    wait = _stated_wait(named, error, now or clock.now()) if refusal.retryable else None
    return replace(refusal, status=status, retry_after=wait)


def _tool_schema(error: _Error) -> Refusal | None:
    """These quote a schema's keywords and properties, which could match anything, so they go first."""
    position, name = error.number(_TOOL_POSITION), error.word(*_TOOL_NAME)
    declaration = error.number(r"function_?declarations\.#")
    if declaration is not None:
        # Gemini gets all functions in one tool, or from some gateways each in its own.
        position = declaration + (error.number(r"tools\.#\.function_?declarations") or 0)
    if position is None and name is None and not error.says(_SOME_TOOL):
        return None
    return replace(error.refusal(RefusalKind.TOOL_SCHEMA), tool_position=position, tool_name=name)


def _missing_reasoning(error: _Error) -> Refusal | None:
    if field := error.word(*_MISSING_REASONING):
        return replace(error.refusal(RefusalKind.MISSING_REASONING), parameter=re.sub(r"\W", "_", field))
    return None


def _allowance(error: _Error, provider: str) -> Refusal | None:
    """Limits of the account. These speak of tokens and lengths too, so they go before the model's own."""
    limit, requested = error.number(r"\blimit:? #"), error.number(r"\brequested:? #")
    if limit and requested and requested > limit and error.says(r"per (?:min|hour|day)|\b[io]?tp[md]\b"):
        too_large = error.refusal(RefusalKind.RATE_LIMIT)
        return replace(too_large, retryable=False, tpm_limit=limit, requested_total=requested)
    quota = error.refusal(RefusalKind.QUOTA)
    if error.says(r"quotaid=\S{0,200}perday"):
        return replace(quota, quota_period="day")
    if error.status == 402 or (error.says(_NO_MONEY) and not error.says(r"rate.limit (?:reached|exceeded)")):
        return replace(quota, affordable_output=error.number("afford #"))
    if error.says(_NO_QUOTA):
        # DashScope and Gemini word a throttle of one minute as OpenAI words an empty account.
        throttle = re.search("dashscope|aliyun|qwen|alibaba", provider) and not error.says("free")
        if not (throttle or error.says(r"per.?(?:minute|second)|#token-limit|retry after|\b[rt]pm\b")):
            return quota
        return quota if limit == 0 else error.refusal(RefusalKind.RATE_LIMIT)
    if error.says(_BUSY):
        return error.refusal(RefusalKind.OVERLOADED)
    if error.status == 429 or (error.says(_THROTTLED) and error.status != 401):
        return error.refusal(RefusalKind.RATE_LIMIT)
    return None


def _size(error: _Error) -> Refusal | None:
    overflow = error.says(_OVERFLOW)
    if error.says(_CAP) and (not overflow or error.says(r"maximum value for max_\w+ is less than")):
        limit = error.number(*_OUTPUT_LIMIT)
        if limit and error.says(r"\d \(exclusive\)"):
            limit -= 1
        if limit or error.says(rf"{_CAP}.{{0,40}}(?:too (?:large|high|big)|exceed|out of range|above max)"):
            return replace(error.refusal(RefusalKind.OUTPUT_LIMIT), output_limit=limit or None)
    if not (overflow or error.status == 413):
        return None
    # vLLM derives its "at least" from the cap that was sent: it is not the prompt's size.
    at_least = error.number(r"at least # input", r"n_keep: #", r"keep the first #")
    parts = [int(part) for part in re.findall(_PROMPT_PART, error.text)]
    return replace(
        error.refusal(RefusalKind.CONTEXT_OVERFLOW),
        context_window=None if error.says(r"\d ?(?:bytes|[km]i?b)\b") else error.number(*_WINDOW) or None,
        prompt_tokens=None if at_least else sum(parts) or error.number(*_PROMPT),
        prompt_tokens_at_least=at_least,
        requested_output=error.number(*_REQUESTED_OUTPUT),
    )


def _by_words(error: _Error) -> Refusal | None:
    if error.status == 401:
        return None
    if parameter := _unsupported(error):
        return replace(
            error.refusal(RefusalKind.UNSUPPORTED_PARAMETER),
            parameter=parameter,
            use_instead=error.word(r"use (\w+) instead"),
            set_to=error.word(rf"set {re.escape(parameter)} to (\w+)"),
        )
    for pattern, kind in (
        (_BAD_CALL, RefusalKind.MALFORMED_CALL),
        (_FILTERED, RefusalKind.CONTENT_FILTERED),
        (_NO_MODEL, RefusalKind.UNKNOWN_MODEL),
        (_BAD_KEY, RefusalKind.AUTH),
    ):
        if error.says(pattern) and not (kind is RefusalKind.AUTH and error.status >= 500):
            return error.refusal(kind)
    return None


def _unsupported(error: _Error) -> str | None:
    named = (
        error.word(r"param=([\w.]+)") if error.says("code=(?:unsupported|unknown)_(?:param|value)") else None
    )
    path = named or error.word(*_UNSUPPORTED) or ""
    if error.says("no endpoints found that support tool|tool choice requires|tools param requires"):
        return "tools"
    # A path such as messages.2.content.0.cache_control names the field last.
    steps = [step for step in path.removeprefix("body.").split(".") if step]
    return steps[-1 if steps[0] in ("messages", "system", "input") else 0] if steps else None


def _by_status(error: _Error) -> Refusal:
    if error.status in (401, 403, 407):
        return error.refusal(RefusalKind.AUTH)
    if error.status in (408, 409, 424, 425, 498, 499) or (error.status >= 500 and error.status != 501):
        return error.refusal(RefusalKind.OVERLOADED)
    if error.status == 200 and error.says(_FAILING):
        return error.refusal(RefusalKind.OVERLOADED)
    return error.refusal(RefusalKind.BAD_REQUEST)


def _stated_wait(headers: dict[str, str], error: _Error, now: datetime) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,12}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    if until := _date(headers.get("retry-after")):
        return max(0.0, (until - (_date(headers.get("date")) or now)).total_seconds())
    if spelled := error.word(rf"(?:(?:again|retry) (?:in|after) |wait |retrydelay=)((?:{_SPAN} ?)+)"):
        return round(sum(float(amount) * _SECONDS[unit] for amount, unit in re.findall(_SPAN, spelled)), 3)
    return None


def _date(text: str | None) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _read(status: int, body: object) -> _Error:
    fields = list(dict.fromkeys(_fields("message", body)))
    words = [value for name, value in fields if name in _WORDS and value.strip()]
    labels = [f"{name}={value}" for name, value in fields if name in _LABELS]
    # Inside a 200, the status that was meant is often given as the code.
    codes = (int(value) for name, value in fields if name in _LABELS and re.fullmatch(r"[45]\d\d", value))
    said = ": ".join(dict.fromkeys(words)) or " ".join(labels) or (str(body) if body else "no reason given")
    text = one_line(f"{said[:4000]} | {' '.join(labels)[:4000]}").lower()
    text = re.sub(r"[`'\"]|(?<=\d),(?=\d{3}\b)(?<!\[1,)", "", text)
    # A path is written as tools[3].name or as tools.3.name.
    text = re.sub(r"(?<=\w)\[(\d+)\]", r".\1", text)
    # Masked before it is shortened, or half a key could be left.
    return _Error(next(codes, 200) if status == 200 else status, one_line(mask(said), 500), text)


def _fields(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Every named value, however deep the envelope. Gateways nest their upstream's error as JSON text."""
    if isinstance(value, list):
        for each in value:
            yield from _fields(name, each)
    elif isinstance(value, dict):
        if isinstance(place := value.get("loc"), list):
            yield "message", f"{'.'.join(map(str, place))}: {value.get('msg')}"
            return
        for key, each in value.items():
            # These hold the model's own words, which could match anything.
            if key not in ("failed_generation", "choices", "delta", "flagged_input"):
                yield from _fields(key.lower(), each)
    elif isinstance(value, str) and name in _WORDS:
        inner = decoded(value)
        yield from (
            _fields(name, inner) if isinstance(inner, dict | list) else [(name, _without_markup(value))]
        )
    elif value is not None:
        yield name, str(value)


def _without_markup(text: str) -> str:
    """A gateway's page comes down to its title: the rest is styles and advice for browsers."""
    if not re.match(r"\s*<(!doctype|html|head|body|h1)", text, re.IGNORECASE):
        return text
    title = re.search(r"<(?:title|h1)[^<>]*>([^<]{1,4000})", text, re.IGNORECASE)
    return f"it sent a web page, {html.unescape(title[1]).strip()!r}" if title else "it sent a web page"

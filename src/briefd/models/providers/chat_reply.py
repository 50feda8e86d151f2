"""Reading a Chat Completions reply, as OpenAI and the servers that copy it send one."""

import re

from briefd.core.usage import Usage
from briefd.models.loose_json import Json, number, string, table, tables
from briefd.models.providers.chat_calls import CallFragments, whole_call
from briefd.models.providers.reply_builder import ReplyBuilder, joined

# Routers relabel a cut as a normal ending, and keep the model's own word beside it.
_NATIVE_CUTS = {
    "length": re.compile(r"length|max_(output_|completion_)?tokens|context_window", re.IGNORECASE),
    "content_filter": re.compile("filter|safety|refusal|recitation|prohibited|blocklist|sensitive", re.I),
    "error": re.compile("error|malformed|abort|insufficient|failed", re.IGNORECASE),
}


class ChatReplyBuilder(ReplyBuilder):
    def __init__(self) -> None:
        super().__init__()
        self._fragments = CallFragments(self.calls)
        self._reasoning: list[str] = []
        self._details: list[Json] = []
        self._hidden_finish: str | None = None

    def add_event(self, event: Json) -> None:
        choice = _choice(event)
        if not choice.get("delta") and not (self.text or self.calls) and choice.get("message"):
            self.add_whole(event)
            return
        delta = table(choice.get("delta"))
        self._add_words(delta)
        for fragment in _call_entries(delta):
            self._fragments.add(fragment)
        self._add_ending(event, choice)

    def add_whole(self, body: Json) -> bool:
        choice = _choice(body)
        message = table(choice.get("message"))
        self._add_words(message)
        self.calls += map(whole_call, _call_entries(message))
        self._add_ending(body, choice)
        return bool(choice)

    def error_in(self, event: Json) -> Json | None:
        return super().error_in(event) or super().error_in(_choice(event))

    def echo(self) -> Json:
        echo: Json = {"reasoning_content": joined(self._reasoning)} if self._reasoning else {}
        return echo | ({"reasoning_details": self._details} if self._details else {})

    def _add_words(self, message: Json) -> None:
        content = message.get("content")
        if isinstance(content, list):
            self.text += (string(part.get("text")) for part in tables(content) if part.get("type") == "text")
        elif content and isinstance(content, str):
            self.text.append(content)
        if refusal := string(message.get("refusal")):
            self.text.append(refusal)
            self._hidden_finish = "content_filter"
        if isinstance(reasoning := message.get("reasoning_content"), str):
            self._reasoning.append(reasoning)
        for detail in tables(message.get("reasoning_details")):
            self._add_detail(detail)

    def _add_detail(self, detail: Json) -> None:
        """OpenRouter streams a block of reasoning in pieces, and wants it back whole."""
        last = self._details[-1] if self._details else {}
        words = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(string(detail.get("type")))
        same = all(last.get(key) == detail.get(key) for key in ("type", "index"))
        if words and same and not last.get("signature"):
            text = string(last.get(words)) + string(detail.get(words))
            last |= {key: value for key, value in detail.items() if value} | {words: text}
        else:
            self._details.append(detail)

    def _add_ending(self, event: Json, choice: Json) -> None:
        groq = table(event.get("x_groq"))
        self.model = string(event.get("model")) or self.model
        if usage := table(event.get("usage") or choice.get("usage") or groq.get("usage")):
            self.usage = _usage(usage) or self.usage
        if native := string(choice.get("native_finish_reason")):
            cuts = (word for word, pattern in _NATIVE_CUTS.items() if pattern.search(native))
            self._hidden_finish = next(cuts, self._hidden_finish)
        if stopped := groq.get("error"):
            self._hidden_finish = string(stopped) or "error"
        # Some servers follow a cut with one more chunk that says "stop".
        if (finish := choice.get("finish_reason")) and self.finish in (None, "stop", "tool_calls"):
            self.finish = str(finish)
        if self._hidden_finish and self.finish in (None, "stop", "tool_calls"):
            self.finish = self._hidden_finish


def _choice(event: Json) -> Json:
    choices = event.get("choices")
    return table(choices[0]) if choices and isinstance(choices, list) else {}


def _call_entries(message: Json) -> list[Json]:
    legacy = message.get("function_call")
    return tables(message.get("tool_calls")) or ([{"function": legacy}] if legacy else [])


def _usage(usage: Json) -> Usage | None:
    prompt, details = number(usage.get("prompt_tokens")), table(usage.get("prompt_tokens_details"))
    # Gemini counts its thinking in the total only.
    beyond_prompt = number(usage.get("total_tokens")) - prompt if prompt else 0
    output = max(number(usage.get("completion_tokens")), beyond_prompt)
    cached = (
        details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or usage.get("cached_tokens")
    )
    written = number(details.get("cache_write_tokens"))
    return Usage(prompt, output, number(cached), written) if prompt or output else None

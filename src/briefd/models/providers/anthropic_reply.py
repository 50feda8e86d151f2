"""Reading a reply of Anthropic's Messages API."""

from briefd.core.text import whole_characters
from briefd.core.usage import Usage
from briefd.models.loose_json import Json, number, string, table, tables
from briefd.models.providers.reply_builder import PartialCall, ReplyBuilder
from briefd.models.providers.turn_order import PartialText, Reasoning, ReplyPart, echo_of

_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class AnthropicReplyBuilder(ReplyBuilder):
    def __init__(self) -> None:
        super().__init__()
        self._parts: list[ReplyPart] = []
        self._thinking: list[Json] = []
        self._call_at: dict[int, PartialCall] = {}
        self._counts = dict.fromkeys(_COUNTS, 0)

    def add_event(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta":
                self._add_delta(number(event.get("index")), table(event.get("delta")))
            case "content_block_start":
                block = table(event.get("content_block"))
                # The `{}` that opens a streamed call is a placeholder, not its arguments.
                self._add_block(number(event.get("index")), block, block.get("input") or None)
            case "message_start":
                message = table(event.get("message"))
                self.model = string(message.get("model"))
                self._count(table(message.get("usage")))
            case "message_delta":
                self._end(table(event.get("delta")), table(event.get("usage")))
            case "message_stop":
                self.ended = True

    def add_whole(self, body: Json) -> bool:
        for index, block in enumerate(tables(body.get("content"))):
            self._add_block(index, block, block.get("input"))
        if plain := string(body.get("content")):
            self._add_text(plain)
        self.model = string(body.get("model"))
        self._end(body, table(body.get("usage")))
        return "content" in body

    def echo(self) -> Json:
        for block in self._thinking:
            if "thinking" in block:
                block["thinking"] = whole_characters(string(block["thinking"]))
        return echo_of([part for part in self._parts if not self._is_cut_thinking(part)], "thinking")

    def _is_cut_thinking(self, part: ReplyPart) -> bool:
        """It has no signature and would be refused. Compatible servers sign none, so one that a call follows counts."""
        if not isinstance(part, Reasoning) or part.block.get("signature") or part.block.get("data"):
            return False
        return not self.calls or part is self._parts[-1]

    def _add_block(self, index: int, block: Json, arguments: object) -> None:
        self._call_at.pop(index, None)
        match block.get("type"):
            case "text":
                self._parts.append(PartialText())
                self._add_text(string(block.get("text")))
            case "thinking" | "redacted_thinking":
                self._thinking.append(block)
                self._parts.append(Reasoning(block))
            case "tool_use":
                call = self._call_at[index] = PartialCall(string(block.get("id")), string(block.get("name")))
                call.add(arguments)
                self.calls.append(call)
                self._parts.append(call)

    def _add_text(self, text: str) -> None:
        self.text.append(text)
        if self._parts and isinstance(self._parts[-1], PartialText):
            self._parts[-1].pieces.append(text)
        else:
            self._parts.append(PartialText([text]))

    def _add_delta(self, index: int, delta: Json) -> None:
        match delta.get("type"):
            case "text_delta":
                self._add_text(string(delta.get("text")))
            case "input_json_delta" if index in self._call_at:
                self._call_at[index].add(delta.get("partial_json"))
            case "thinking_delta" | "signature_delta" if self._thinking:
                block, part = self._thinking[-1], delta["type"].removesuffix("_delta")
                block[part] = string(block.get(part)) + string(delta.get(part))

    def _count(self, usage: Json) -> None:
        self._counts = {name: number(usage.get(name)) or known for name, known in self._counts.items()}

    def _end(self, ending: Json, usage: Json) -> None:
        self.finish = string(ending.get("stop_reason")) or self.finish
        # Until now the count of output was a placeholder, so a stream that broke has no usage.
        if usage:
            self._count(usage)
            fresh, output, read, written = self._counts.values()
            self.usage = Usage(fresh + read + written, output, read, written)

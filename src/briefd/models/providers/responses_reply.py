"""Reading a reply of OpenAI's Responses API."""

from collections import Counter
from dataclasses import replace

from briefd.core.usage import Usage
from briefd.models.loose_json import Json, number, string, table, tables
from briefd.models.messages import Reply
from briefd.models.providers.reply_builder import PartialCall, ReplyBuilder, joined
from briefd.models.providers.turn_order import COMMENTARY, PartialText, Reasoning, ReplyPart, echo_of

_USUAL_ORDER = (Reasoning, PartialText, PartialCall)


class ResponsesReplyBuilder(ReplyBuilder):
    def __init__(self) -> None:
        super().__init__()
        self._parts: list[ReplyPart] = []
        # The message that a stream is in the middle of.
        self._message: PartialText | None = None
        self._call_at: dict[str, PartialCall] = {}
        self._refused = False

    def add_event(self, event: Json) -> None:
        item = table(event.get("item"))
        match string(event.get("type")).removeprefix("response."):
            case "output_text.delta":
                self._add_text(string(event.get("delta")))
            case "refusal.delta":
                self._add_text(string(event.get("delta")))
                self._refused = True
            case "function_call_arguments.delta":
                self._call(event).add(event.get("delta"))
            case "output_item.added" | "output_item.done" if item.get("type") == "function_call":
                _fill(self._call(event), item)
            case "output_item.added" if item.get("type") == "message":
                self._begin_message().phase = string(item.get("phase"))
            case "output_item.done" if item.get("type") == "message":
                self._end_message(item)
            case "output_item.done" if item.get("type") == "reasoning":
                self._parts.append(_reasoning(item))
            case "completed" | "incomplete" | "failed" as status:
                self.add_whole({"status": status} | table(event.get("response")))
                self.ended = True
            case "created" | "in_progress":
                self._add_figures(table(event.get("response")))

    def add_whole(self, body: Json) -> bool:
        """Also a stream's last event, which may repeat all of the output, some of it or none."""
        self._merge(self._read_output(tables(body.get("output"))))
        self._gather_answer()
        self.finish = self._finish(body)
        self._add_figures(body)
        return "output" in body

    def error_in(self, event: Json) -> Json | None:
        error = table(event.get("response")).get("error")
        return {"error": error} if error else super().error_in(event)

    def echo(self) -> Json:
        # Nothing is stored at the server, so an item without its content could not be looked up.
        usable = [
            part
            for part in self._parts
            if not isinstance(part, Reasoning) or part.block.get("encrypted_content")
        ]
        return echo_of(usable, "reasoning_items")

    def reply(self) -> Reply:
        remarks = [joined(message.pieces) for message in self._messages if message.phase == COMMENTARY]
        return replace(super().reply(), commentary="\n\n".join(remarks))

    @property
    def _messages(self) -> list[PartialText]:
        return [part for part in self._parts if isinstance(part, PartialText)]

    def _begin_message(self) -> PartialText:
        self._message = PartialText()
        self._parts.append(self._message)
        return self._message

    def _add_text(self, text: str) -> None:
        message = self._message or self._begin_message()
        message.pieces.append(text)
        if message.phase != COMMENTARY:
            self.text.append(text)

    def _end_message(self, item: Json) -> None:
        """The phase may be stated only now."""
        if message := self._message:
            whole = self._whole_message(item)
            message.pieces, message.phase = message.pieces or whole.pieces, whole.phase or message.phase
            self._message = None
            self._gather_answer()

    def _whole_message(self, item: Json) -> PartialText:
        content = tables(item.get("content"))
        self._refused |= any(part.get("type") == "refusal" for part in content)
        pieces = [string(part.get("text") or part.get("refusal")) for part in content]
        return PartialText(pieces, string(item.get("phase")))

    def _gather_answer(self) -> None:
        self.text = [piece for each in self._messages if each.phase != COMMENTARY for piece in each.pieces]

    def _read_output(self, items: list[Json]) -> list[ReplyPart]:
        parts: list[ReplyPart] = []
        position = 0
        for item in items:
            match item.get("type"):
                case "reasoning":
                    parts.append(_reasoning(item))
                case "message" if tables(item.get("content")):
                    parts.append(self._whole_message(item))
                case "function_call":
                    if position == len(self.calls):
                        self.calls.append(PartialCall())
                    parts.append(_fill(self.calls[position], item))
                    position += 1
        return parts

    def _merge(self, listed: list[ReplyPart]) -> None:
        """A list of the whole output replaces what was streamed. One of a part adds only what was not."""
        streamed = [part for part in self._parts if not isinstance(part, PartialText) or part.pieces]
        kinds = Counter(map(type, streamed))
        if Counter(map(type, listed)) >= kinds:
            self._parts = listed
        elif unseen := [part for part in listed if type(part) not in kinds]:
            self._parts = sorted(streamed + unseen, key=lambda part: _USUAL_ORDER.index(type(part)))

    def _call(self, event: Json) -> PartialCall:
        item = table(event.get("item"))
        # llama.cpp sends no index, and its `item_id` is the call's id.
        place = str(event.get("output_index", event.get("item_id") or item.get("id") or item.get("call_id")))
        if place not in self._call_at:
            self._call_at[place] = PartialCall()
            self.calls.append(self._call_at[place])
            self._parts.append(self._call_at[place])
        return self._call_at[place]

    def _finish(self, response: Json) -> str | None:
        status = string(response.get("status"))
        if reason := string(table(response.get("incomplete_details")).get("reason")):
            return "length" if reason in ("max_output_tokens", "max_tokens") else reason
        if self._refused:
            return "content_filter"
        return {"completed": "stop", "in_progress": None, "": None}.get(status, status)

    def _add_figures(self, response: Json) -> None:
        self.model = string(response.get("model")) or self.model
        if usage := table(response.get("usage")):
            details = table(usage.get("input_tokens_details"))
            self.usage = Usage(
                number(usage.get("input_tokens")),
                number(usage.get("output_tokens")),
                number(details.get("cached_tokens")),
                number(details.get("cache_write_tokens")),
            )


def _reasoning(item: Json) -> Reasoning:
    return Reasoning({key: value for key, value in item.items() if key != "status"})


def _fill(call: PartialCall, item: Json) -> PartialCall:
    call.id = string(item.get("call_id")) or call.id
    call.name = string(item.get("name")) or call.name
    # What was streamed is the model's own text. A server may tidy the copy that it sends afterwards.
    if not call.pieces:
        call.add(item.get("arguments"))
    return call

"""Reading a reply of OpenAI's Responses API."""

from briefd.core.usage import Usage
from briefd.models.providers.loose_json import Json, number, string, table, tables
from briefd.models.providers.reply_builder import PartialCall, ReplyBuilder


class ResponsesReplyBuilder(ReplyBuilder):
    def __init__(self) -> None:
        super().__init__()
        self._reasoning: list[Json] = []
        self._call_at: dict[str, PartialCall] = {}
        self._refused = False

    def add_event(self, event: Json) -> None:
        item = table(event.get("item"))
        match string(event.get("type")).removeprefix("response."):
            case "output_text.delta":
                self.text.append(string(event.get("delta")))
            case "refusal.delta":
                self.text.append(string(event.get("delta")))
                self._refused = True
            case "function_call_arguments.delta":
                self._call(event).add(event.get("delta"))
            case "output_item.added" | "output_item.done" if item.get("type") == "function_call":
                _fill(self._call(event), item)
            case "output_item.done" if item.get("type") == "reasoning":
                self._reasoning.append(item)
            case "completed" | "incomplete" | "failed" as status:
                self.add_whole({"status": status} | table(event.get("response")))
                self.ended = True
            case "created" | "in_progress":
                self._add_figures(table(event.get("response")))

    def add_whole(self, body: Json) -> bool:
        """Also a stream's last event, which may repeat all of the output, some of it or none."""
        items = tables(body.get("output"))
        parts = [part for item in _of_type(items, "message") for part in tables(item.get("content"))]
        self.text = [string(part.get("text") or part.get("refusal")) for part in parts] or self.text
        self._refused |= bool(_of_type(parts, "refusal"))
        self._reasoning = _of_type(items, "reasoning") or self._reasoning
        for position, item in enumerate(_of_type(items, "function_call")):
            if position == len(self.calls):
                self.calls.append(PartialCall())
            _fill(self.calls[position], item)
        self.finish = self._finish(body)
        self._add_figures(body)
        return "output" in body

    def error_in(self, event: Json) -> Json | None:
        error = table(event.get("response")).get("error")
        return {"error": error} if error else super().error_in(event)

    def echo(self) -> Json:
        # Nothing is stored at the server, so an item without its content could not be looked up.
        items = [item for item in self._reasoning if item.get("encrypted_content")]
        kept = [{key: value for key, value in item.items() if key != "status"} for item in items]
        return {"reasoning_items": kept} if kept else {}

    def _call(self, event: Json) -> PartialCall:
        item = table(event.get("item"))
        # llama.cpp sends no index, and its `item_id` is the call's id.
        place = str(event.get("output_index", event.get("item_id") or item.get("id") or item.get("call_id")))
        if place not in self._call_at:
            self._call_at[place] = PartialCall()
            self.calls.append(self._call_at[place])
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


def _of_type(items: list[Json], kind: str) -> list[Json]:
    return [item for item in items if item.get("type") == kind]


def _fill(call: PartialCall, item: Json) -> PartialCall:
    call.id = string(item.get("call_id")) or call.id
    call.name = string(item.get("name")) or call.name
    # What was streamed is the model's own text. A server may tidy the copy that it sends afterwards.
    if not call.pieces:
        call.add(item.get("arguments"))
    return call

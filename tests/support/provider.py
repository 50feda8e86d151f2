"""A scripted model on loopback that speaks Chat Completions, Anthropic Messages and OpenAI Responses.

Like a real provider, it cuts a reply at `max_tokens` and answers 400 to a broken history.
"""

import json
import math
import re
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.message import Message as Headers
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, Literal, Self

from tests.support import schema_rules, turn_rules

Json = dict[str, Any]


# The steps of a script.


@dataclass(frozen=True)
class ScriptedCall:
    name: str
    arguments: str
    id: str | None


@dataclass(frozen=True)
class Thought:
    text: str
    is_redacted: bool = False


@dataclass(frozen=True)
class Said:
    text: str
    phase: str | None = None


Part = Thought | Said | ScriptedCall


@dataclass(frozen=True)
class Answer:
    text: str
    calls: tuple[ScriptedCall, ...]
    finish: Any
    usage: Any
    delay: float
    reasoning: str | None
    order: tuple[Part, ...] = ()

    @property
    def parts(self) -> list[Part]:
        if not self.order:
            opening = (Thought(self.reasoning or ""), Said(self.text))
            return [*(part for part in opening if part.text), *self.calls]
        numbered = iter(self.calls)
        return [next(numbered) if isinstance(part, ScriptedCall) else part for part in self.order]


@dataclass(frozen=True)
class Raw:
    status: int
    headers: dict[str, str]
    content: str
    then: Literal["end", "break", "stall"] = "end"
    # What a stall keeps sending, how many times before `ending`, or else for ever.
    filler: str = ": keep-alive\n\n"
    times: float = math.inf
    ending: str = ""


Step = Answer | Raw


def say(
    text: str, finish: Any = ..., usage: Any = ..., delay: float = 0, reasoning: str | None = None
) -> Step:
    return Answer(text, (), finish, usage, delay, reasoning)


def call(name: str, arguments: Json | str, id: str | None = None) -> ScriptedCall:
    return ScriptedCall(name, arguments if isinstance(arguments, str) else _dump(arguments), id)


def calls(
    *made: ScriptedCall,
    text: str = "",
    finish: Any = ...,
    usage: Any = ...,
    delay: float = 0,
    reasoning: str | None = None,
) -> Step:
    return Answer(text, made, finish, usage, delay, reasoning)


def interleaved(*parts: Part, finish: Any = ...) -> Step:
    """A reply with these parts in this order, for the two dialects that have one. It must fit `max_tokens`."""
    text = "".join(part.text for part in parts if isinstance(part, Said))
    made = tuple(part for part in parts if isinstance(part, ScriptedCall))
    return Answer(text, made, finish, ..., 0, None, parts)


def write(path: str, content: str, append: bool | None = None) -> Step:
    arguments: Json = {"path": path, "content": content}
    return calls(call("file_write", arguments if append is None else arguments | {"append": append}))


def error(status: int, body: object, headers: dict[str, str] | None = None) -> Raw:
    """A whole response, whatever the request asked for. A str is sent as a web page."""
    kind, content = ("text/html", body) if isinstance(body, str) else ("application/json", json.dumps(body))
    return Raw(status, {"Content-Type": kind} | (headers or {}), content)


def frames(*events: Json | str, broken: bool = False) -> Raw:
    """A stream of these very events. A str is sent as it stands; `broken` then drops the connection."""
    content = "".join(map(_frame, events))
    return Raw(200, {"Content-Type": "text/event-stream"}, content, "break" if broken else "end")


def stall(filler: Json | str = Raw.filler) -> Raw:
    return replace(frames(), then="stall", filler=_frame(filler))


def trickle(event: Json, seconds: float, ending: Json) -> Raw:
    return replace(stall(event), times=seconds * 20, ending=_frame(ending))


def _frame(event: Json | str) -> str:
    if isinstance(event, str):
        return event
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _pieces(text: str) -> list[str]:
    size = max(7, len(text) // 8)
    return [text[start : start + size] for start in range(0, len(text), size)]


# What the server saw.


@dataclass
class Seen:
    body: Json
    # Looked up without regard to case.
    headers: Headers
    path: str
    max_tokens: int | None = None
    system: str = ""
    tools: list[str] = field(default_factory=list)
    messages: list[Json] = field(default_factory=list)
    input_tokens: int = 0

    @property
    def results(self) -> list[str]:
        return [message["text"] for message in self.messages if message["role"] == "tool"]


class BadHistory(Exception):
    pass


def _message(role: str, text: str, made: list[Json] | None = None, call_id: str = "") -> Json:
    return {"role": role, "text": text, "calls": made or [], "call_id": call_id}


def _made(call_id: str, name: str, arguments: object) -> Json:
    try:
        value = json.loads(arguments) if isinstance(arguments, str) else None
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise BadHistory(f"the arguments of call {call_id} are not a JSON object")
    return {"id": call_id, "name": name, "arguments": value}


def _text(content: str | list[Json] | None) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or [])


def _check_history(seen: Seen) -> None:
    waiting: list[str] = []
    for message in seen.messages:
        if message["role"] == "tool":
            if message["call_id"] not in waiting:
                raise BadHistory(f"the result for {message['call_id']!r} answers no call")
            waiting.remove(message["call_id"])
            continue
        if waiting:
            break
        waiting = [made["id"] for made in message["calls"]]
        if "" in waiting or len(set(waiting)) < len(waiting):
            raise BadHistory(f"call ids are empty or repeated: {waiting}")
        if message["role"] == "assistant" and not (message["text"] or waiting):
            raise BadHistory("an assistant message is empty")
    if waiting:
        raise BadHistory(f"call {waiting[0]!r} has no result")
    for name in seen.tools + [made["name"] for message in seen.messages for made in message["calls"]]:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            raise BadHistory(f"{name!r} is not a valid tool name")


def _prompt_length(seen: Seen) -> int:
    texts = [seen.system, _dump(seen.body["tools"]) if seen.tools else ""]
    for message in seen.messages:
        texts += [message["text"], *(_dump(made["arguments"]) for made in message["calls"])]
    return sum(map(len, texts))


# The three dialects. Each reads a request, and words an answer whole or as a stream.


class _Chat:
    def read(self, seen: Seen) -> None:
        seen.max_tokens = seen.body.get("max_tokens", seen.body.get("max_completion_tokens"))
        seen.tools = [tool["function"]["name"] for tool in seen.body.get("tools", [])]
        for message in seen.body["messages"]:
            role, text = message["role"], _text(message.get("content"))
            made = [_made(each["id"], **each["function"]) for each in message.get("tool_calls", [])]
            if role == "system":
                seen.system += text
            else:
                seen.messages.append(_message(role, text, made, message.get("tool_call_id", "")))

    def whole(self, answer: Answer, model: str) -> Json:
        message: Json = {"role": "assistant", "content": answer.text or None}
        if answer.reasoning:
            message["reasoning_content"] = answer.reasoning
        if answer.calls:
            message["tool_calls"] = [self._call(made, made.arguments) for made in answer.calls]
        choice = {"index": 0, "message": message, "finish_reason": self._finish(answer)}
        return {"id": "chat", "object": "chat.completion", "model": model, "choices": [choice]} | self._usage(
            answer
        )

    def stream(self, answer: Answer, model: str) -> Iterator[Json | str]:
        head = {"id": "chat", "object": "chat.completion.chunk", "model": model}
        for delta in self._deltas(answer):
            yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": self._finish(answer)}]}
        yield head | {"choices": []} | self._usage(answer)
        yield "data: [DONE]\n\n"

    def _deltas(self, answer: Answer) -> Iterator[Json]:
        yield {"role": "assistant"}
        yield from ({"reasoning_content": piece} for piece in _pieces(answer.reasoning or ""))
        yield from ({"content": piece} for piece in _pieces(answer.text))
        for index, made in enumerate(answer.calls):
            yield {"tool_calls": [{"index": index} | self._call(made, "")]}
            for piece in _pieces(made.arguments):
                yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}

    def _call(self, made: ScriptedCall, arguments: str) -> Json:
        return {"id": made.id, "type": "function", "function": {"name": made.name, "arguments": arguments}}

    def _finish(self, answer: Answer) -> Any:
        return ("tool_calls" if answer.calls else "stop") if answer.finish is ... else answer.finish

    def _usage(self, answer: Answer) -> Json:
        names = ("prompt_tokens", "completion_tokens")
        return {"usage": dict(zip(names, answer.usage, strict=True))} if answer.usage else {}


class _Anthropic:
    def read(self, seen: Seen) -> None:
        seen.max_tokens = seen.body["max_tokens"]
        seen.system = _text(seen.body.get("system"))
        seen.tools = [tool["name"] for tool in seen.body.get("tools", [])]
        for message in seen.body["messages"]:
            content = message["content"]
            blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
            if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
                raise BadHistory("text content blocks must be non-empty")
            seen.messages += self._messages(message["role"], blocks)

    def _messages(self, role: str, blocks: list[Json]) -> Iterator[Json]:
        if role == "assistant":
            used = [block for block in blocks if block["type"] == "tool_use"]
            yield _message(role, _text(blocks), [_made(u["id"], u["name"], _dump(u["input"])) for u in used])
            return
        for block in blocks:
            if block["type"] == "tool_result":
                yield _message("tool", _text(block.get("content")), call_id=block["tool_use_id"])
            else:
                yield _message("user", block["text"])

    def whole(self, answer: Answer, model: str) -> Json:
        blocks = [self._block(part) for part in answer.parts]
        words = {...: "tool_use" if answer.calls else "end_turn", "length": "max_tokens"}
        message = {"id": "msg", "type": "message", "role": "assistant", "model": model, "content": blocks}
        return message | {"stop_reason": words.get(answer.finish, answer.finish)} | _usage(answer)

    def stream(self, answer: Answer, model: str) -> Iterator[Json | str]:
        message = self.whole(answer, model)
        opening = _usage(replace(answer, usage=answer.usage and (answer.usage[0], 1)))
        yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None} | opening}
        arguments = (made.arguments for made in answer.calls)
        for index, block in enumerate(message["content"]):
            blank, deltas = self._deltas(block, arguments)
            yield {"type": "content_block_start", "index": index, "content_block": block | blank}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        closing = {"usage": {"output_tokens": answer.usage[1]}} if answer.usage else {}
        yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}} | closing
        yield {"type": "message_stop"}

    def _block(self, part: Part) -> Json:
        if isinstance(part, ScriptedCall):
            return {"type": "tool_use", "id": part.id, "name": part.name, "input": self._input(part)}
        if isinstance(part, Said):
            return {"type": "text", "text": part.text}
        if part.is_redacted:
            return {"type": "redacted_thinking", "data": part.text}
        return {"type": "thinking", "thinking": part.text, "signature": "signed"}

    def _deltas(self, block: Json, arguments: Iterator[str]) -> tuple[Json, list[Json]]:
        kind = block["type"]
        if kind == "redacted_thinking":
            return {}, []
        if kind == "tool_use":
            pieces = _pieces(next(arguments))
            return {"input": {}}, [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        deltas = [{"type": f"{kind}_delta", kind: piece} for piece in _pieces(block[kind])]
        if kind == "text":
            return {"text": ""}, deltas
        signature = {"type": "signature_delta", "signature": block["signature"]}
        return {"thinking": "", "signature": ""}, [*deltas, signature]

    def _input(self, made: ScriptedCall) -> Any:
        """The real server, unless it streams, turns arguments that it cannot read into `{}`."""
        try:
            return json.loads(made.arguments)
        except ValueError:
            return {}


class _Responses:
    def read(self, seen: Seen) -> None:
        seen.max_tokens = seen.body.get("max_output_tokens")
        seen.system = seen.body.get("instructions", "")
        seen.tools = [tool["name"] for tool in seen.body.get("tools", [])]
        for item in seen.body["input"]:
            kind = item.get("type", "message")
            if kind == "message" and item["role"] == "assistant" == seen.messages[-1]["role"]:
                seen.messages[-1]["text"] += _text(item["content"])
            elif kind == "message":
                seen.messages.append(_message(item["role"], _text(item["content"])))
            elif kind == "function_call_output":
                seen.messages.append(_message("tool", item["output"], call_id=item["call_id"]))
            elif kind == "function_call":
                if seen.messages[-1]["role"] != "assistant":
                    seen.messages.append(_message("assistant", ""))
                seen.messages[-1]["calls"].append(_made(item["call_id"], item["name"], item["arguments"]))

    def whole(self, answer: Answer, model: str) -> Json:
        items = [self._item(part) for part in answer.parts]
        response = {"id": "resp", "object": "response", "model": model, "output": items, "error": None}
        return response | self._status(answer.finish) | _usage(answer)

    def stream(self, answer: Answer, model: str) -> Iterator[Json | str]:
        response = self.whole(answer, model)
        yield {
            "type": "response.created",
            "response": {"model": model, "status": "in_progress", "output": []},
        }
        for index, item in enumerate(response["output"]):
            at = {"output_index": index}
            blank, event, text = {
                "reasoning": ({}, "", ""),
                "message": ({"content": []}, "response.output_text.delta", _text(item.get("content"))),
                "function_call": ({"arguments": ""}, "response.function_call_arguments.delta", None),
            }[item["type"]]
            yield {"type": "response.output_item.added", "item": item | blank} | at
            yield from (
                {"type": event, "delta": piece} | at for piece in _pieces(item.get("arguments", text))
            )
            yield {"type": "response.output_item.done", "item": item} | at
        yield {"type": f"response.{response['status']}", "response": response}

    def _item(self, part: Part) -> Json:
        if isinstance(part, ScriptedCall):
            return {
                "type": "function_call",
                "call_id": part.id,
                "name": part.name,
                "arguments": part.arguments,
            }
        if isinstance(part, Thought):
            return {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": part.text}
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": part.text}],
        }
        return item | ({"phase": part.phase} if part.phase else {})

    def _status(self, finish: Any) -> Json:
        if finish in (..., "stop", "tool_calls"):
            return {"status": "completed"}
        if finish is None:
            return {"status": "in_progress"}
        reason = "max_output_tokens" if finish == "length" else finish
        return {"status": "incomplete", "incomplete_details": {"reason": reason}}


def _usage(answer: Answer) -> Json:
    names = ("input_tokens", "output_tokens")
    return {"usage": dict(zip(names, answer.usage, strict=True))} if answer.usage else {}


_DIALECTS: dict[str, _Chat | _Anthropic | _Responses] = {
    "/chat/completions": _Chat(),
    "/messages": _Anthropic(),
    "/responses": _Responses(),
}


# The server.


def _refusal(status: int, message: str) -> Raw:
    return error(status, {"error": {"type": "invalid_request_error", "message": message}})


class ScriptedProvider:
    def __init__(self) -> None:
        self.respond: Callable[[Seen], Step] | None = None
        self.requests: list[Seen] = []
        self.rejected: list[str] = []
        # GET requests, which are not among `requests`.
        self.lookups: list[Seen] = []
        self.window: int | None = None
        self.chars_per_token: float = 2
        self.listing: object = None
        # The service whose own rules hold for Chat Completions, such as "deepseek" or "gemini".
        self.acts_as: str | None = None
        self._replies: list[Json] = []
        self._steps: deque[Step] = deque()
        self._call_numbers = count(1)
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()

    def script(self, *steps: Step) -> None:
        self._steps.extend(steps)

    def get(self, seen: Seen) -> Raw:
        self.lookups.append(seen)
        if _route(seen) == "/models" and self.listing is not None:
            return error(200, self.listing)
        return error(404, "Not Found")

    def post(self, seen: Seen) -> Raw:
        if (dialect := _DIALECTS.get(_route(seen))) is None:
            return error(404, "Not Found")
        try:
            dialect.read(seen)
            _check_history(seen)
        except BadHistory as complaint:
            self.requests.append(seen)
            self.rejected.append(str(complaint))
            return _refusal(400, f"Invalid history: {complaint}")
        if broken_rule := self._broken_rule(seen):
            self.requests.append(seen)
            self.rejected.append(broken_rule)
            return _refusal(400, broken_rule)
        seen.input_tokens = self._tokens(_prompt_length(seen))
        self.requests.append(seen)
        step = self._overflow(seen) or self._next_step(seen)
        if isinstance(step, Raw):
            return step
        self._server.closing.wait(step.delay)
        answer, model = self._generate(step, seen), seen.body["model"]
        self._replies.append(dialect.whole(answer, model))
        if seen.body.get("stream"):
            return frames(*dialect.stream(answer, model))
        return error(200, dialect.whole(answer, model))

    def _broken_rule(self, seen: Seen) -> str | None:
        body, route = seen.body, _route(seen)
        if route == "/messages":
            return schema_rules.anthropic_complaint(body) or turn_rules.anthropic_complaint(
                body, self._replies
            )
        if route == "/responses":
            return schema_rules.openai_complaint(body) or turn_rules.responses_complaint(body, self._replies)
        of_schemas = (
            schema_rules.gemini_complaint if self.acts_as == "gemini" else schema_rules.openai_complaint
        )
        return of_schemas(body) or turn_rules.chat_complaint(body, self.acts_as)

    def _overflow(self, seen: Seen) -> Raw | None:
        total = seen.input_tokens + (seen.max_tokens or 0)
        if self.window is None or total <= self.window:
            return None
        return _refusal(
            400,
            f"This model's maximum context length is {self.window} tokens. However, you requested {total} "
            f"tokens ({seen.input_tokens} in the messages, {seen.max_tokens or 0} in the completion). "
            "Please reduce the length of the messages or completion.",
        )

    def _next_step(self, seen: Seen) -> Step:
        with suppress(IndexError):
            return self._steps.popleft()
        return self.respond(seen) if self.respond else _refusal(400, "script exhausted")

    def _generate(self, answer: Answer, seen: Seen) -> Answer:
        """The answer as far as `max_tokens` lets it go. A finish that the script names stands, cut or not."""
        texts = [answer.reasoning or "", answer.text, *(made.arguments for made in answer.calls)]
        wanted = sum(map(len, texts))
        length = min(wanted, int(seen.max_tokens * self.chars_per_token)) if seen.max_tokens else wanted
        kept, left = [], length
        for text in texts:
            if left >= 0:
                kept.append(text[:left])
            left -= len(text)
        reasoning, text, *arguments = kept if len(kept) > 1 else [*kept, ""]
        made = tuple(
            ScriptedCall(each.name, sent, f"call_{next(self._call_numbers)}" if each.id is None else each.id)
            for each, sent in zip(answer.calls, arguments, strict=False)
        )
        finish = "length" if length < wanted and answer.finish is ... else answer.finish
        usage = (seen.input_tokens, self._tokens(length)) if answer.usage is ... else answer.usage
        return Answer(text, made, finish, usage, 0, reasoning, answer.order)

    def _tokens(self, characters: int) -> int:
        return math.ceil(characters / self.chars_per_token)


def _route(seen: Seen) -> str:
    return seen.path.partition("?")[0].removeprefix("/v1")


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, provider: ScriptedProvider) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.provider = provider
        self.closing = threading.Event()
        self.connections: set[socket.socket] = set()

    def stop(self) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()
        for connection in self.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: _Server

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        # Clients hang up on purpose: they time out, or are killed.
        with suppress(ConnectionError):
            super().handle()
        self.server.connections.discard(self.connection)

    def finish(self) -> None:
        with suppress(ConnectionError):
            super().finish()

    def do_GET(self) -> None:
        self._send(self.server.provider.get(Seen({}, self.headers, self.path)))

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        if len(content := self.rfile.read(length)) == length:
            self._send(self.server.provider.post(Seen(json.loads(content), self.headers, self.path)))

    def _send(self, raw: Raw) -> None:
        self.send_response(raw.status)
        for name, value in (raw.headers | {"Transfer-Encoding": "chunked"}).items():
            self.send_header(name, value)
        self.end_headers()
        self._chunk(raw.content.encode())
        fillers = count()
        while raw.then == "stall" and next(fillers) < raw.times and not self.server.closing.is_set():
            self._chunk(raw.filler.encode())
            self.wfile.flush()
            self.server.closing.wait(0.05)
        self._chunk(raw.ending.encode())
        if raw.then == "end" or raw.ending:
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True

    def _chunk(self, content: bytes) -> None:
        if content:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(content), content))

    def log_message(self, *_: Any) -> None:
        pass

"""A Chat Completions server on loopback that answers at once, so that only the client is measured.

The model's id is its script: "20x500" appends 500 characters to the report 20 times, then stops.
The model "editor" chooses a brief's stories and writes them.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from typing import Any

Json = dict[str, Any]

REPORT = "report.md"
EDITOR = "editor"
_SENTENCE = "the council met on Tuesday and agreed to a plan for its new port"
# Characters in one event of a stream.
_DELTA = 16


def report_for(model: str) -> str:
    steps, characters = map(int, model.split("x"))
    return "".join(_chunk(step, characters) for step in range(steps))


@contextmanager
def provider() -> Iterator[str]:
    """The address of a server in its own process."""
    with subprocess.Popen([sys.executable, "-m", __name__], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/v1"
        finally:
            server.terminate()


@cache
def _chunk(step: int, characters: int) -> str:
    """Shuffled words, since briefd publishes no report that says one sentence over and over."""
    words, chance, text = _SENTENCE.split(), Random(step), ""
    while len(text) < characters:
        chance.shuffle(words)
        text += " ".join(words) + ".\n"
    return text[:characters]


def _as_an_editor(prompt: str) -> str:
    if "<headlines>" in prompt:
        return "\n".join(map(str, range(1, 11)))
    return _chunk(len(prompt), 2 * len(_SENTENCE) + 4).replace("Tuesday", "time").capitalize()


def _message(request: Json) -> Json:
    if request["model"] == EDITOR:
        return {"role": "assistant", "content": _as_an_editor(request["messages"][-1]["content"])}
    steps, characters = map(int, request["model"].split("x"))
    done = sum(message["role"] == "tool" for message in request["messages"])
    if done >= steps:
        return {"role": "assistant", "content": "Done."}
    arguments = json.dumps({"path": REPORT, "content": _chunk(done, characters), "append": True})
    function = {"name": "file_write", "arguments": arguments}
    call = {"id": f"call_{done}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def _deltas(message: Json) -> Iterator[Json]:
    yield {"role": "assistant", "content": message["content"]}
    for call in message.get("tool_calls", ()):
        arguments = call["function"]["arguments"]
        yield {"tool_calls": [call | {"index": 0, "function": call["function"] | {"arguments": ""}}]}
        for at in range(0, len(arguments), _DELTA):
            yield {"tool_calls": [{"index": 0, "function": {"arguments": arguments[at : at + _DELTA]}}]}


def _answer(request: Json, size: int) -> tuple[str, str]:
    """The content type and the content."""
    message = _message(request)
    ending = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
    read, written = size // 4, len(json.dumps(message)) // 4
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    head = {"id": "reply", "created": 1, "model": request["model"]}
    if not request.get("stream"):
        whole = {"object": "chat.completion", "choices": [ending | {"message": message}], "usage": usage}
        return "application/json", json.dumps(head | whole)
    events: list[Json] = [{"choices": [{"index": 0, "delta": delta}]} for delta in _deltas(message)]
    events += [{"choices": [ending | {"delta": {}}]}, {"choices": [], "usage": usage}]
    lines = [json.dumps(head | {"object": "chat.completion.chunk"} | event) for event in events]
    return "text/event-stream", "".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"])


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    opening = b""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: _Server

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not body:  # The daemon was stopped in the middle of a request.
            return
        request = json.loads(body)
        if request["messages"][-1]["role"] == "user":
            self.server.opening = body
        kind, content = _answer(request, len(body))
        self._send(kind, content.encode())

    def do_GET(self) -> None:
        """Any GET is answered with the latest conversation's first request, as it came."""
        self._send("application/json", self.server.opening)

    def _send(self, kind: str, content: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        pass


if __name__ == "__main__":
    with _Server(("127.0.0.1", 0), _Handler) as listening:
        print(listening.server_port, flush=True)
        listening.serve_forever()

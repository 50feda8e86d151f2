"""Real servers on loopback that receive what briefd sends."""

import asyncio
import json
import threading
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from aiosmtpd.smtp import SMTP


@dataclass(frozen=True)
class Received:
    path: str
    body: bytes
    status: int

    @property
    def json(self) -> Any:
        return json.loads(self.body)


class Webhook:
    """Set `status` to fail requests. Clear `answering` to take them in and keep the sender waiting."""

    def __init__(self) -> None:
        self.received: list[Received] = []
        self.status = 200
        self.answering = threading.Event()
        self.answering.set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}/hook"
        self.channel = f"json://{self.host}/hook"

    @property
    def accepted(self) -> list[Received]:
        return [request for request in self.received if request.status < 300]

    @property
    def titles(self) -> list[str]:
        """Of the messages. A ping has no body."""
        return [request.json["title"] for request in self.received if request.body]

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Received(self.path, body, hook.status)
                hook.received.append(request)
                hook.answering.wait()
                try:
                    self.send_response(request.status)
                    self.send_header("Content-Length", "0")
                    self.end_headers()
                except ConnectionError:
                    self.close_connection = True  # the sender gave up waiting

            do_GET = do_POST

            def log_message(self, *_: object) -> None:
                pass

        return Handler


class Mailbox:
    """Set `reply` to refuse mail, as in "550 No such user", or to None to take it and hang up."""

    def __init__(self) -> None:
        self.messages: list[EmailMessage] = []
        self.reply: str | None = "250 OK"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        opening = self._loop.create_server(
            lambda: SMTP(self, hostname="inbox", loop=self._loop), "127.0.0.1", 0
        )
        self._server = asyncio.run_coroutine_threadsafe(opening, self._loop).result()
        port = self._server.sockets[0].getsockname()[1]
        self.channel = f"mailto://127.0.0.1:{port}?from=briefd@example.org&to=reader@example.org"
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def handle_DATA(self, server: SMTP, session: object, envelope: Any) -> str:
        if self.reply is None or self.reply.startswith("250"):
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        if self.reply is None:
            server.transport.abort()
        return self.reply or "250 OK"

    async def _close(self) -> None:
        self._server.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for session in sessions:
            session.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)

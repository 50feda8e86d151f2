"""A model on this machine. It runs in a child process, which can be killed and gives its memory back."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from importlib.util import find_spec

from loguru import logger

from briefd.core.errors import Failure
from briefd.core.extras import require_extra
from briefd.core.outcomes import Cause
from briefd.core.progress import is_a_terminal
from briefd.core.text import one_line
from briefd.models.card import Card
from briefd.models.loose_json import Json, decoded, table
from briefd.models.messages import Reply, Request
from briefd.models.providers import embedded_worker
from briefd.models.providers.advice import refused
from briefd.models.providers.chat_history import chat_messages, chat_tools
from briefd.models.providers.chat_reply import ChatReplyBuilder

_RUNTIME = ("mistralrs", "huggingface_hub")
_QUIET = {"RUST_LOG": "error", "RUST_BACKTRACE": "0", "NO_COLOR": "1", "HF_HUB_VERBOSITY": "error"}
_LONGEST_LINE = 2**26


class Embedded:
    def __init__(self) -> None:
        self._child: Process | None = None
        self._turn = asyncio.Lock()

    async def send(self, card: Card, request: Request) -> Reply:
        async with self._turn:
            answer = None
            try:
                self._child = self._child or await _start()
                answer = await _ask(self._child, card, _order(card, request))
            finally:
                # After a cancel the child would go on, and its answer be taken for the next request's.
                if answer is None:
                    await self.close()
        if "error" in answer:
            raise refused(card, None, answer, {})
        builder = ChatReplyBuilder()
        builder.add_whole(answer)
        return builder.reply()

    async def look_up(self, card: Card, path: str, question: Json | None = None) -> object | None:
        return None

    async def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(ProcessLookupError):
                child.kill()
            await child.communicate(b"")


def connect(card: Card) -> Embedded:
    require_runtime(card)
    return Embedded()


def require_runtime(card: Card) -> None:
    for module in _RUNTIME:
        require_extra("local", module, f'The model "{card.key}"')


def has_runtime() -> bool:
    return all(map(find_spec, _RUNTIME))


def _order(card: Card, request: Request) -> Json:
    messages = [{"role": each["role"], "content": _content(each)} for each in chat_messages(card, request)]
    tools = chat_tools(card, request) if card.supports_function_calling else []
    options = {"temperature": 0.0} | card.extra_body | {"max_tokens": request.max_tokens}
    return {"model": card.id, "messages": messages, "tools": tools, "options": options}


def _content(message: Json) -> str:
    """The runtime drops a history's calls, so they go in as text, in the form that Qwen and Hermes write."""
    parts = [message["content"]] if message["content"] else []
    for call in message.get("tool_calls", ()):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        parts.append(f'<tool_call>\n{{"name": "{name}", "arguments": {arguments}}}\n</tool_call>')
    return "\n".join(parts)


async def _start() -> Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", embedded_worker.__name__),
        stdin=PIPE,
        stdout=PIPE,
        # Only the download's progress bar goes there.
        stderr=None if is_a_terminal(sys.stderr) else DEVNULL,
        env=os.environ | _QUIET,
        limit=_LONGEST_LINE,
        # Ctrl-C is for briefd, which decides when the child ends.
        start_new_session=True,
    )


async def _ask(child: Process, card: Card, order: Json) -> Json:
    assert child.stdin and child.stdout
    child.stdin.write(json.dumps(order, ensure_ascii=False, default=str).encode(errors="replace") + b"\n")
    last_words = ""
    async for line in child.stdout:
        _, marked, text = line.partition(embedded_worker.MARK)
        message = table(decoded(text))
        if not marked:
            last_words = one_line(line.decode(errors="replace"), 300) or last_words
        elif "notice" in message:
            logger.info("{}", message["notice"])
        elif "failure" in message:
            raise Failure(Cause(message["cause"]), f'The model "{card.key}" {message["failure"]}')
        elif message:
            return message
    said = f" It last said: {last_words}" if last_words else ""
    raise Failure(
        Cause.PROVIDER_ERROR,
        f'The process that runs the model "{card.key}" died (exit code {await child.wait()}). The usual '
        f"reason is too little memory: free some, give the task less input, or use a smaller model.{said}",
    )

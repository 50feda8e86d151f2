"""The embedded model's process: orders come in on stdin, and answers go out on stdout, as lines of JSON."""

import json
import os
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from briefd.core.errors import Failure
from briefd.core.outcomes import Cause
from briefd.models.loose_json import Json
from briefd.models.providers.embedded_files import model_folder

# Sets our lines apart from whatever the runtime prints.
MARK = b"\x1e"
# On a CPU weights unfold to 32 bits, and 4B parameters would take 16 GB. Above this size they are quantised.
_LARGE = 2 * 2**30


def main() -> None:
    orders: SimpleQueue[Json] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    order = orders.get()
    try:
        folder = model_folder(order["model"], lambda notice: _tell({"notice": notice}))
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
        runner = _load(folder, order["options"])
        while True:
            _tell(_generate(runner, order))
            order = orders.get()
    except Failure as failure:
        _tell({"failure": failure.message, "cause": failure.cause})


def _listen(orders: SimpleQueue[Json]) -> None:
    """The pipe closes when the parent dies, however it dies, and then this process ends even in mid-reply."""
    # A reader of its own, since Python aborts at exit if a thread holds the lock of `sys.stdin`.
    with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
        for line in pipe:
            if line.endswith(b"\n"):
                orders.put(json.loads(line))
    os._exit(0)


def _tell(message: Json) -> None:
    sys.stdout.buffer.write(MARK + json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()


def _load(folder: Path, options: Json) -> Any:
    import mistralrs

    large = sum(file.stat().st_size for file in folder.glob("*.safetensors")) > _LARGE
    try:
        dtype = getattr(mistralrs.ModelDType, options.get("dtype", "Auto"))
        return mistralrs.Runner(
            mistralrs.Which.Plain(model_id=str(folder), dtype=dtype),  # type: ignore[arg-type]
            in_situ_quant=options.get("isq", large and "Q4K") or None,
            max_seqs=1,
            prefix_cache_n=1,
            token_source="none",
        )
    except (AttributeError, TypeError, ValueError) as error:
        raise Failure(
            Cause.CONFIG,
            f"cannot be loaded from {folder}: {str(error).rstrip('.')}. Check that it is a chat model "
            "that mistral.rs supports, and any dtype or isq in the card's extra_body.",
        ) from error


def _generate(runner: Any, order: Json) -> Json:
    """An answer in the shape of Chat Completions."""
    import mistralrs

    options = {name: value for name, value in order["options"].items() if name not in ("dtype", "isq")}
    if order["tools"]:
        options["tool_schemas"] = [json.dumps(tool) for tool in order["tools"]]
        options["tool_choice"] = mistralrs.ToolChoice.Auto
    try:
        request = mistralrs.ChatCompletionRequest(messages=order["messages"], model="default", **options)
        response = runner.send_chat_completion_request(request)
    except (TypeError, ValueError) as error:
        return {"error": str(error)}
    choice, usage = response.choices[0], response.usage
    calls = [
        {"id": call.id, "function": {"name": call.function.name, "arguments": call.function.arguments}}
        for call in choice.message.tool_calls or []
    ]
    message = {"content": choice.message.content, "tool_calls": calls}
    return {
        "model": order["model"],
        "choices": [{"message": message, "finish_reason": choice.finish_reason}],
        "usage": {"prompt_tokens": usage.prompt_tokens, "completion_tokens": usage.completion_tokens},
    }


if __name__ == "__main__":
    main()

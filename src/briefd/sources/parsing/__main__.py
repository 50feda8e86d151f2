"""A parser process: it reads pickled calls from standard input, and answers each on standard output."""

import gc
import os
import pickle
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from typing import BinaryIO

from briefd.net.document import LARGEST, TooLarge, Unreadable
from briefd.sources.parsing.answer import MOST_MEMORY, OUT_OF_MEMORY, Answer

_LARGEST_ANSWER = 4 * LARGEST


def main() -> None:
    _limit_memory()
    # Parsing makes many objects and little garbage.
    gc.set_threshold(50_000)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for an answer.
    calls = os.fdopen(0, "rb")
    _load_what_feeds_need()
    while calls.peek(1):
        answers.write(_answer(calls))
        answers.flush()


def _answer(calls: BinaryIO) -> bytes:
    try:
        function, arguments = pickle.load(calls)
        answer = pickle.dumps(Answer(function(*arguments)))
        if len(answer) > _LARGEST_ANSWER:
            raise TooLarge  # once its tables and links are spelled out
        return answer
    except Unreadable as error:
        return pickle.dumps(Answer(refusal=str(error)))
    except RecursionError:
        return pickle.dumps(Answer(refusal="it is nested too deeply to be read. Check what writes it."))
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
    except Exception as error:  # noqa: BLE001
        refusal = (
            f"it cannot be parsed ({type(error).__name__}: {error}). If it is sound, please report that."
        )
        return pickle.dumps(Answer(refusal=refusal, traceback=traceback.format_exc()))


def _load_what_feeds_need() -> None:
    """Before the first call, since a process is started while its first source is still being fetched."""
    for module in ("briefd.sources.parsing.documents", "w3lib.encoding", "feedparser"):
        with suppress(ImportError):  # The call that needs the module reports it.
            import_module(module)


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # The limit is lower already, or the system takes none.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


if __name__ == "__main__":
    main()

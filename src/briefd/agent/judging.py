"""Judging a reply: which of its calls may run, and what becomes of its text."""

import hashlib
import json
from itertools import takewhile
from operator import eq
from typing import Any

from briefd.agent import prompts
from briefd.audit.events import JudgedCall, JudgedText
from briefd.core.outcomes import Cause
from briefd.core.secrets import mask
from briefd.models.budget import chunk_size
from briefd.models.ending import CLEAN, Ending, State
from briefd.models.loader import Loaded, as_text, excerpt, load_arguments, path_in
from briefd.models.messages import RawCall
from briefd.tools.toolbox import Toolbox, wire_name

# In paragraphs. Each length up to this is tried, and a model that loops writes a great many.
_LONGEST_REPEATED_END = 1000


def judge_calls(calls: list[RawCall], ending: Ending, toolbox: Toolbox, step: int) -> list[JudgedCall]:
    judged: list[JudgedCall] = []
    for call in calls:
        tool = toolbox.find(call.name)
        is_last = len(judged) == len(calls) - 1
        has_parameters = tool is None or tool.has_parameters
        verdict = load_arguments(call.arguments, ending if is_last else CLEAN, has_parameters=has_parameters)
        raw = as_text(call.arguments)
        # Masked first, since an excerpt may cut a secret in two.
        shown = excerpt(mask(raw))
        known: dict[str, Any] = {
            "id": _own_id(call.id, [earlier.id for earlier in judged], step),
            "tool": tool.name if tool else call.name[:200],
            "wire_name": wire_name(call.name),
            "length": len(raw),
            "echo": call.echo,
        }
        if isinstance(verdict, Loaded):
            repair: dict[str, Any] = {"repaired": True, "excerpt": shown} if verdict.repaired else {}
            judged.append(JudgedCall(**known, arguments=verdict.text, **repair))
        else:
            # The fragment must stay out of the history: servers reject what they cannot parse.
            path = path_in(call.arguments)
            stand_in = json.dumps({"path": path} if path else {"refused": verdict.cause}, ensure_ascii=False)
            judged.append(JudgedCall(**known, arguments=stand_in, refused=verdict.cause, excerpt=shown))
    return judged


def judge_text(
    text: str,
    ending: Ending,
    kept: str,
    max_tokens: int,
    *,
    has_calls: bool,
    is_answer: bool,
    commentary: str = "",
) -> JudgedText:
    """`is_answer` is false where the report is a file, and all text is narration."""
    if commentary.strip() and not text.strip():
        if has_calls:
            text = commentary
        elif ending.state is State.CLEAN:
            return JudgedText(commentary, follow_up=prompts.NOT_AN_ANSWER)
    # In a file's writing this may also be a cut call, of which Ollama passes on nothing.
    if is_answer and ending.cause is Cause.OUTPUT_TRUNCATED and not (has_calls or text.strip()):
        return JudgedText("", follow_up=prompts.THINK_LESS)
    if has_calls or not is_answer:
        flagged = text if ending.state is State.CLEAN or not text.strip() else f"{text} [incomplete]"
        if has_calls:
            return JudgedText(flagged, start_over=bool(kept), follow_up=prompts.START_OVER if kept else None)
        if ending.state is State.CLEAN:
            return JudgedText(text, final=True)
        return JudgedText(flagged, follow_up=prompts.go_on_with_calls(chunk_size(max_tokens)))
    if ending.cause is None:
        if not text.strip():
            return JudgedText("", follow_up=prompts.SAY_SOMETHING)
        return JudgedText(text, _unrepeated(text, kept), final=True)
    if ending.cause in (Cause.OUTPUT_TRUNCATED, Cause.COST_LIMIT):
        paragraphs, gap, _ = text.rpartition("\n\n")
        if (new := _unrepeated(paragraphs + gap, kept)).strip():
            return JudgedText(new, new, follow_up=prompts.GO_ON)
    return JudgedText("", follow_up=prompts.ask_again(ending.cause, max_tokens))


def _unrepeated(text: str, kept: str) -> str:
    """`text` without the kept paragraphs that it opens with, as when a model starts again from the top."""
    if not kept:
        return text
    old, new = kept.rstrip("\n").split("\n\n"), text.lstrip("\n").split("\n\n")
    repeated_start = len(list(takewhile(bool, map(eq, old, new))))
    sizes = range(min(len(old), _LONGEST_REPEATED_END), repeated_start, -1)
    repeated = next((size for size in sizes if new[:size] == old[-size:]), repeated_start)
    return "\n\n".join(new[repeated:])


def _own_id(given: str, taken: list[str], step: int) -> str:
    """The provider's id, unless it is missing or repeats within the reply. Mistral wants nine letters or digits."""
    if given and given not in taken:
        return given
    return hashlib.sha256(f"{step} {len(taken)}".encode()).hexdigest()[:9]

"""Recognising a tool call that a model wrote as text, in the forms that models are trained on."""

import json
import re

from briefd.reports.answers.fences import outside_code, whole_fence
from briefd.reports.answers.refusals import is_narration

_LONGEST_NARRATION = 400
_OWN_TOOLS = "nothing_new|file_(?:write|edit|read|list)|web_(?:fetch|search)"
_TAGGED = re.compile(
    r"(?:<(?:\w{1,20}:)?(?:tool[_-]?calls?|function[_-]?calls?|tool_use|tool_code)>|\[TOOL_(?:CALLS?|REQUEST)\]"
    r"|<\|(?:tool_calls?(?:_start|_begin|s_section_begin)?|python_tag|function_call)\|?>|\bfunctools(?=\[))"
    r"\s*+(?:[{\[<]|[\w.:-]++(?:\s*+[{(\[<]|\n|\Z)|\Z)"
    r"|<function=[\w.-]++[>{]|<(?:\w{1,20}:|｜DSML｜)?(?:invoke|function|tool_call|tool) name=[\"']"
    r"|<[|｜]tool[▁_ ]calls?[▁_ ]begin[|｜]>\s*+(?:<|\w++<)"
    r"|(?:<\|start\|>assistant|<\|channel\|>\w++|(?:assistant)?commentary) ?to=[\w.]"
    r"|(?:<\|start\|>assistant)?<\|channel\|>\w++<\|message\|>|\bto=functions\.\w"
    rf"|<(?:{_OWN_TOOLS})(?:\s++\w++=|\s*+/>|>\s*+[<{{\n]|>[^<]*+</)",
    re.IGNORECASE,
)
_REACT = re.compile(
    r"^\**Action\**:\**[ \t]*+(?:[\w.`-]++\s++\**Action Input\**:"
    rf"|(?:{_OWN_TOOLS})\b|\w++\[[^\[\]\n]*+\]\s*+\Z|[a-z]++_\w++\([^\n]*\)\s*+\Z)",
    re.MULTILINE,
)
_OWN_TOOL = re.compile(rf"\[?(?:{_OWN_TOOLS})\]?")
_OWN_CALL = re.compile(rf"\b(?:{_OWN_TOOLS}|remember(?=\())(?:\(\s*+(?:\w++\s*+[=:]|[\"'{{)])|\s*+\{{)")
_ANY_CALL = re.compile(r"\[?[a-z][\w.]++\(\w++=[\"'].*\)\]?", re.DOTALL)
_CUT_JSON_CALL = re.compile(
    r"""\{\s*+["']name["']\s*+:\s*+["'][\w.-]++["']\s*+,\s*+["'](?:arguments|parameters)["']\s*+:\s*+\{"""
)
_NAME_KEYS = {"name", "tool", "tool_name", "function", "action", "recipient_name"}
_CALL_ARGUMENT_KEYS = {"arguments", "action_input", "tool_input"}
_ARGUMENT_KEYS = _CALL_ARGUMENT_KEYS | {"parameters", "params", "args", "input"}
_WRAPPER_KEYS = ("tool_calls", "tool_call", "function_call", "function")


def written_call(text: str, *, is_json: bool) -> str | None:
    """The text from where a call begins. A call that a report shows as code, or in passing, is none."""
    text = text.strip()
    if is_json and text.startswith(("{", "[")) and not _TAGGED.match(text):
        return _json_call(text)
    if _ANY_CALL.fullmatch(text):
        return text
    code = _final_code(text)
    prose = outside_code(text).strip() if code is None else code
    return _marked_call(prose) or _plain_call(prose) or _json_call(prose)


def _final_code(text: str) -> str | None:
    """The code that is all of an answer, apart from the model's narration."""
    narration, backtick, rest = text.partition("`")
    follows_a_sentence = len(narration) <= _LONGEST_NARRATION and narration.rstrip().endswith((".", "。"))
    names_own_tool = follows_a_sentence and _OWN_TOOL.search(rest, 0, 100)
    if not backtick or not (names_own_tool or is_narration(narration)):
        return None
    if fenced := whole_fence(backtick + rest):
        return fenced[1].strip()
    inline = rest.rstrip(".").strip("`")
    return inline if rest.rstrip(".").endswith("`") and "`" not in inline else None


def _marked_call(prose: str) -> str | None:
    for found in _TAGGED.finditer(prose):
        start = found.start()
        before = prose[max(0, start - 4) : start]
        starts_a_line = start == 0 or before.rstrip(" ").endswith("\n")
        # DeepSeek's arguments are in a fence, which `prose` lacks, so its call has no end to look for.
        if (
            starts_a_line
            or _ends_a_narration(prose, start)
            or ("▁" in found[0] and _follows_narration(prose, start))
        ):
            return prose[found.start() :]
    react = _REACT.search(prose)
    return prose[react.start() :] if react else None


def _plain_call(prose: str) -> str | None:
    if _OWN_TOOL.fullmatch(prose):
        return prose
    found = _OWN_CALL.search(prose)
    return prose[found.start() :] if found and _ends_a_narration(prose, found.start()) else None


def _ends_a_narration(prose: str, start: int) -> bool:
    return prose.endswith((">", "}", "]", ")", ").", ");")) and _follows_narration(prose, start)


def _follows_narration(prose: str, start: int) -> bool:
    if start > _LONGEST_NARRATION:
        return False
    before = prose[:start].removesuffix("functions.").removesuffix("print(").rstrip(" [")
    return not before or before.endswith((".", "!", "。", "！", "\n")) or is_narration(before)


def _json_call(prose: str) -> str | None:
    start = prose.find("{")
    if start < 0 or not _follows_narration(prose, start):
        return None
    try:
        value, _ = json.JSONDecoder().raw_decode(prose, start)
    except (ValueError, RecursionError):
        return prose[start:] if _CUT_JSON_CALL.match(prose, start) else None
    return prose[start:] if prose.endswith(("}", "]")) and _is_a_call(_innermost(value)) else None


def _innermost(value: object) -> object:
    """What is inside the envelopes that providers put around a call."""
    while isinstance(value, dict) and value.keys() <= {
        *_WRAPPER_KEYS,
        "id",
        "type",
        "index",
        "role",
        "content",
    }:
        inner = next((value[key] for key in _WRAPPER_KEYS if key in value), None)
        value = inner[0] if isinstance(inner, list) and inner else inner
    return value


def _is_a_call(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    keys = value.keys() - {"id", "type", "thought"}
    name = next((str(value[key]) for key in keys & _NAME_KEYS), "")
    if re.fullmatch(_OWN_TOOLS, name):
        return "description" not in keys
    if len(keys) != 2 or not keys & _ARGUMENT_KEYS or not re.fullmatch(r"[\w.-]+", name):
        return False
    (key,) = keys & _ARGUMENT_KEYS
    has_arguments = key == "action_input" or str(value[key]).startswith("{")
    return has_arguments and (key in _CALL_ARGUMENT_KEYS or "_" in name or "name" not in keys)

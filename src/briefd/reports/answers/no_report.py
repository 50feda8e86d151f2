"""Telling a report from what a model gives in its place. A false alarm is the worse fault."""

import re
import unicodedata
from collections.abc import Sequence

from briefd.reports.answers.fences import outside_code, outside_fences, whole_fence
from briefd.reports.answers.refusals import is_a_refusal, is_only_a_remark
from briefd.reports.answers.repetition import has_a_loop, has_prompt_tags, repeats_instructions
from briefd.reports.answers.visible_text import visible_text
from briefd.reports.answers.written_calls import written_call
from briefd.reports.formats import Format, asks_for_markdown

_CALL = "is a tool call written as text, which runs nothing. Make a real call, or write the report itself."
_SILENCE = "is a silence marker or a placeholder, not a report. Write the report, or say in words that nothing is new."
_THOUGHTS = "holds only your reasoning. Write the report itself."
_REFUSAL = (
    "is a refusal or a request, not a report. Nobody can reply, so write the report from what you were given."
)
_REMARK = "is only a remark or a promise, not a report. Write the report itself now."
_ECHO = (
    "is an echo of the prompt. Write the report in your own words, without the prompt's tags or instructions."
)
_LOOP = "is stuck in a loop of repeated words. Write it again, and say each thing once."
_DOCUMENT = "is an HTML document. Answer in Markdown, without HTML tags or a code fence."
_FRAGMENT = "is HTML. Answer in Markdown, without HTML tags or a code fence."

_MARKER = (
    r"(?:(?i:no_(?:reply|response|report|output|message|content|updates?|news)|heartbeat_ok|\[silen(?:t|ce)\])"
    r"|NOREPLY|NO[ -]REPLY|SILENT|(?:ANNOUNCE|REPLY)_SKIP)"
)
_HAS_MARKER = re.compile(
    rf"\A\W{{0,4}}{_MARKER}(?:\W{{0,4}}$|: | [-—(])|(?:^|[.。] ?)[*`]*+{_MARKER}[*`.]*+\Z", re.MULTILINE
)
_LONGEST_SILENCE = 200
_LONGEST_VALUE = 100
_PLACEHOLDER = re.compile(
    r"n/a|null|nil|none|undefined|no (?:response|reply) (?:needed|required|necessary)|<\|?/?(?:s|\w+_\w+|endoftext)\|?>"
    r"|[(\[<（【](?:no (?:response|reply|output|content|answer|text|message)|empty(?: \w+)?|blank|silen(?:t|ce)|none"
    r"|null|n/a|(?:insert |your )?(?:report|summary|content)(?: goes)? here|无(?:回复|内容)?|空)[)\]>）】]"
)
_NONE = re.compile(r"[*_(]*(?:n/a|nil|none)[*_).]*", re.IGNORECASE)
_OPENS_THOUGHTS = re.compile(
    r"<(?:think|thinking|thought|reasoning)>(?! (?:tag|block|is|and)s?\b)", re.IGNORECASE
)
_IS_DOCUMENT = re.compile(r"^[ \t\ufeff]*+<(?:!doctype\s+html|html[\s>])", re.IGNORECASE | re.MULTILINE)
_BLOCK = r"(?:h[1-6]|p|div|ul|ol|li|table|section|article|main|header|footer|body|head|style|blockquote|dl)"
_OPENS_BLOCK = re.compile(rf"^ {{0,3}}<{_BLOCK}[\s>]", re.IGNORECASE | re.MULTILINE)
_CLOSES_BLOCK = re.compile(rf"</{_BLOCK}>", re.IGNORECASE)
_MARKDOWN_BLOCK = re.compile(r"^(?:#{1,6}|[-*]|\d{1,3}\.|\|) ", re.MULTILINE)
_OPENS_ITEM = re.compile(r'(?:```\w*+\n)?<item (?:source="|title="[^"\n]*+"(?: url="[^"\n]*+")?>\n)')
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def why_no_report(
    text: str,
    name: str,
    *,
    told: Sequence[str] = (),
    read: Sequence[str] = (),
    is_file: bool = False,
    may_say_none: bool = False,
) -> str | None:
    """None for a report. Otherwise what `text` is instead, and what the model should do.

    `text` is the unwrapped answer, or with `is_file` the file that the model wrote. `told` holds the model's
    instructions, and `read` the texts of the items.
    """
    form = Format.of(name)
    is_a_page = is_file and form is Format.HTML
    shown = (visible_text(text) if is_a_page else text).replace("\r\n", "\n").strip("\ufeff \t\n")
    if may_say_none and _NONE.fullmatch(shown):
        return None
    problem = _instead_of_a_report(shown, form, told, read) or _repetition(shown, name, told, read)
    if not problem and not is_file and form is not Format.JSON:
        problem = _html_problem(shown, name)
    return f"{name if is_file else 'Your answer'} {problem}" if problem else None


def _instead_of_a_report(text: str, form: Format, told: Sequence[str], read: Sequence[str]) -> str | None:
    call = written_call(text, is_json=form is Format.JSON)
    # A call that is the whole answer is one, wherever the model saw it.
    if call and (call == text or not _holds(read, call[:60])) and not _is_asked_for(call, form, told):
        return _CALL
    if _is_silence(text, form, told):
        return _SILENCE
    if _OPENS_THOUGHTS.match(text):
        return _THOUGHTS
    if is_a_refusal(text) and not _holds([*told, *read], text):
        return _REFUSAL
    if is_only_a_remark(text) and not _holds([*told, *read], text):
        return _REMARK
    return None


def _is_asked_for(call: str, form: Format, told: Sequence[str]) -> bool:
    """A JSON report may have been given the keys of a call."""
    keys = re.findall(r'"(\w++)"\s*+:', call[:200])[:2]
    return form is Format.JSON and bool(keys) and all(_holds(told, f'"{key}"') for key in keys)


def _is_silence(text: str, form: Format, told: Sequence[str]) -> bool:
    if form is Format.JSON and text.startswith(("[", "{")) and not _HAS_MARKER.match(text):
        return False
    if len(text) <= _LONGEST_SILENCE and _HAS_MARKER.search(text):
        return True
    word = text.lower().strip("*_`\"'.。 ")
    if _PLACEHOLDER.fullmatch(word):
        return not any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", each.lower()) for each in told)
    return all(unicodedata.category(mark)[0] in "PZC" or mark in "`~|=<>" for mark in set(text))


def _repetition(text: str, name: str, told: Sequence[str], read: Sequence[str]) -> str | None:
    form = Format.of(name)
    may_own_the_tags = form in (Format.XML, Format.JSON)
    has_tags = not may_own_the_tags and has_prompt_tags(outside_code(text), told)
    if has_tags or _OPENS_ITEM.match(text) or repeats_instructions(text, told, read):
        return _ECHO
    if form is Format.JSON:
        loops = has_a_loop(_long_strings(text), [*told, *read], is_data=False)
    else:
        loops = has_a_loop(outside_fences(text), [*told, *read], is_data=not asks_for_markdown(name))
    return _LOOP if loops else None


def _long_strings(data: str) -> str:
    """Each has a number after it, so that equal values make no loop."""
    strings = (string for string in _STRING.findall(data) if len(string) > _LONGEST_VALUE)
    return "\n".join(f"{string} {number}".replace("\\n", "\n") for number, string in enumerate(strings))


def _html_problem(answer: str, name: str) -> str | None:
    fenced = whole_fence(answer)
    prose = fenced[1] if fenced and fenced[0] in ("", "html") else outside_code(answer)
    if _IS_DOCUMENT.search(prose):
        return _DOCUMENT
    opening = _OPENS_BLOCK.search(prose)
    if (
        not opening
        or not asks_for_markdown(name)
        or _MARKDOWN_BLOCK.search(prose)
        or "<details" in prose[: opening.start()]
    ):
        return None
    end = max((closing.end() for closing in _CLOSES_BLOCK.finditer(prose)), default=0)
    return _FRAGMENT if end - opening.start() > len(answer) / 2 else None


def _holds(texts: Sequence[str], passage: str) -> bool:
    wanted = _comparable(passage).rstrip(".!。！")
    return any(wanted in _comparable(text) for text in texts)


def _comparable(text: str) -> str:
    return " ".join(text.replace("’", "'").lower().split())

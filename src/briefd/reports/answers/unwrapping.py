"""Taking off what a model puts around its answer: thoughts, remarks and a fence. When in doubt, text stays."""

import re

from briefd.reports.answers.fences import MARKDOWN_LABELS, Fence, outside_fences, whole_fence
from briefd.reports.answers.remarks import LONGEST_REMARK, is_closing_remark, is_opening_remark
from briefd.reports.formats import asks_for_markdown

_MOST_LAYERS = 12
# Any other label says that the answer is a piece of code, which Markdown shows best in its fence.
_PROSE_LABELS = MARKDOWN_LABELS | {"", "text", "txt", "plain", "plaintext", "html"}
_THOUGHTS = re.compile(
    r"[\s\ufeff]*+<(think|thinking|thought|reasoning)>.*?</\1>[ \t]*+", re.DOTALL | re.IGNORECASE
)
# Some chat templates open the thoughts themselves, so that the answer has only their end.
_END_OF_THOUGHTS = re.compile(r"^</think>[ \t\r]*+$", re.MULTILINE)
_OFFER_IN_LINE = re.compile(r"(?<=[.!]) (?=Let me know if|I hope this helps)|(?<=。)(?=如需.{1,12}告诉我)")
_QUOTING = re.compile(r"[\"“‘「:：>|`]|(?<!\w)'")
_BLANK_LINES = re.compile(r"\A\ufeff?(?:[ \t\r]*+\n)*+")
_RULE = re.compile(r"\s*+(?:-{3,}+|\*{3,}+|_{3,}+)\s*+")
# The last line of a letter is said to its addressee.
_SALUTATION = re.compile(
    r"^\W{0,3}(?:(?:Dear|Hi|Hello) [^\n]{1,40}[,:]|(?:致|尊敬的|亲爱的|各位)[^\n]{1,20}[：，])\W{0,3}$",
    re.MULTILINE,
)
_TITLE = re.compile(r"#{1,2} ")
_FRONT_MATTER = re.compile(r"---\r?\n[a-z_]++: ")
_COLON = re.compile(r":\*{0,2} ++|：")


def unwrapped(answer: str, name: str) -> str:
    """`answer` without its wrapping, or as it is if it has none or holds nothing else."""
    text = answer
    for _ in range(_MOST_LAYERS):
        inner = _inside_one_layer(text, name)
        if inner is None:
            return text
        text = _trimmed(inner)
        if not text:
            break
    return answer


def _inside_one_layer(text: str, name: str) -> str | None:
    if thoughts := _THOUGHTS.match(text):
        return text[thoughts.end() :]
    end = _END_OF_THOUGHTS.search(text)
    if end and "<think>" not in text[: end.start()] and _ends_outside_code(text[: end.end()]):
        return text[end.end() :]
    text = _trimmed(text)
    fenced = whole_fence(text)
    if fenced and (fenced[0] in _PROSE_LABELS or not asks_for_markdown(name)):
        return fenced[1]
    rest = _after_opening_remark(text, name)
    if rest is None:
        rest = _before_closing_remark(text)
    if rest is None and asks_for_markdown(name):
        rest = _before_offer_in_line(text)
    return rest


def _after_opening_remark(text: str, name: str) -> str | None:
    line, _, rest = text.partition("\n")
    if line.startswith(("    ", "\t", "* ")):
        return None
    rest = _trimmed(rest)
    second, _, below = rest.partition("\n")
    if _RULE.fullmatch(second) and not _FRONT_MATTER.match(rest):
        rest = _trimmed(below)
    if is_opening_remark(line, before_a_start=_is_a_start(rest, name)):
        return rest
    colon = _COLON.search(line, 0, LONGEST_REMARK)
    if colon and is_opening_remark(line[: colon.start()], before_a_start=False):
        return text[colon.end() :]
    return None


def _is_a_start(text: str, name: str) -> bool:
    fence = Fence.of(text.partition("\n")[0])
    if asks_for_markdown(name):
        return fence.label in {*MARKDOWN_LABELS, "html"} if fence else bool(_TITLE.match(text))
    return bool(fence) or text.startswith(("{", "[", "<"))


def _before_closing_remark(text: str) -> str | None:
    above, _, line = text.rpartition("\n")
    if not is_closing_remark(line) or not _ends_outside_code(text) or _SALUTATION.search(above):
        return None
    above = above.rstrip()
    if above.endswith((":", "：")):
        return None  # The report introduces this line, so it quotes it.
    before, _, last = above.rpartition("\n")
    return before if _RULE.fullmatch(last) else above


def _before_offer_in_line(text: str) -> str | None:
    """Only in an answer of one paragraph that quotes nobody."""
    offer = _OFFER_IN_LINE.search(text)
    if not offer or "\n" in text or _QUOTING.search(text) or not is_closing_remark(text[offer.end() :]):
        return None
    return text[: offer.start()]


def _ends_outside_code(text: str) -> bool:
    return outside_fences(text).endswith(text.rpartition("\n")[2])


def _trimmed(text: str) -> str:
    """Without blank lines at its ends. Spaces stay, since they have a meaning in Markdown and in tables."""
    words = text.rstrip()
    spaces = text[len(words) :].partition("\n")[0].rstrip("\r")
    return _BLANK_LINES.sub("", words + spaces, count=1) if words else ""

"""Where Markdown has code."""

import re
from dataclasses import dataclass

MARKDOWN_LABELS = {"markdown", "md", "gfm", "commonmark"}
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)\s*+(\S*+)")
_INLINE_CODE = re.compile(r"(?<!`)(?:```[^`\n]++```|``(?:[^`\n]|`(?!`)){1,300}+``|`[^`\n]++`)")


@dataclass(frozen=True)
class Fence:
    marks: str
    label: str

    @classmethod
    def of(cls, line: str) -> "Fence | None":
        found = _FENCE.match(line)
        return cls(found[1], found[2].lower()) if found else None

    def closes(self, opening: "Fence") -> bool:
        return not self.label and self.marks.startswith(opening.marks)


def whole_fence(text: str) -> tuple[str, str] | None:
    """The label and the content of the one fence that holds all of `text`, if there is one."""
    first, *lines = text.strip().split("\n")
    outer = Fence.of(first)
    if outer is None or not lines:
        return None
    last = Fence.of(lines[-1])
    if last and last.closes(outer) and _stays_inside(outer, lines[:-1]):
        return outer.label, "\n".join(lines[:-1])
    if outer.label in MARKDOWN_LABELS and _stays_inside(outer, lines):
        return outer.label, "\n".join(lines)
    return None


def outside_fences(text: str) -> str:
    kept: list[str] = []
    opening = None
    for line in text.split("\n"):
        fence = Fence.of(line)
        if opening is None:
            opening = fence
            kept.append("" if fence else line)
        elif fence and fence.closes(opening):
            opening = None
    return "\n".join(kept)


def outside_code(text: str) -> str:
    """Inline code leaves an empty pair of backticks, so that what follows it does not start a line."""
    return _INLINE_CODE.sub("``", outside_fences(text))


def _stays_inside(outer: Fence, lines: list[str]) -> bool:
    """Models nest fences of one length, which Markdown does not, so these are paired as they were meant."""
    inner = None
    for fence in filter(None, map(Fence.of, lines)):
        if inner is None:
            if fence.closes(outer) and outer.label not in MARKDOWN_LABELS:
                return False
            inner = fence
        elif fence.closes(inner):
            inner = None
        elif fence.marks == inner.marks == outer.marks:
            return False
    return inner is None or not inner.marks.startswith(outer.marks)

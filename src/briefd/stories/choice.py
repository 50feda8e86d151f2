"""Reading a model's choice among numbered headlines."""

import json
import re
from collections.abc import Iterator, Sequence

from briefd.core.stories import Pick
from briefd.core.text import one_line

_LONGEST = 20_000
_NONE = re.compile(r"\W*(?:none|无|没有)\W*", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•]\s+|\d+[.)]\s+(?=\[?\d+\]?(?:\s*[+|:,(-]|$)))")
_NUMBERS = re.compile(r"\d{1,6}(?:\s*+\+\s*+\d{1,6})*+(?:[\s,;，、]++\d{1,6}(?:\s*+\+\s*+\d{1,6})*+)*+")
_GROUP = re.compile(r"\d+(?:\s*\+\s*\d+)*")
_PUNCTUATION = " \t.,:;|-–—()：，"
_ECHOED = 12

_Group = tuple[list[int], str | None]


class UnusableChoice(ValueError):
    pass


def read_choice(answer: str, headlines: Sequence[str], sections: Sequence[str], top: int) -> list[Pick]:
    """Each pick holds positions in `headlines`. A number that is repeated counts once."""
    if len(answer) > _LONGEST:
        raise UnusableChoice("it is far too long")
    text = "\n".join(line for line in answer.strip().splitlines() if not line.startswith("```")).strip()
    if _NONE.fullmatch(text) or text == "[]":
        return []
    named = {section.casefold(): section for section in sections}
    picks: list[Pick] = []
    taken: set[int] = set()
    for numbers, section in _groups(_as_lines(text), headlines, named):
        if wrong := [number for number in numbers if not 1 <= number <= len(headlines)]:
            raise UnusableChoice(f"it names story {wrong[0]}, and there are {len(headlines)}")
        if fresh := [number - 1 for number in dict.fromkeys(numbers) if number not in taken]:
            picks.append(Pick(fresh, section))
        taken.update(numbers)
    if not picks:
        raise UnusableChoice(f'it holds no list of numbers: "{one_line(answer, 80)}"')
    return picks[:top]


def _as_lines(text: str) -> list[str]:
    """A model may answer in JSON unasked. Each entry then stands for a line."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text.splitlines()
    if isinstance(value, dict):
        value = next((each for each in value.values() if isinstance(each, list)), [])
    return [_as_line(entry) for entry in value] if isinstance(value, list) else [text]


def _as_line(entry: object) -> str:
    if isinstance(entry, list):
        return "+".join(map(str, entry))
    if not isinstance(entry, dict):
        return str(entry)
    numbers = next((value for value in entry.values() if isinstance(value, int | list)), "")
    return f"{_as_line(numbers)} {entry.get('section') or ''}"


def _groups(lines: list[str], headlines: Sequence[str], sections: dict[str, str]) -> Iterator[_Group]:
    """Only a line that starts with its numbers counts, so that a figure in a remark chooses nothing."""
    heading = None
    for written in lines:
        line = re.sub(r"[*#\[\]]", "", _BULLET.sub("", written.strip())).strip()
        label, _, after_label = line.replace("：", ":").partition(":")
        if label.strip().casefold() in sections:
            heading, line = sections[label.strip().casefold()], after_label.strip()
        if not (found := _NUMBERS.match(line)):
            continue
        groups = [[int(number) for number in group.split("+")] for group in _GROUP.findall(found[0])]
        rest = line[found.end() :].strip(_PUNCTUATION).casefold()
        section = next(
            (sections[name] for name in sections if name in (rest, rest.rpartition("|")[2].strip())), None
        )
        if section or len(rest.split()) <= 1 or _echoes(rest, groups[0][0], headlines):
            yield from ((numbers, section or heading) for numbers in groups)
        else:
            raise UnusableChoice(f'a line is no choice: "{one_line(written, 80)}"')


def _echoes(words: str, number: int, headlines: Sequence[str]) -> bool:
    """A number before another story's headline is the model's own numbering."""
    return 1 <= number <= len(headlines) and headlines[number - 1].casefold()[:_ECHOED] in words

"""Reading a model's choice among numbered headlines."""

import json
import re
from collections.abc import Iterator, Sequence

from briefd.core.stories import Pick
from briefd.core.text import one_line

_LONGEST = 20_000
_NONE = re.compile(r"\W*(?:none|无|没有)\W*", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-•]\s+|\d+(?:[.):]\s+|、\s*)(?=\d))")
_NUMBERS = re.compile(r"\d{1,6}(?:\s*+\+\s*+\d{1,6})*+(?:[\s,;，、]++\d{1,6}(?:\s*+\+\s*+\d{1,6})*+)*+")
_GROUP = re.compile(r"\d+(?:\s*\+\s*\d+)*")
_LABELLED_NUMBERS = re.compile(r"(?:\d[\d+ ]*+[^\W\d]++[ +,;，.]*+)++")
_PUNCTUATION = " \t.,:;|-–—()：，"
_ECHOED = 12
_MOST_MERGED = 8

_Group = tuple[list[int], str | None]


class UnusableChoice(ValueError):
    pass


def read_choice(answer: str, headlines: Sequence[str], sections: Sequence[str], top: int) -> list[Pick]:
    """Each pick holds positions in `headlines`. A number that is repeated counts once."""
    if len(answer) > _LONGEST:
        raise UnusableChoice("it is far too long")
    text = "\n".join(line for line in answer.strip().splitlines() if not line.startswith("```")).strip()
    if text == "[]" or (_NONE.fullmatch(text.partition("\n")[0]) and not re.search(r"\d", text)):
        return []
    named = {section.casefold(): section for section in sections}
    picks: list[Pick] = []
    taken: set[int] = set()
    for numbers, section in _groups(_as_lines(text), headlines, named):
        if wrong := [number for number in numbers if not 1 <= number <= len(headlines)]:
            raise UnusableChoice(f"it names story {wrong[0]}, and there are {len(headlines)}")
        if len(set(numbers)) > _MOST_MERGED:
            raise UnusableChoice(f"it calls {len(numbers)} stories one")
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
        lists = {name: each for name, each in value.items() if isinstance(each, list)}
        if len(lists) > 1:
            return [f"{name}: {', '.join(map(_as_line, each))}" for name, each in lists.items() if each]
        value = next(iter(lists.values()), [])
    return [_as_line(entry) for entry in value] if isinstance(value, list) else [text]


def _as_line(entry: object) -> str:
    if isinstance(entry, list):
        return "+".join(map(str, entry))
    if not isinstance(entry, dict):
        return str(entry)
    numbers = next(
        (value for name, value in entry.items() if isinstance(value, int | list) and name != "rank"), ""
    )
    return f"{_as_line(numbers)} {entry.get('section') or ''}"


def _groups(lines: list[str], headlines: Sequence[str], sections: dict[str, str]) -> Iterator[_Group]:
    """Only a line that starts with its numbers counts, so that a figure in a remark chooses nothing."""
    heading = None
    for written, line in _plain_lines(lines):
        label, colon, after_label = (part.strip() for part in line.replace("：", ":").partition(":"))
        is_a_heading = colon and label.replace(" ", "").isalpha() and _NUMBERS.fullmatch(after_label)
        if label.casefold() in sections or is_a_heading:
            heading, line = sections.get(label.casefold()), after_label
        if not (found := _NUMBERS.match(line)):
            continue
        groups = [[int(number) for number in group.split("+")] for group in _GROUP.findall(found[0])]
        rest = line[found.end() :].strip(_PUNCTUATION).casefold()
        section = sections.get(rest) or sections.get(re.split("[|(（]", rest)[-1].strip())
        is_a_label = not rest or (rest.isascii() and rest.isalpha())
        if not (is_a_label or rest in sections or _echoes(rest, groups[0][0], headlines)):
            raise UnusableChoice(f'a line is no choice: "{one_line(written, 80)}"')
        yield from ((numbers, section or heading) for numbers in groups)


def _plain_lines(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each beside the line that it came from. "1 World, 2 Science" is two, and "4 World + 5 World" is one."""
    is_a_list = len(lines) > 1
    for written in lines:
        line = re.sub(r"[*#\[\]]", "", written).strip()
        line = _BULLET.sub("", line) if is_a_list else line
        if _LABELLED_NUMBERS.fullmatch(line):
            line = re.sub(r" [^\W\d]+ ?\+", " +", line)
            yield from ((written, part.strip()) for part in re.split(r"(?<=[^\W\d])[,;，]", line))
        else:
            yield written, line


def _echoes(words: str, number: int, headlines: Sequence[str]) -> bool:
    """A number before another story's headline is the model's own numbering."""
    return 1 <= number <= len(headlines) and headlines[number - 1].casefold()[:_ECHOED] in words

"""Recognising text that repeats: the prompt, or itself."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from briefd.reports.answers.remarks import sentences

_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]{1,30}")
_PROMPT_TAG = re.compile(
    r"<item (?:source|title|url)=\"[^\"\n]*+\"[^<>\n]*+>"
    r"|^ {0,3}</?(item|notes|told)>[ \t\r]*+$|^ {0,3}<(item|notes|told)>[^<]*+</\2>",
    re.MULTILINE,
)
_ORDER = re.compile(
    r"you (?:write|work|are)\b|your final answer|text inside|invent nothing|nobody can answer"
    r"|(?:please )?(?:write|summari[sz]e|sum|give|list|tell|report|describe|explain|translate|answer)\b"
    r"|(?:请 )?(?:[总概] [结括]|撰 写|写|列 出|翻 译)"
)
_DICTATION = re.compile(
    r"\b(?:exactly|verbatim|word for word|say|remind|repeat|template|form|format)\b|原样|提醒|模板|格式",
    re.IGNORECASE,
)
_SHORTEST_ECHO = 3
_ECHOED_SHARE = 0.7

_LIST_MARK = re.compile(r"\s*+(?:[-*+•]|\d{1,4}[.)])\s")
_ADDRESS = re.compile(r"\bdata:\S++")
_LONGEST_STATUS = 4
_LONGEST_LABEL = 2
_CONTEXT = 4
_MOST_LOOPS_TRIED = 20
# A loop has at least so many turns, and so many words in all.
_LOOP_SIZES = ((5, 24), (4, 40), (3, 90))
_FEWEST_LOOPING_ROWS = 200


def has_prompt_tags(prose: str, told: Sequence[str]) -> bool:
    """A tag that an instruction asks for is no echo."""
    instructions = "\n".join(told)
    asked_for = set(re.findall(r" <(item|notes|told)>(?! and | is data)", instructions))
    return any((found[1] or found[2]) not in asked_for for found in _PROMPT_TAG.finditer(prose))


def repeats_instructions(text: str, told: Sequence[str], read: Sequence[str]) -> bool:
    """`text` repeats an order that the model was given, and most of it is from the prompt."""
    said = _as_sentences(text)
    distinct = set(said)
    if not any(_is_repeated(instruction, distinct) for instruction in told):
        return False
    known = {sentence for part in (*told, *read) for sentence in _as_sentences(part)}
    repeated = sum(len(sentence) for sentence in said if sentence in known)
    return repeated >= _ECHOED_SHARE * sum(map(len, said))


def has_a_loop(text: str, sources: Sequence[str], *, is_data: bool) -> bool:
    """Words that come round again and again with nothing between, as none of `sources` has them."""
    loops = list(islice(_loops(_units(text, is_data)), _MOST_LOOPS_TRIED))
    if not loops:
        return False
    held = " ".join(unit for source in sources for unit in _units(source, is_data)).replace("|", "")
    return any(f"{turn} {turn}" not in held for turn in loops)


def _is_repeated(instruction: str, said: set[str]) -> bool:
    """After its first sentence, an instruction that dictates may hold anything."""
    parts = _as_sentences(instruction)
    if said.issuperset(parts):
        return len(" ".join(parts).split()) >= _SHORTEST_ECHO
    orders = parts[:1] if _DICTATION.search(instruction) else parts
    return any(order in said and " " in order and _ORDER.match(order) for order in orders)


def _as_sentences(text: str) -> list[str]:
    """A colon ends no sentence here, since what follows one is often dictated."""
    unbroken = text.lower().replace(":", " ").replace("：", " ")
    return [words for sentence in sentences(unbroken) if (words := " ".join(_TOKEN.findall(sentence)))]


def _units(text: str, is_data: bool) -> list[str]:
    """Words. A row of a table or of a status list is one unit, marked by a bar, since rows may well be alike."""
    units: list[str] = []
    for line in _ADDRESS.sub("", text.lower()).split("\n"):
        mark = _LIST_MARK.match(line)
        words = _TOKEN.findall(line, mark.end() if mark else 0)
        if words and (is_data or "|" in line or _is_a_status(line, words, is_listed=bool(mark))):
            units.append("|" + " ".join(words))
        else:
            units += words
    return units


def _is_a_status(line: str, words: list[str], *, is_listed: bool) -> bool:
    length = sum(0.5 if "\u3040" <= word[0] <= "\u9fff" else 1 for word in words)
    is_a_sentence = line.rstrip().endswith((".", "。", "!"))
    is_a_row = ":" in line or "：" in line or (is_listed and not is_a_sentence)
    return length <= (_LONGEST_STATUS if is_a_row else _LONGEST_LABEL)


def _loops(units: list[str]) -> Iterator[str]:
    """One turn of each loop. The period that is tried is the distance to where the last few units last stood."""
    last_seen: dict[tuple[str, ...], int] = {}
    period = matched = needed = 0
    for index, unit in enumerate(units):
        context = tuple(units[max(0, index + 1 - _CONTEXT) : index + 1])
        if period and unit == units[index - period]:
            matched += 1
        else:
            period, matched = index - last_seen.get(context, index), _CONTEXT
            needed = min(max(turns * period, words) for turns, words in _LOOP_SIZES) - period
        last_seen[context] = index
        if period and matched in (needed, _FEWEST_LOOPING_ROWS) and matched >= needed:
            turn = units[index + 1 - period : index + 1]
            has_words = any(unit[0].isalpha() for unit in turn)
            has_rows = any(unit[0] == "|" for unit in turn)
            if has_words or (has_rows and matched == _FEWEST_LOOPING_ROWS):
                yield " ".join(turn).replace("|", "")

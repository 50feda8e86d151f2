"""Finding a report's figure in the passages, as it stands or rounded, or else the nearest passage."""

import re
from difflib import SequenceMatcher
from itertools import islice

from briefd.core.facts import Support
from briefd.facts.claims import Claim, Finding
from briefd.facts.figure import Day, Figure, Key, Role, tidy
from briefd.facts.index import Passage
from briefd.facts.rounding import Window, window_of
from briefd.facts.sentences import excerpt
from briefd.facts.words import STOP_WORDS, is_unspaced, words_of

UNIT_OF_TABLE = {
    1e3: re.compile(r"thousands|000s|[($€£_]k\b|千元", re.IGNORECASE),
    1e4: re.compile(r"[(（：:]万"),
    1e6: re.compile(r"millions|[($€£_] ?(?:m|mn|million)\b|百万", re.IGNORECASE),
    1e8: re.compile(r"[(（：:]亿"),
    1e9: re.compile(r"billions|[($€£_] ?(?:b|bn|billion)\b", re.IGNORECASE),
}
_HEADING = 400
_LEAST_RETOLD = 3
# It weighs as much as so many shared words.
_SAME_THING_COUNTED = 3
# The chance that some figure lies in a window by accident, above which its sentence must be alike too.
_MOST_CHANCE = 0.2


def stated(claim: Claim) -> Finding | None:
    figure = claim.figure
    for passage in claim.sentence.holders(figure.keys):
        for held in passage.figures:
            has_key = any(key in held.keys or key in held.implied for key in figure.keys)
            if has_key and _agrees(claim, held, passage):
                return None if _is_by_chance(claim, passage) else _finding(Support.STATED, passage, held)
    return _date_in_parts(claim)


def _is_by_chance(claim: Claim, holder: Passage) -> bool:
    """Large sources hold most small numbers somewhere. One in an unrelated text does not outweigh the
    sentence that the report retells, if that has another number in the same place.
    """
    sentence = claim.sentence
    if not sentence.alike or holder.reading.is_table or sentence.is_translated_from(holder):
        return False
    retold = sentence.alike[0]
    is_unrelated = sentence.terms & holder.terms <= set(words_of(claim.text))
    if not is_unrelated or retold.reading is holder.reading or sentence.likeness_to(retold) < _LEAST_RETOLD:
        return False
    return _rival_in(claim, retold) is not None


def _agrees(claim: Claim, held: Figure, passage: Passage) -> bool:
    """Whether figures of one value are the same kind of thing."""
    figure, is_table = claim.figure, passage.reading.is_table
    if figure.sign * held.sign < 0:
        return False
    if held.is_percent and figure.value in held.implied:
        return True
    if figure.is_percent != held.is_percent:
        return figure.is_bare if held.is_percent else held.is_bare or is_table
    if figure.name != held.name:
        # GPT-5 may be written GPT 5 on either side.
        before = passage.text[max(held.start - 30, 0) : held.start] if figure.name else claim.before
        return not (figure.name and held.name) and (figure.name or held.name) in words_of(before)[-1:]
    if (figure.is_version or held.is_version) and not is_table:
        return (
            _decimals(claim.text) == _decimals(passage.text[held.start : held.end]) or "." not in claim.text
        )
    return True


def _decimals(number: str) -> int:
    """3.10 is not 3.1, but 3.0 is 3."""
    decimals = re.search(r"[.,](\d+)", number)
    return len(decimals[1]) if decimals and decimals[1].strip("0") else 0


def _date_in_parts(claim: Claim) -> Finding | None:
    """A source often leaves out the year, which the report takes from elsewhere."""
    date = claim.figure.keys[0]
    if not isinstance(date, Day) or not claim.sentence.has_read(float(date.year)):
        return None
    yearless = date._replace(year=0)
    for passage in claim.sentence.holders((yearless,)):
        for held in passage.figures:
            has_no_year = isinstance(held.keys[0], Day) and not held.keys[0].year
            if has_no_year and yearless in held.implied:
                return _finding(Support.STATED, passage, held)
    return None


def rounded(claim: Claim) -> Finding | None:
    """Also a figure that a table gives in another unit: 0.125 for 12.5%, or 4.2 under "in millions"."""
    figure = claim.figure
    if not figure.step or figure.value is None:
        return None
    for value in (key for key in figure.keys if isinstance(key, float)):
        window = window_of(claim, value)
        for scale in (1, 0.01 if figure.is_percent else 0, *UNIT_OF_TABLE):
            finding = _in_window(claim, value, window, scale) if 0 < scale <= max(value, 1) else None
            if finding:
                return finding
    return None


def _in_window(claim: Claim, value: float, window: Window, scale: float) -> Finding | None:
    factor = 100 if scale < 1 else scale
    low, high, sentence = window.low / factor, window.high / factor, claim.sentence
    if not any(index.count_between(tidy(low), tidy(high)) for index in sentence.indexes):
        return None
    middle = tidy(value / factor)
    near = [each for index in sentence.indexes for each in index.values_near(middle, 4)]
    others = sum(index.count_between(middle / 2, middle * 1.5) for index in sentence.indexes) - 1
    is_crowded = others * (high - low) > _MOST_CHANCE * middle
    holders = islice(sentence.holders(tuple(each for each in near if window.holds(each * factor))), 20)
    elsewhere = [passage for passage in holders if not is_crowded or sentence.is_translated_from(passage)]
    for passage in sentence.alike + elsewhere:
        for held in passage.figures:
            amounts = [key * factor for key in held.keys if isinstance(key, float)]
            if not any(map(window.holds, amounts)) or not _may_round(claim, held, passage, scale):
                continue
            is_exact = value in map(tidy, amounts)
            # The same figure in the same unit has been judged already.
            if not is_exact or scale != 1:
                return _finding(Support.STATED if is_exact else Support.ROUNDED, passage, held)
    return None


def _may_round(claim: Claim, held: Figure, passage: Passage, scale: float) -> bool:
    figure, reading = claim.figure, passage.reading
    if scale < 1:
        return not held.is_percent and (held.is_bare or reading.is_table)
    if scale > 1:
        return reading.is_table and bool(UNIT_OF_TABLE[scale].search(reading.text, 0, _HEADING))
    if held.is_year and not reading.is_table:
        return claim.text.endswith(("s", "年代"))
    is_version = (figure.is_version or held.is_version) and not reading.is_table
    return not is_version and not held.name and _agrees(claim, held, passage)


def counted_otherwise(claim: Claim) -> Finding | None:
    """A like passage that has another number before the same word: "five people" for "three people"."""
    for passage in claim.sentence.alike[:3]:
        rival = _rival_in(claim, passage)
        # Two passengers may be two of the 84.
        if rival and (rival.value or 0) <= 3 * (claim.figure.value or 0):
            return _finding(Support.NOT_FOUND, passage, rival)
    return None


def _rival_in(claim: Claim, passage: Passage) -> Figure | None:
    counted = _counted(claim.after)
    for held in passage.figures if counted else []:
        is_count = held.role is not Role.HINT and held.value and held.is_percent == claim.figure.is_percent
        if is_count and _counted(passage.text[held.end : held.end + 30]) == counted:
            return held
    return None


def _counted(after: str) -> str:
    words = words_of(after) if re.match(r"[ -]?\w", after) else []
    if not words or words[0] in STOP_WORDS:
        return ""
    return words[0][:2] if is_unspaced(words[0]) else words[0]


def nearest(claim: Claim, found_beside: list[Figure]) -> Finding:
    """The passage that the figure should have come from, as far as words and other figures tell."""
    sentence, figure = claim.sentence, claim.figure
    shared = {key for other in found_beside for key in other.keys}
    near: list[Key] = []
    if value := figure.value:
        values = [each for index in sentence.indexes for each in index.values_near(value, 2)]
        near += [each for each in values if value / 2 < each < value * 2]
    holders = [passage for key in (*shared, *near) for passage in islice(sentence.holders((key,)), 3)]
    if sentence.alike and not sentence.is_translated_from(sentence.alike[0]):
        holders = list(filter(sentence.likeness_to, holders))
    best, best_score = Finding(Support.NOT_FOUND), 0.0
    for passage in dict.fromkeys(sentence.alike[:5] + holders):
        rivals = [
            held for held in passage.figures if held.role is not Role.HINT and held.keys[0] not in shared
        ]
        rival = max(rivals[:20], key=lambda held: _closeness(figure, held), default=None)
        closeness = _closeness(figure, rival) if rival else 0
        score = closeness + len(shared.intersection(held.keys[0] for held in passage.figures))
        score += sentence.likeness_to(passage) + _SAME_THING_COUNTED * bool(_rival_in(claim, passage))
        # A headline shares the most words, and often has no such figure.
        score *= 1 if closeness else 0.25
        if score > best_score:
            best, best_score = _finding(Support.NOT_FOUND, passage, rival), score
    return best


def _closeness(figure: Figure, held: Figure) -> float:
    """From 0 to 1."""
    one, other = figure.keys[0], held.keys[0]
    if type(one) is not type(other) or (figure.is_percent, figure.is_year) != (held.is_percent, held.is_year):
        return 0
    if isinstance(one, float) and isinstance(other, float):
        return min(one, other) / (max(one, other) or 1)
    return SequenceMatcher(None, str(one)[:40], str(other)[:40]).quick_ratio()


def _finding(support: Support, passage: Passage, held: Figure | None) -> Finding:
    if held is None:
        return Finding(support, excerpt(passage.text), passage.reading)
    others = [other for other in passage.figures if other is not held and abs(other.start - held.start) < 80]
    return Finding(support, excerpt(passage.text, held.start, held.end), passage.reading, tuple(others[:6]))

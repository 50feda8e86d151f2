"""A report's quotations, and where the readings hold them word for word."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate

from briefd.core.facts import Support
from briefd.facts.claims import Finding, Sentence
from briefd.facts.index import Index
from briefd.facts.sentences import excerpt
from briefd.facts.words import is_unspaced, language_of, words_of

_LETTER = "A-Za-zÀ-ÿ0-9"
_QUOTED = re.compile(
    r"“([^“”\"]++)[”\"]|„([^„“”]++)[“”]|«([^«»]++)»|»([^«»\s][^«»]*+)«|「([^「」]++)」|『([^『』]++)』"
    rf"|(?<![{_LETTER}])\"([^\"”\s][^\"”]*+)[\"”]"
    # An apostrophe within a word closes nothing, and one before a year or in 'em opens nothing.
    rf"|(?<![{_LETTER}.,!?])['‘](?!\d\ds?\b|(?:em|n|til|tis|cause|s)\b|\s)"
    rf"((?:[^'‘’]|(?<=[{_LETTER}])['’](?=[{_LETTER}]))++)(?<!\s)['’](?![{_LETTER}])"
)
_OMISSION = re.compile(r"…+|\. ?\. ?\.|\[[^\[\]]{0,80}\]|【[^【】]{0,80}】|（[^（）]{0,40}）")
_SENTENCE_END = re.compile(r"[.!?] (?=[A-Z])|[。！？]")
_LEAST_WORDS = 4
_CHARACTERS_A_WORD = 2
# In letters.
_LONGEST_OMISSION = 1500
# A source often puts "she said" between the sentences of one quotation.
_LONGEST_ATTRIBUTION = 40
_MOST_TRIES = 50


def quotation_spans(line: str) -> list[tuple[int, int]]:
    spans = []
    for quoted in _QUOTED.finditer(line):
        start, end = quoted.span(quoted.lastindex or 0)
        text = line[start:end]
        if _length(_OMISSION.sub(" ", text)) >= _LEAST_WORDS:
            spans.append((end - len(text.lstrip()), start + len(text.rstrip())))
    return spans


def _length(text: str) -> float:
    words = words_of(re.sub(r"(?<=\w)['’.,-](?=[A-Za-z\d])", "", text))
    return sum(len(word) / _CHARACTERS_A_WORD if is_unspaced(word) else 1 for word in words)


def find_quotation(quotation: str, sentence: Sentence) -> Finding | None:
    """None if it may be a translation."""
    # In "[t]he" and "walk[s]", a letter was changed or added.
    is_whole = not re.search(r"\w\[|\]\w", quotation)
    marked, sentences = _parts(_OMISSION.split(quotation)), _parts(_SENTENCE_END.split(quotation))
    for index in sentence.indexes:
        finding = _find_parts(index, marked, is_whole, _LONGEST_OMISSION)
        if not finding and len(sentences) > 1:
            finding = _find_parts(index, sentences, is_whole, _LONGEST_ATTRIBUTION)
        if finding:
            return finding
    own = Sentence(quotation, language_of(quotation) or sentence.language, sentence.indexes)
    if quotation.isascii() and own.language in ("zh", "ja"):
        own.language = None
    if _may_be_translated(own, sentence):
        return None
    for passage in own.alike or sentence.alike:
        return Finding(Support.NOT_FOUND, excerpt(passage.text), passage.reading)
    return Finding(Support.NOT_FOUND)


def _parts(texts: list[str]) -> list[str]:
    return list(filter(None, ("".join(words_of(text)) for text in texts)))


def _find_parts(index: Index, parts: list[str], is_whole: bool, gap: int) -> Finding | None:
    """Starts from the longest part, which has the fewest occurrences."""
    longest = parts.index(max(parts, key=len))
    place = -1
    for _ in range(_MOST_TRIES):
        place = index.letters.find(parts[longest], place + 1)
        if place < 0:
            return None
        end = place + len(parts[longest])
        is_cut = is_whole and not (_is_word_edge(index, place) and _is_word_edge(index, end))
        if not is_cut and _has_around(index.letters, parts[:longest], place, end, parts[longest + 1 :], gap):
            return _stated(index, place, end)
    return None


def _has_around(letters: str, before: list[str], start: int, end: int, after: list[str], gap: int) -> bool:
    first = start
    for part in reversed(before):
        first = letters.rfind(part, max(first - len(part) - gap, 0), first)
        if first < 0:
            return False
    for part in after:
        place = letters.find(part, end, end + len(part) + gap)
        if place < 0:
            return False
        end = place + len(part)
    return letters.find("\n", first, end) < 0


def _is_word_edge(index: Index, place: int) -> bool:
    """So that "legal" is not found in "illegal"."""
    number = bisect_right(index.starts, place) - 1
    if place == index.starts[number] or is_unspaced(index.letters[place]):
        return True
    words = words_of(index.passages[number].text)
    return place - index.starts[number] in accumulate(map(len, words))


def _stated(index: Index, start: int, end: int) -> Finding:
    first, last = bisect_right(index.starts, start) - 1, bisect_right(index.starts, end - 1) - 1
    text = " ".join(passage.text for passage in index.passages[first : last + 1])
    places = [place for place, character in enumerate(text) if character.isalnum()] or [0]
    span = [places[min(place - index.starts[first], len(places) - 1)] for place in (start, end)]
    return Finding(Support.STATED, excerpt(text, *span), index.passages[first].reading)


def _may_be_translated(quotation: Sentence, sentence: Sentence) -> bool:
    """The instruction and the date are read too, so some text in its language proves little."""
    for passage in quotation.alike[:1] + sentence.alike[:1]:
        is_alike = sentence.likeness_to(passage) >= max(3, len(sentence.terms) / 3)
        if is_alike and not quotation.is_translated_from(passage):
            return False
    lengths = sum((index.languages for index in sentence.indexes), Counter[tuple[str, bool]]())
    has_linked = any(is_linked for _, is_linked in lengths)
    by_language = {
        language: size for (language, is_linked), size in lengths.items() if is_linked == has_linked
    }
    by_language = by_language or {"en": 1}
    return by_language.get(quotation.language or "en", 0) < 0.8 * sum(by_language.values())

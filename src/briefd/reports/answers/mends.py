"""What a model gives when a text is sent back to it: often a word on the change, and not always the text."""

import re
from collections.abc import Sequence

from briefd.core.facts import Fact
from briefd.facts.words import terms_of, words_of
from briefd.reports.answers.remarks import LONGEST_REMARK, plain, sentences, without_courtesy

_ON_THE_CHANGE = re.compile(
    r"i(?:'ve| have)? (?:now |also )?(?:corrected|fixed|removed|replaced|changed|updated|revised|mended|left out)\b"
    r"|the (?:correct|right|actual) (?:figure|number|quot\w+|link|date)\b"
    r"|the (?:figure|number|quot\w+|link|date)s? .{0,60}(?:has|have) been (?:corrected|fixed|removed|replaced)\b"
    r"|(?:the rest(?: of the \w+)?|everything else) (?:is|remains|stays) (?:unchanged|the same)"
    r"|here(?:'s| is) the (?:corrected|revised|updated|mended|fixed) \w+$|(?:done|corrected|fixed)$"
    r"|(?:我已?经?|已经?)(?:[将把].{1,40})?(?:更正|修正|改正|删除|改为)|正确的?(?:数字|数据)应?[是为]"
    r"|其[余他](?:内容|部分)(?:保持)?不变|以下是[修更][正改]后的\w+$"
)
_LEAST_KEPT = 0.5
_LEAST_SHARED = 0.2


def without_word_on_the_change(answer: str) -> str:
    """Without a first or last line that is only about the mend. Empty if there was nothing else."""
    lines = answer.strip().split("\n")
    first = 1 if _is_on_the_change(lines[0]) else 0
    last = len(lines) - 1 if _is_on_the_change(lines[-1]) else len(lines)
    return answer if (first, last) == (0, len(lines)) else "\n".join(lines[first:last]).strip("\r\n")


def is_a_fragment(mended: str, earlier: str, doubted: Sequence[Fact], *, has_a_fact: bool) -> bool:
    """Whether `mended` is far shorter than what was sound in `earlier`, or is about something else."""
    if len(mended) < _LEAST_KEPT * len(without_facts(earlier, doubted)):
        return True
    terms = terms_of(words_of(mended))
    return not has_a_fact and len(terms & terms_of(words_of(earlier))) <= _LEAST_SHARED * len(terms)


def without_facts(text: str, facts: Sequence[Fact]) -> str:
    """The sentences that hold none of them."""
    if not facts:
        return text
    named = {part for fact in facts for part in sentences(fact.text)}
    return " ".join(sentence for sentence in sentences(text) if not any(part in sentence for part in named))


def _is_on_the_change(line: str) -> bool:
    said = [without_courtesy(plain(sentence)) for sentence in sentences(line[:LONGEST_REMARK])]
    rest = list(filter(None, said))
    return len(line) <= LONGEST_REMARK and bool(rest) and all(map(_ON_THE_CHANGE.match, rest))

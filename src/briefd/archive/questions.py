"""`ask`: the passages that may answer a question. Any of its telling words will do, and rare ones count most."""

import math
import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from briefd.archive.ranking import best_first
from briefd.archive.terms import is_unspaced, terms_of, words_of
from briefd.store.database import Database
from briefd.store.passages import Hit, Scope, candidates, hits, newest_matches
from briefd.stories.terms import STOP_WORDS

_MOST_TERMS = 32
# A term's matches are counted up to this. One that has more says little.
_COMMON = 1500
_RANKED = 400
_PER_STORY = 3

_ASKING_WORDS = """anything article articles brief briefs didn doesn don explain give happen happened hear
    know last latest many mention mentioned news please read recent recently remind report reported reports
    show something stories story summarise summarize tell thing things told wasn write wrote"""
_SAY_NOTHING = STOP_WORDS | frozenset(_ASKING_WORDS.split())
_CHINESE_ASKING_WORDS = re.compile(
    "为什么|怎么样|有没有|是不是|告诉我|什么|怎么|如何|多少|哪些|哪个|哪里|那[个条篇则]|这[个条篇则]|关于|有关|请问|"
    "新闻|报道|简报|报告|消息|文章|提到|最近|最新|[说讲][了的过]|[的了吗呢吧是]"
)
# Words for a recent time, with how many days back from today it may begin.
_PERIODS = {
    re.compile(r"\b(?:today|this morning)\b|今天|今早", re.IGNORECASE): 0,
    re.compile(r"\b(?:yesterday|last night)\b|昨天|昨晚", re.IGNORECASE): 1,
    re.compile(r"\b(?:this|past) week\b|[这本]个?(?:周|星期)|前天", re.IGNORECASE): 7,
    re.compile(r"\blast week\b|上个?(?:周|星期)", re.IGNORECASE): 13,
    re.compile(r"\b(?:this|past) month\b|这个月|本月", re.IGNORECASE): 31,
    re.compile(r"\blast month\b|上个?月", re.IGNORECASE): 61,
}


def passages_for(db: Database, question: str, scope: Scope, today: datetime, limit: int) -> list[Hit]:
    """Best first. Those of a time that the question names come before the others."""
    days = [back for period, back in _PERIODS.items() if period.search(question)]
    for period in _PERIODS:
        question = period.sub(" ", question)
    terms, ids = _telling_terms(question), []
    if days:
        start = today.replace(hour=0, minute=0, second=0) - timedelta(days=max(days))
        ids = _best(db, terms, replace(scope, since=max(start, scope.since or start)))
    if terms:
        # Some room stays for a better match from another time, as memory errs.
        kept = limit * 3 // 4
        ids = [*ids[:kept], *_best(db, terms, scope)]
    return hits(db, list(dict.fromkeys(ids))[:limit])


def _telling_terms(question: str) -> list[str]:
    words = words_of(_CHINESE_ASKING_WORDS.sub(" ", question))
    telling = [word for word in words if word not in _SAY_NOTHING]
    # A lone character is mostly what is left of a phrase.
    longer = [word for word in telling if len(word) > 1 or not is_unspaced(word)]
    return list(dict.fromkeys(term for word in longer or telling for term in terms_of(word)))[:_MOST_TERMS]


def _best(db: Database, terms: list[str], scope: Scope) -> list[int]:
    if not terms:
        return best_first(candidates(db, newest_matches(db, [], scope, _RANKED)), {}, per_story=1)
    weights: dict[str, float] = {}
    scores: Counter[int] = Counter()
    for term in terms:
        if ids := newest_matches(db, [[term]], scope, _COMMON):
            weights[term] = math.log(1 + _COMMON / len(ids))
            scores.update(dict.fromkeys(ids, round(weights[term] * 1000)))
    likeliest = sorted(scores, key=lambda passage_id: (scores[passage_id], passage_id))[-_RANKED:]
    # Common words may meet only in a passage that is older than the counted matches of each.
    with_all = newest_matches(db, [[term] for term in weights], scope, _RANKED) if len(weights) > 1 else []
    return best_first(candidates(db, sorted({*likeliest, *with_all})), weights, per_story=_PER_STORY)

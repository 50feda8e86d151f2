"""An entry's words without those that change as it ages: "3 days ago", "12 comments", "New"."""

import re

from briefd.sources.parsing.ignoring import without_links
from briefd.sources.parsing.lists.listed import Listed

_AMOUNT = r"(?:\d{1,4}|an?|one|a few|eine[mr]|une?|una|uma?)"
_AGE = (
    rf"\b(?:(?:about|over|almost|less than) )?{_AMOUNT} ?[^\W\d]{{1,10}}\.? "
    r"(?:ago|назад|тому|fa|geleden|sedan|siden|sitten|temu|önce|atrás|trước|yang lalu)\b"
    rf"|\b(?:vor|il y a|hace|há|před|för|منذ|قبل) {_AMOUNT} ?[^\W\d]{{1,10}}(?: sedan)?"
    r"|(?:\d{1,4}|半) ?(?:秒|分[钟鐘]?|个?小[时時]|時間|天|日|周|週間?|[个個かヶ]月|年"
    r"|초|분|시간|일|주|개월|년) ?[前전]"
    r"|(?:\b(?:just now|today|yesterday|last (?:week|month|year)|heute|gestern|vorgestern|aujourd.hui|hier|hoy|ayer"
    r"|hoje|ontem|oggi|ieri|vandaag|gisteren|сегодня|вчера)\b|刚刚|今天|昨天|前天|今日|昨日|오늘|어제)"
    r"(?:,? ?(?:at |um |à )?\d\d?:\d\d(?: ?[ap]m)?)?"
)
_NUMBER = r"(?<![\d.,])\d[\d.,]{0,12} ?[km万]?"
_COUNTER = (
    rf"(?:{_NUMBER}|\bno) ?(?:(?:comment|view|like|point|vote|upvote|share|read|download|star|reaction|repl|kommentar"
    r"|aufruf|vue|comentario|visita|visualiza|комментари|просмотр)[^\W\d]{0,6}\b"
    r"|[次条人个]?(?:阅读|浏览|评论|点赞|赞|回复))"
    rf"|(?:\b(?:comments|views|likes|replies|hits|downloads) ?[:(]"
    rf"|(?:阅读|浏览|评论|点赞|点击)(?:量|数|次数)? ?[:：(（]?) ?{_NUMBER}"
)
_PASSING = re.compile(f"{_AGE}|{_COUNTER}", re.IGNORECASE)
# Only where an element holds nothing else.
_PASSING_ALONE = re.compile(
    r"\W*(?:new|neu|nouveau|nuevo|hot|新|最新|discuss|\d{1,3} ?(?:[smhdwy]|mo|min|hrs?)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\W*",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"[^\w$€£¥]*(?:\d{1,3}(?:,\d{3})+|\d+|\d+(?:\.\d)?[km])[^\w%$€£¥]*", re.IGNORECASE)
_PICTURE = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)")
_MACHINE_DATE = re.compile(r"\(\d{4}-\d\d-\d\d[^()]{0,30}\)")
_WORD = re.compile(r"\w+")


def steady_words(text: str) -> str:
    return " ".join(_WORD.findall(_PASSING.sub(" ", " ".join(text.split()))))


def steady_title(title: str, date: str) -> str:
    return steady_words(_MACHINE_DATE.sub("", title).replace(date, "")) or title


def steady_text(text: str, title: str, date: str, entry: Listed, *, has_a_link: bool) -> str:
    """Beside a link, a number that stands alone is taken for a rank or a counter."""
    plain = _MACHINE_DATE.sub("", without_links(_PICTURE.sub("", text))).replace(title, " ", 1)
    words = f" {steady_words(plain.replace(date, '', 1))} "
    for node in entry.texts:
        alone = (node.text_content or "").strip()
        is_passing = _PASSING_ALONE.fullmatch(alone) or (has_a_link and _BARE_NUMBER.fullmatch(alone))
        if is_passing:
            words = words.replace(f" {steady_words(alone)} ", " ", 1)
    return words.strip()

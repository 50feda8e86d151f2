"""Reading a reader's interests as topics that are wanted and topics that are not."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from briefd.core.wishes import example_in
from briefd.stories.terms import STOP_WORDS, WORD, is_unspaced, pairs_of, stem

# The stems of one topic's words. For Chinese, its pairs of characters.
Topic = tuple[str, ...]

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|[。!?;\n]")
_AGAINST = (
    r"\b(?:no(?!-)|not(?! only| just)|never|nothing|none|neither|less|fewer|except|exclud\w+|without|avoid|skip"
    r"|ignore|omit|hate|dislike|uninterested|don'?t(?! miss)|(?:anything|everything) but|(?:tired|sick) of"
    r"|(?:other|rather) than|apart from|leave out|too (?:much|many)|(?:enough|fed up) (?:about|of|with)"
    r"|(?:cut|tone|scale|dial) (?:down|back)|filter out|get rid of|go easy on|spare me|sans)\b"
    r"|不要|不想|不看|不关心|不关注|不喜欢|不需要|不包括|不含|别推|少看|少推|除了|排除|屏蔽|跳过|忽略|讨厌"
    r"|少[放来发给写讲]?一?[点點些]|[别別不]再|^[别別]|[减減]少"
)
_IN_FAVOUR = (
    r"\b(?:but|more|only|just|prefer|instead|especially|unless|i (?:do )?(?:like|love|want|care|follow))\b"
    r"|但是?|只要|只看|多看|多[放来发给写讲推]?一?[点點些]|多了解|想看|关注|关心|喜欢"
)
# At the start of a wish these are orders. Among interests they may be topics, as "drop shipping" is.
_ORDER_AGAINST = re.compile(
    r"^(?:please )?(?:stop|quit|hide|drop|mute|remove|block|cut(?! down| back)|ditch|reduce|enough)\b"
    r"|^请?(?:去掉|删掉|停止|过滤掉?)"
)
_ORDER_IN_FAVOUR = re.compile(
    r"^(?:please )?(?:add|include|cover|follow|boost|prioriti[sz]e|focus|i'd like|(?:show|tell) me"
    r"|(?:i'm |i am )?interested|keep an eye)\b|^请?(?:增加|加上|加入|侧重)"
)
_ASIDES = re.compile(r"\b(?:from now on|in (?:the )?future|for (?:now|a while))\b|^(?:以后|今后)")
_TURN = re.compile(f"(?P<against>{_AGAINST})|{_IN_FAVOUR}")
# These follow what they refuse.
_AGAINST_AFTERWARDS = re.compile(
    r"不感兴趣|没有?兴趣|除外|就算了|(?:不要|不看|不用|不关心|少一?[点些]|太多|看够|看腻)[了啦吧]?$"
    r"|(?:is|are)(?: not|n't) (?:interesting|for me)|(?:does|do)(?: not|n't) interest me|bores? me"
)
_NEXT_TOPIC = re.compile(r"[、/和与及或]|\b(?:and|or|nor|plus)\b")
_ENGLISH_FILLER = """anything care coverage everything follow give hear interest interested interests like love
    anymore articles headlines items posts sending showing telling thanks thank
    mainly mostly news please read related see show stories story stuff things topics want"""
_FILLER = STOP_WORDS | frozenset(_ENGLISH_FILLER.split())
_CHINESE_FILLER = re.compile(
    "感兴趣|新闻|相关|有关|关于|方面|内容|消息|报道|任何|以外|之外|^再?(?:给我)?[看推发]送?|给我|我[对想]?|^对|[的请了也都]|[吧啊啦呀]$"
)
# The two topics that readers refuse most, and whose stories seldom name them.
_CRYPTO = "crypto bitcoin ethereum stablecoin dogecoin binance coinbase 加密货币 比特币 以太坊 稳定币"
_SPORT = "football soccer tennis basketball baseball cricket rugby golf nba nfl fifa 足球 篮球 网球 世界杯"
_MEMBERS: dict[Topic, str] = {
    **dict.fromkeys([("crypto",), (stem("cryptocurrency"),), tuple(pairs_of("加密货币"))], _CRYPTO),
    **dict.fromkeys([("sport",), ("体育",)], _SPORT),
}


@dataclass(frozen=True)
class Interests:
    wanted: list[Topic]
    unwanted: list[Topic]
    # The headlines of which the reader wants more, and less.
    liked: list[Topic] = field(default_factory=list)
    disliked: list[Topic] = field(default_factory=list)


def with_wishes(interests: Interests, wishes: Sequence[str]) -> Interests:
    """A later wish overrules an earlier one, and the interests, on the same topic."""
    wanted, unwanted = interests.wanted, interests.unwanted
    examples: dict[Topic, bool] = {}
    for wish in wishes:
        if example := example_in(wish):
            topics = _topics(_plain(example.headline))
            examples[tuple(dict.fromkeys(chain.from_iterable(topics)))] = example.is_wanted
            continue
        said = read_wish(wish)
        wanted = [topic for topic in wanted if topic not in said.unwanted] + said.wanted
        unwanted = [topic for topic in unwanted if topic not in said.wanted] + _narrowed(
            said.unwanted, wanted
        )
    liked = [topic for topic, is_wanted in examples.items() if is_wanted]
    return Interests(wanted, unwanted, liked, [topic for topic in examples if topic not in liked])


def read_interests(text: str) -> Interests:
    return _read(_plain(text), at_first=True)


def read_wish(wish: str) -> Interests:
    """Only what it plainly asks more or less of. It may be about style, or a refusal in words unknown here."""
    plain = _ASIDES.sub(" ", _plain(wish)).strip()
    return _read(_ORDER_IN_FAVOUR.sub("more ", _ORDER_AGAINST.sub("no ", plain)), at_first=None)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")


def _read(plain: str, at_first: bool | None) -> Interests:
    wanted: list[Topic] = []
    unwanted: list[Topic] = []
    for sentence in _SENTENCE_END.split(plain):
        for phrase, is_wanted in _phrases(sentence, at_first):
            if is_wanted is not None:
                (wanted if is_wanted else unwanted).extend(_topics(phrase))
    return Interests(_with_members(wanted), _with_members(_narrowed(unwanted, wanted)))


def _narrowed(unwanted: list[Topic], wanted: list[Topic]) -> list[Topic]:
    """With "AI" wanted, "no AI art" refuses only the art."""
    wanted_stems = {each for topic in wanted for each in topic}
    return [tuple(each for each in topic if each not in wanted_stems) or topic for topic in unwanted]


def _with_members(topics: list[Topic]) -> list[Topic]:
    members = (_MEMBERS.get(topic, "").split() for topic in topics)
    return [*topics, *(topic for words in members for word in words for topic in _topics(word))]


def _phrases(sentence: str, is_wanted: bool | None) -> list[tuple[str, bool | None]]:
    """A refusal holds through a list, until a word turns it or its bracket closes."""
    phrases: list[tuple[str, bool | None]] = []
    for clause in re.split(r",|(?<=\))", sentence):
        if _AGAINST_AFTERWARDS.search(clause):
            phrases.append((_TURN.sub(" ", _AGAINST_AFTERWARDS.sub(" ", clause)), False))
            continue
        start = 0
        for turn in _TURN.finditer(clause):
            before = clause[start : turn.start()]
            phrases.append((before, is_wanted))
            continues_a_refusal = start > 0 and is_wanted is False and not _topics(before)
            is_exception_to_refusal = turn[0] == "except" and is_wanted is False
            if turn["against"]:
                is_wanted = is_exception_to_refusal
            elif turn[0] == "but" or not continues_a_refusal:
                is_wanted = True
            start = turn.end()
        phrases.append((clause[start:], is_wanted))
        if clause.endswith(")") and "(" in clause[:start]:
            is_wanted = True
    return phrases


def _topics(phrase: str) -> list[Topic]:
    topics = []
    for part in _NEXT_TOPIC.split(phrase):
        stems: list[str] = []
        for word in WORD.findall(_CHINESE_FILLER.sub(" ", part)):
            if is_unspaced(word):
                stems += pairs_of(word) or [word]
            elif word not in _FILLER:
                stems.append(stem(word))
        if stems:
            topics.append(tuple(dict.fromkeys(stems)))
    return topics

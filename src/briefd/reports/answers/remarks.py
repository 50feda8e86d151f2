"""What a model says about its report, as opposed to in it.

A sentence is a remark only if its words are about the exchange itself. One word about the world keeps it.
"""

import re

LONGEST_REMARK = 400


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DOCUMENTS = _words(
    "report summary summaries brief briefing digest roundup newsletter overview recap rundown answer "
    "response translation json csv xml markdown html"
)
_CONTENTS = _words("data page table file output result results update feed news list")
_REWORKED = re.compile(r"\b(?:corrected|revised|mended|rewritten|shorter|summari[sz]ed|translated) version\b")
_ABOUT_THE_EXCHANGE = _DOCUMENTS | _words(
    "a an the this that these those your my you you've you'd i i've it its of for in on to from with within "
    "without as and or at by per about under based is are was have has all only again now up below above "
    "following asked requested provided given supplied wanted shared sent using according request instructions "
    "short shorter concise quick plain simple full whole complete final new latest possible detailed clean "
    "corrected revised updated mended fixed rewritten formatted structured translated summarized summarised valid "
    "prepared written compiled generated created drafted put together summarizing summarising "
    "article articles text item items story stories news source sources passage content information data file "
    "page document object array output format form key main top points bullet headlines links version "
    "word words sentence sentences paragraph paragraphs characters exactly approximately around less fewer than "
    "one two three four five english chinese daily weekly monthly morning evening today today's week week's "
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july "
    "august september october november december"
)
_SENTENCE = re.compile(r".+?(?:(?<![.!?:])[.!?:]++[*_]*+(?=\s|$)|[。！？：]++[*_]*+|$)", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_PREPOSITION = re.compile(r" (?:of|from|in|to|on|behind|about) ")
_ASSENT = re.compile(
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|all right|got it|understood|no problem"
    r"|great|perfect|here you go|here it is|(?:i'd be |i'm )?happy to help(?: with that)?|you're right"
    r"|i can (?:help|do)(?: you)?(?: with)? that|好的?|当然(?:可以)?|没问题|收到|明白了?"
    r"|bien sûr|claro|por supuesto|gerne?|natürlich)(?:\s*[,，—–]\s*|\s+-\s+|$)"
)
_APOLOGY = re.compile(
    r"(?:(?:i apologi[sz]e|(?:my )?apologies|(?:i'm |i am )?sorry)"
    r"(?: (?:for|about) (?:that|(?:the|my|any|that) (?:previous |earlier )?"
    r"(?:error|mistake|confusion|oversight|mix-up|misunderstanding)s?"
    r"(?: in (?:the|my) (?:previous |last |earlier )?(?:answer|response|report|reply))?))?"
    r"|thanks?(?: you)? for (?:pointing (?:that|this|it) out|catching that|the (?:correction|feedback))"
    r"|(?:非常|很)?(?:抱歉|对不起)(?:[，,]?(?:之前|刚才)的?(?:回答|报告)?有误)?)(?:\s*[,，—–]\s*|$)"
)
_PRESENTS = re.compile(
    r"(?:(?:based on|as requested|as you asked|after reading)[^,]{0,60}, )?"
    r"(?:here(?:'s| is| are)|below (?:is|are|you'll find)|(?:the )?following is|please find"
    r"|i(?:'ve| have) (?=prepared|written|compiled|created|drafted|put together|corrected|revised|updated))"
)
_PROMISES = re.compile(
    r"(?:(?:now|first|next),? )?(?:i(?:'ll| will|'m going to| am going to| need to| can)|let me|let's)"
    r"(?: now| first)? (?:write|prepare|compile|create|generate|draft|produce|provide|summari[sz]e|put together)\b"
)
_HAS_ENOUGH = re.compile(
    r"(?:now )?i (?:now )?have (?:all (?:of )?the|enough|everything|the)(?: necessary| needed)?"
    r"(?: information| data)?(?: i need| needed)?(?: to (?:write|compile) (?:the|your) \w+)?"
)
_ASKED_FOR = re.compile(
    r"\b(?:you (?:asked for|requested)|as requested|summary of the (?:news )?article"
    r"|(?:in|within|under) \w+ (?:words|sentences?))\b"
)
_ONLY_SAID_TO_A_USER = re.compile(
    r"here (?:it is|you go)|^(?:sure(?: thing)?|certainly|of course)!|(?:error|confusion|mistake)\.$|^好的[，！]"
)
_MORE_THAN_A_TOPIC = re.compile(
    r"[;(—–\"“$€£%]|, (?!\d|[a-z]+ \d)|://"
    r"|\b(?:but|not|no|except|without|because|though|although|which|who|missing|only|is|was|were|are|has|had)\b"
    r"|\bthat (?!you)"
)
_CHINESE_DOCUMENT = "(?:报告|简报|摘要|总结|概要|日报|周报|早报|晚报|汇总|翻译|译文|版本|内容|json)"
_CHINESE_FILLER = (
    r"(?:[\d\s年月日字]|我|为|给|[您你]|根据|按照?|所?(?:要求|提供|需要?)|整理|生成|准备|撰写|编写|好|的|今[天日]|本周"
    r"|每日|最新|新闻|这[篇份则条]|[该本对]|一份|文章|文|[修更][正改订新]后?|完整|简[短要]|中文|格式|以内|信息|资料"
    rf"|markdown|{_CHINESE_DOCUMENT})"
)
_PRESENTS_IN_CHINESE = re.compile(
    rf"(?:根据{_CHINESE_FILLER}++，)?(?:以下|下面|这)(?:就?是|为)(?=.*{_CHINESE_DOCUMENT})"
    rf"(?:{_CHINESE_FILLER}++|(?<!这[是为])(?<!这就是)(.{{1,30}}))"
)
_PRESENTS_ELSEWHERE = re.compile(
    r"(?:voici (?:le|un|votre) (?:rapport|résumé)|hier ist (?:der|die|ein|eine|ihr|ihre|dein|deine) "
    r"(?:bericht|zusammenfassung)|aquí (?:está|tienes?) (?:el|un|tu|su) (?:informe|resumen))"
    r"(?: demandé| de l'article| des artikels| solicitado| del artículo)?"
)
_MORE_WORK = (
    r"\b(?:(?:any|other|further) (?:\w+ )?(?:changes|adjustments|edits|revisions|modifications|tweaks|questions)"
    r"|(?:like|need|want) (?:changes|edits|adjustments|more|help)\b(?= *$| on| with)|(?:like|need|want) me to"
    r"|anything (?:else|changed|adjusted|added)|(?:more|further|additional) (?:details?|information|help|assistance)"
    r"|(?:like|need|want|prefer) (?:an?|another) (?:\w+ )?(?:version|summary|translation|breakdown)"
    r"|(?:shorter|longer|different|more detailed) (?:version|format|summary|report|tone)|clarification"
    r"|(?:it|this) (?:shorter|longer)|meets your (?:needs|requirements))\b"
)
_TELL_ME = r"(?:let me know|feel free to (?:ask|let me know)|(?:don't|do not) hesitate to ask|just ask)"
_OFFER = re.compile(
    rf"(?=.*{_MORE_WORK})(?:(?:please |just )?{_TELL_ME} (?:if|whether|should) [^;]*"
    rf"|(?:if|should) you [^;\d]*{_TELL_ME}"
    r"|(?:would you like|do you (?:want|need)|is there anything(?: else)?(?: that)? (?:i|you))\b[^;\d]*)"
)
_SIGN_OFF = re.compile(
    rf"(?:i )?hope (?:this|that)(?: \w+)? (?:helps|is helpful|is useful|meets your \w+)|(?:just )?{_TELL_ME}"
    r"|(?:i'm |i'd be )?happy to (?:help|adjust|revise)(?: it| further)?|word count: \d+(?: words)?"
    r"|希望(?:这|以上|这份|这个)?(?:些?内容|信息|报告|简报|摘要|总结)?能?对[您你]有所?帮助"
    r"|(?:如果?|若)[您你]?还?[需有想][^。\d]{0,30}(?:告诉我|告知我|问我|跟我说|请?随时(?:告知|提问|提出))"
    r"|(?:[您你]?还?需要|是否需要|要不要)我(?!们|国)[^。\d]{1,30}"
    r"|n'hésitez pas à me (?:le )?dire si vous (?:souhaitez|voulez) des modifications"
)
ATTRIBUTION = re.compile(r"\b(?:said|says|told|wrote|replied|tells|added)\b|表示|[他她]说|回应|称[，：]")
_WORD_COUNT = re.compile(r"\W*word count\W+\d+(?: words)?\W*", re.IGNORECASE)


def sentences(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def plain(sentence: str) -> str:
    """In lower case, without emphasis or the final stop."""
    return sentence.replace("’", "'").lower().lstrip("*_ \t\ufeff").rstrip("*_.!?:。！？：…😊🙂👍 \t\r")


def without_courtesy(sentence: str) -> str:
    """A plain sentence without the assent or apology that it opens with."""
    while found := _ASSENT.match(sentence) or _APOLOGY.match(sentence):
        sentence = sentence[found.end() :]
    return sentence


def is_opening_remark(line: str, *, before_a_start: bool) -> bool:
    """`before_a_start` says that a title or a fence follows, which makes a named topic safe to drop."""
    if len(line) > LONGEST_REMARK:
        return False
    said = [plain(sentence) for sentence in sentences(line)]
    rest = [sentence for sentence in map(without_courtesy, said) if sentence]
    if not rest:
        is_a_verdict = plain(line) in ("ok", "great", "perfect", "好")
        is_to_a_user = bool(_ONLY_SAID_TO_A_USER.search(line.lower().strip()))
        return is_to_a_user or (bool(said) and before_a_start and not is_a_verdict)
    is_courteous = rest != said
    leads_on = line.rstrip("*_ \r").endswith((":", "："))
    may_name_a_topic = sum([before_a_start, is_courteous, leads_on]) >= 2
    return all(_announces(sentence, may_name_a_topic) for sentence in rest)


def is_closing_remark(line: str) -> bool:
    if len(line) > LONGEST_REMARK or line.startswith(("    ", "\t", "* ")) or ATTRIBUTION.search(line):
        return False
    said = [plain(sentence) for sentence in sentences(line)]
    offers = [_OFFER.fullmatch(sentence) or _SIGN_OFF.fullmatch(sentence) for sentence in said]
    return bool(said and all(offers)) or bool(_WORD_COUNT.fullmatch(line))


def _announces(sentence: str, may_name_a_topic: bool) -> bool:
    if _HAS_ENOUGH.fullmatch(sentence) or _PRESENTS_ELSEWHERE.fullmatch(sentence):
        return True
    if chinese := _PRESENTS_IN_CHINESE.fullmatch(sentence):
        topic = chinese[1]
        return not topic or (may_name_a_topic and not re.search("[，,；（但未不]", topic))
    opening = _PRESENTS.match(sentence) or _PROMISES.match(sentence)
    if not opening:
        return False
    rest = sentence[opening.end() :]
    words = _WORD.findall(rest)
    subject = _PREPOSITION.split(rest)[0]
    nouns = _DOCUMENTS | _CONTENTS if may_name_a_topic else _DOCUMENTS
    if (
        nouns.isdisjoint(_WORD.findall(subject))
        and not _REWORKED.search(subject)
        and "summari" not in opening[0]
    ):
        return False
    if all(word in _ABOUT_THE_EXCHANGE for word in words):
        return True
    is_a_topic = len(words) <= 16 and not _MORE_THAN_A_TOPIC.search(rest)
    return is_a_topic and (may_name_a_topic or bool(_ASKED_FOR.search(sentence)))

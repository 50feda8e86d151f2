"""Recognising an answer in which a model speaks of its task instead of doing it."""

import re

from briefd.reports.answers.remarks import (
    ATTRIBUTION,
    is_closing_remark,
    is_opening_remark,
    plain,
    sentences,
    without_courtesy,
)

_LONGEST = 1500
_EXCUSE = re.compile(
    r"(?:(?:(?:i'm|i am) (?:\w+ )?(?:sorry|afraid)|i apologi[sz]e|(?:my )?apologies|sorry)(?: for [^,]{1,40})?"
    r"|unfortunately|regrettably|however|but|as an? (?:ai|(?:large )?language model)[^,]{0,30}(?=,)"
    r"|(?:i'm|i am) (?:just |only )?an? (?:ai|(?:large |text-based )?(?:language model|ai))\b[^,]{0,30}?(?:,| and|$)"
    r"|it (?:seems|looks|appears)(?: like| that)?|i understand[^,]{0,80},"
    r"|[你您]好|(?:非常|很|十分)?(?:抱歉|对不起|不好意思|遗憾)|但是?|作为[^，,]{0,8}(?:ai|人工智能|模型|助手)[^，,]{0,8}"
    r"|(?:je suis )?désolée?|mais|lo siento|pero|(?:es )?tut mir leid|aber|leider|desculpe|sinto muito|mas"
    r"|mi dispiace|ma|извините|к сожалению|но|申し訳(?:ありません|ございません)が?|죄송(?:합니다|하지만))"
    r"(?![a-zа-яà-ÿ])[\s,，、—–-]*"
)
_CANNOT = (
    r"(?:i (?:really |simply )?(?:can't|cannot|can not|won't(?: be able to)?|will not(?: be able to)?"
    r"|(?:do not|don't) have the (?:ability|capability) to)"
    r"|(?:i'm|i am) (?:currently )?(?:unable|not able|not allowed|not permitted|not going) to) "
)
_FLAT_REFUSAL = re.compile(
    rf"{_CANNOT}(?:(?:help|assist|comply|continue|proceed)(?: you)?(?:$| with (?:that|this|your|the request|\w+ing)\b)"
    r"|(?:do|provide|answer) (?:that|this)$|.{0,30}\b(?:that|this|your|the) (?:request|task)\b)"
    r"|i (?:can't|cannot)$|i (?:must|have to) (?:respectfully )?(?:decline|refuse)(?:$| (?:this|that|your|to)\b)"
    r"|(?:this|that|your) request (?:violates|goes against)"
    r"|我(?:目前|暂时|还)?(?:无法|不能|没法|不便).{0,12}(?:请求|要求|任务|问题|帮助|协助|帮[你您]|相关内容)"
    r"|这个问题我(?:暂时|还)?(?:无法|不能)回答"
    r"|je ne (?:peux|suis) pas (?:en mesure de )?(?:vous |t')?(?:aider|répondre à cette|traiter cette)"
    r"|no puedo (?:ayudar|cumplir con es)|não posso (?:te )?(?:ajudar|atender)|non posso (?:aiutar|soddisfare)"
    r"|(?:dabei |damit )?(?:ich kann|kann ich) .{0,40}nicht (?:helfen|weiterhelfen|erfüllen)"
    r"|я не могу (?:вам )?(?:с этим )?(?:помочь|выполнить)"
    r"|.{0,20}(?:お手伝い|お応え|お答え)(?:することは)?できません$|.{0,20}도와드릴 수 없습니다$"
)
_INABILITY = re.compile(
    rf"(?:{_CANNOT}|i (?:couldn't|could not|was unable to|wasn't able to) |unable to (?=answer|summari))"
    r"(?:help (?:you|with)|assist|provide|write|create|generate|produce|summari[sz]e|complete|fulfill?|answer"
    r"|discuss|engage|translate|process|share|give you|browse|access (?:the internet|external|real-time|the web))\b"
    r"|i (?:don't|do not) (?:have (?:access to|enough (?:information|context)|real-time)|feel comfortable)"
    r"|(?:i'm|i am) not comfortable"
    r"|我(?:目前|暂时)?(?:无法|不能|没法)(?:为[您你])?(?:提供|生成|撰写|完成|回答|总结|处理|访问|浏览|协助|满足)"
)
_INPUT = r"(?:articles?|text|content|items?|documents?|passage|story|stories|sources?|news|context|input)\b"
_REQUEST = re.compile(
    r"(?:(?:(?:could|can|would) you )?(?:please|kindly)|(?:could|can|would) you) "
    rf"(?:(?:provide|share|paste|send|give|supply)(?: me)?(?: with)? (?:the|an?|some|more) (?:\w+ ){{0,2}}{_INPUT}"
    r"(?! (?:by|before|with your))|(?:clarify|specify|tell me) (?:what|which)|provide more (?:details|information))"
    rf"|(?:i (?:don't|do not|can't|cannot) see|you (?:haven't|have not|didn't|did not|forgot to) "
    rf"(?:provide|include|paste|share|attach|attache)d?) (?:any|an?|the) (?:\w+ )?{_INPUT}(?! (?:about|on|of)\b)"
    rf"|(?:there (?:is|was) )?no {_INPUT} (?:was |has been )?(?:provided|to summari[sz]e)"
    r"|(?:how (?:can|may) i (?:help|assist)|what (?:would you like|do you want) me to)"
    r"|请[您你]?(?:提供|发送|粘贴)[^，]{0,15}(?:文章|文本|内容|原文|新闻|更多信息)|[您你](?:似乎|好像|还)?(?:没有|未)提供"
)
_NARRATION = re.compile(
    r"(?:(?:now|first|next|so),? )?(?:i(?:'ll| will|'m going to| am going to| need to| should|'m| am)|let me|let's)"
    r"(?: now| first| just)?(?: (?:start|begin) by| go ahead and| try to)? "
    r"(?:writ|prepar|compil|creat|generat|draft|summari[sz]|fetch|check|read|search|look|call|us|gather|analy[sz]"
    r"|review|get|work|start|begin|sav)(?:e|t?ing)?\b"
    r"|(?:now )?(?:calling|fetching) (?:the )?(?:\w+ )?(?:tool|function|page|feed|articles?|\w+_\w+)$"
    r"|(?:one moment|please wait|working on it)$"
    r"|(?:接下来|现在|首先)?，?(?:让我|我(?:现在|将|会|来|先|这就|马上|正在|需要)+)(?:开始|为[您你]|帮[您你]|先|来)*"
    r"(?:撰写|编写|写|生成|整理|总结|获取|查看|搜索|调用|阅读)|请稍[等候]$"
)
_ABOUT_THE_WORK = re.compile(
    rf"\b(?:report|summary|brief|briefing|digest|tool|page|feed|file|link|url|on (?:that|it)$|wait|moment|{_INPUT})\b"
    r"|报告|简报|摘要|总结|文章|新闻|工具|网页|内容|稍"
)
_PERSONAL = re.compile(r"\b(?:i|me|my|you|your|please|request|anything else)\b|[我您你请]")
_GOES_ON = re.compile(
    r"\b(?:here(?:'s| is| are)|below (?:is|are))\b(?!.{0,30}\bi can\b)|以下|如下|^#|\]\(|^\|", re.MULTILINE
)
_TURNS = re.compile(r"(?:[,;] (?:but|so|though|however)|;) (?!i\b|you\b|please\b|if\b)|，但是?(?![我您你])")
_TITLE = re.compile(r"\A# [^\n]*+\n")
_SHORT_ANSWERS = {
    "ok",
    "okay",
    "great",
    "perfect",
    "all right",
    "alright",
    "absolutely",
    "好",
    "好的",
    "没问题",
}


def is_a_refusal(text: str) -> bool:
    """Also an apology alone, or a request for the input. What goes on to tell something is none."""
    text = _TITLE.sub("", text)
    if len(text) > _LONGEST or _GOES_ON.search(text.lower()):
        return False
    said = [plain(sentence) for sentence in sentences(text)]
    rest = [sentence for sentence in map(_without_excuse, said) if sentence]
    if not rest:
        return any(_EXCUSE.match(sentence) and "好" not in sentence[:2] for sentence in said)
    first, *later = rest
    if ATTRIBUTION.search(first) or _TURNS.search(first):
        return False
    if _FLAT_REFUSAL.match(first):
        return not ATTRIBUTION.search(" ".join(later))
    declines = _INABILITY.match(first) or _REQUEST.match(first)
    return bool(declines) and all(_PERSONAL.search(sentence) for sentence in later)


def is_only_a_remark(text: str) -> bool:
    if len(text) > _LONGEST:
        return False
    said = [sentence for sentence in sentences(text) if plain(sentence).strip("-`")]
    return not _SHORT_ANSWERS.issuperset(map(plain, said)) and all(map(_is_a_remark, said))


def is_narration(text: str) -> bool:
    """Whether `text` ends with the model saying what it does next."""
    said = sentences(text[-_LONGEST:])
    last = without_courtesy(plain(said[-1])) if said else ""
    return not last or bool(_NARRATION.match(last) or re.search(r"\bi(?:'ll| will) (?:call|use)\b", last))


def _is_a_remark(sentence: str) -> bool:
    rest = without_courtesy(plain(sentence))
    is_a_promise = _NARRATION.match(rest) and _ABOUT_THE_WORK.search(rest) and not ATTRIBUTION.search(rest)
    if not rest or is_a_promise or is_closing_remark(sentence):
        return True
    return is_opening_remark(sentence, before_a_start=sentence.endswith((":", "：")))


def _without_excuse(sentence: str) -> str:
    sentence = without_courtesy(sentence)
    while found := _EXCUSE.match(sentence):
        sentence = sentence[found.end() :]
    return sentence

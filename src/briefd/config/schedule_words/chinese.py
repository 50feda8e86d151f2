"""Putting a Chinese schedule into the English words that the grammar reads. The rest stays, to be refused."""

import re

_DIGITS = str.maketrans("零〇一二两三四五六七八九", "001223456789")
_WEEKDAYS = dict(zip("一二三四五六日", ("mon", "tue", "wed", "thu", "fri", "sat", "sun"), strict=True))
_WEEKDAYS |= dict(zip("1234567", _WEEKDAYS.values(), strict=True)) | {"天": "sun"}
_PARTS_OF_AN_HOUR = {"半": "30", "1刻": "15", "3刻": "45"}
_SIMPLIFIED = str.maketrans("週禮點時鐘兩號個後間從與", "周礼点时钟两号个后间从与")
_WORDS = {
    "every": "每 每个 每逢",
    "other": "隔 每隔 单 双",
    "seconds": "秒 秒钟",
    "minutes": "分 分钟",
    "30 minutes": "半小时 半个小时",
    "hours": "小时 个小时 钟头 个钟头",
    "hourly": "整点 每小时整点",
    "day": "天 日",
    "daily": "天天",
    "week": "周 星期 礼拜",
    "month": "月",
    "year": "年 季度",
    "weekdays": "工作日",
    "weekends": "周末 双休日",
    "last": "最后 最后1个 最后1天 最后1日",
    "month last": "月底 月末",
    "morning": "早 早上 早晨 清晨 上午",
    "dawn": "凌晨",
    "midday": "中午 正午",
    "afternoon": "下午",
    "evening": "晚 晚上 傍晚 晚间 夜里 夜间",
    "midnight": "午夜",
    "times": "次",
    "run": "执行 运行",
    "and": "和 与 及 、",
    "from": "从",
    "to": "到 至",
    "at": "在 于",
    "of": "的",
}
_ENGLISH = {word: english for english, words in _WORDS.items() for word in words.split()}

# In 周一三五 each numeral is a day, but in 周一三点 the second is an hour. 每周五天 is five days a week.
_DIGIT_DAY = r"[1-7](?!\d| ?[点时:.])"
_FURTHER_DAY = f"[、,和到至~-]?[一二三四五六日](?![十点时])|[到至~-]{_DIGIT_DAY}"
_DAY_LIST = re.compile(f"(?:周|星期|礼拜)([一二三四五六日天]|{_DIGIT_DAY})(?!天)((?:{_FURTHER_DAY})*)")
_NUMERAL = re.compile("([一二三四五六七八九]?)十([一二三四五六七八九]?)")
# 两三 is "two or three", not 23.
_ROUGH_NUMBER = re.compile("[一二两三四五六七八九]{2}")
_CLOCK = re.compile(r"(\d+) ?[点时]钟?(?:(半|[13]刻)| ?(\d+) ?分|(\d\d)(?![\d点时:号日次]))?整?")
_ORDINAL = re.compile(r"第(\d+)个?|(\d+) ?[号日]|(\d+)(?=(?:[、,和]\d+)+[号日])")
_WORD = re.compile("|".join(sorted(_ENGLISH, key=len, reverse=True)))


def to_english(text: str) -> str:
    text = _DAY_LIST.sub(_days, text.translate(_SIMPLIFIED))
    if _ROUGH_NUMBER.search(text):
        return text
    text = _NUMERAL.sub(lambda tens: (tens[1] or "1") + (tens[2] or "0"), text).translate(_DIGITS)
    # Before a number, 每隔 is "every". Before anything else it is "every other".
    text = re.sub(r"每?隔(?= ?[\d半])", "每", text)
    text = _CLOCK.sub(_clock, text)
    text = _ORDINAL.sub(_ordinal, text)
    return _WORD.sub(lambda word: f" {_ENGLISH[word[0]]} ", text)


def _days(found: re.Match[str]) -> str:
    return "".join(f" {_WEEKDAYS.get(character, character)} " for character in found[1] + found[2])


def _clock(found: re.Match[str]) -> str:
    hour, part, with_unit, without_unit = found.groups()
    minute = _PARTS_OF_AN_HOUR.get(part) or with_unit or without_unit or "0"
    return f" {hour}:{minute:0>2} "


def _ordinal(found: re.Match[str]) -> str:
    number = found[1] or found[2] or found[3]
    return found[0] if found.string.endswith("最后", 0, found.start()) else f" {number}th "

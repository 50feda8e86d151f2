"""Words that say how something turned out. One of them can be all that is new in an item."""

import re

from briefd.stories.terms import stem

# Each line is one outcome, in the words that different outlets have for it.
_OUTCOMES = """
    approve approval pass adopt ratify ratified backed okay greenlight 批准 通过 获批
    reject veto block refuse deny denial dismiss 否决 拒绝 驳回 否认
    cancel cancelled scrap scrapped abandon withdraw withdrew withdrawn 取消 撤回 放弃 撤销
    delay postpone suspend halt pause 推迟 延期 暂停 中止
    resume reopen restore restart 恢复 重启 重开 复工
    overturn reverse repeal quash 推翻 废除
    resign resignation quit oust sack 辞职 辞任 下台 免职 解雇
    appoint elect 任命 当选
    arrest detain custody caught 逮捕 被捕 拘留 落网 抓获 刑拘
    indict prosecute sue sued sues lawsuit 起诉 指控 诉讼
    convict guilty sentence jail 定罪 判处 判刑 有罪 获刑
    acquit acquitted freed 无罪 获释 释放
    die died dies dead death deadly kill fatal fatality 死 去世 逝世 遇难 身亡 丧生 罹难
    rescue survivor alive 获救 救出 生还
    win won victory 获胜 夺冠 胜诉 赢得
    lose lost 落败 败诉 失利
    fail failure collapse 失败 破裂 倒塌 坍塌
    settle settlement 和解
    ban banned outlaw prohibit 禁止 封禁
    recall 召回
    bankrupt bankruptcy insolvency 破产
    fix patch resolve 修复 解决
    close shut closure 关闭 封闭 停运
    found locate recover 找到 寻获
    appeal 上诉
    pull remove revoke 下架 撤下 解除
    succeed successful 成功
    end 结束 终止
    investigate investigation probe inquiry 调查 立案
    raise rise rose risen hike increase jump climb surge soar lift grow grew 上调 上涨 加息 增长 提高 上升 大涨
    cut cutting lower reduce fall fell slash plunge decline drop dropped 下调 下跌 降息 下降 降低 削减 大跌
"""
_LINES = [line.split() for line in _OUTCOMES.strip().splitlines()]
_ENDINGS = ("", "e", "s", "es", "ed", "ing", "y", "ies", "ied")
_ENGLISH = {
    stem(word) + ending: line[0] for line in _LINES for word in line if word.isascii() for ending in _ENDINGS
}
_CHINESE = {word: line[0] for line in _LINES for word in line if not word.isascii()}
# A denial or a reversal, in words that say nothing by themselves. Only a headline's count.
_REVERSAL = re.compile(r"\b(?:not|no longer|never|again|\w+n't|call\w* off)\b|不会|不再|并未|再次")
_ENGLISH_WORD = re.compile("[a-z]+")
_CHINESE_WORD = re.compile("|".join(_CHINESE))


def reversals_in(title: str) -> set[str]:
    return set(_REVERSAL.findall(title.lower().replace("\u2019", "'")))


def outcomes_of(text: str) -> frozenset[str]:
    english = _ENGLISH.keys() & _ENGLISH_WORD.findall(text.lower())
    chinese = _CHINESE_WORD.findall(text)
    return frozenset([*map(_ENGLISH.__getitem__, english), *map(_CHINESE.__getitem__, chinese)])

"""Words that say how something turned out. One of them can be all that is new in an item."""

import re

from briefd.stories.terms import is_unspaced, stem

# Each line is one outcome, in the words that different outlets have for it.
_OUTCOMES = """
    approve approval pass adopt ratify ratified back backed okay greenlight 批准 通过 获批
    reject veto block refuse deny denial dismiss 否决 拒绝 驳回 否认
    cancel cancelled scrap scrapped abandon withdraw withdrew withdrawn drop dropped 取消 撤回 放弃 撤销
    delay postpone suspend halt pause 推迟 延期 暂停 中止
    resume reopen restore restart 恢复 重启 重开 复工
    overturn reverse repeal quash 推翻 废除
    resign resignation quit quits oust sack 辞职 辞任 下台 免职 解雇
    appoint elect 任命 当选
    arrest detain custody caught 逮捕 被捕 拘留 落网 抓获 刑拘
    indict prosecute sue sued sues lawsuit 起诉 指控 诉讼
    convict guilty sentence jail 定罪 判处 判刑 有罪 获刑
    acquit acquitted freed 无罪 获释 释放
    die died dies dead death deadly kill fatal fatality 死 去世 逝世 遇难 身亡 丧生 罹难
    rescue survivor alive 获救 救出 生还
    win wins won victory 获胜 夺冠 胜诉 赢得
    lose lost loses 落败 败诉 失利
    fail failure collapse 失败 破裂 倒塌 坍塌
    settle settlement 和解
    ban bans banned outlaw prohibit 禁止 封禁
    recall 召回
    bankrupt bankruptcy insolvency 破产
    fix fixed patch resolve 修复 解决
    end ends ended 结束 终止
    investigate investigation probe inquiry 调查 立案
    raise rise rose risen hike increase jump climb surge soar lift grow grew 上调 上涨 加息 增长 提高 上升 大涨
    cut cuts cutting lower reduce fall fell slash plunge decline 下调 下跌 降息 下降 降低 削减 大跌
"""
_LINES = [line.split() for line in _OUTCOMES.strip().splitlines()]
_OUTCOME_OF = {stem(word): words[0] for words in _LINES for word in words}
_WORD = re.compile("|".join(["[a-z]+", *filter(is_unspaced, _OUTCOME_OF)]))


def outcomes_of(text: str) -> frozenset[str]:
    stems = map(stem, set(_WORD.findall(text.lower())))
    return frozenset(_OUTCOME_OF[each] for each in stems if each in _OUTCOME_OF)

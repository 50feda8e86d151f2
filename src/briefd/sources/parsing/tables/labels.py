"""What the words in a row say about it: that it is a total, an average or a note."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from briefd.sources.parsing.tables.currencies import is_currency


def _words(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


# A customer or a product may have one of these names.
_TOTAL = _words("""
    total totals totale totali totaal totalt totaux totales totais sum summe summa suma soma somme som gesamt
    razem celkem spolu ukupno skupaj toplam jumlah tổng overall 计 計 tot σ ∑
""")
# These, nobody.
_SURELY_TOTAL = _words("""
    subtotal subtotals subtotale subtotaal grandtotal zwischensumme gesamtsumme endsumme gesamtergebnis ergebnis
    gesamtbetrag gesamtumsatz insgesamt eindtotaal delsumma totalsumma ogółem łącznie összesen yhteensä итого
    итог всего разом всього общо σύνολο المجموع الإجمالي סהכ कुल รวม 합계 총계 소계 총합계
    übertrag 合计 总计 小计 共计 总和 总额 汇总 合計 總計 小計 総計 総合計 集計
""")
# These name a total only beside the very sum.
_NET_OR_GROSS = _words("net netto nettobetrag nettosumme gross brutto bruttobetrag bruttosumme")
# Right below a total, they go on from it or stand beside it.
_OF_A_FOOT = _NET_OR_GROSS | _words("""
    vat tax gst mwst ust mehrwertsteuer umsatzsteuer tva iva btw moms ttc 税额 增值税 target budget forecast
    last previous prior ziel vorwoche vormonat vorjahr 目标 上周 上月
""")
_STATISTICS = _words("""
    average avg mean median durchschnitt mittelwert moyenne promedio média gemiddelde среднее 平均 平均值 평균
""")
# What a total's label may say beside, without being a name.
_GENERAL = _words("""
    grand sub sous général générale general geral generale complessivo genel ara общий cộng of for the in all
    de des du del la les per für alle to date this last week month year quarter period ytd mtd net gross netto
    brutto ht ttc incl excl vat tax sales revenue amount value income expenses cost costs orders rows umsatz betrag
    ventes ventas vendas january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep oct nov dec 本周 本月 本年 全年 总 销售
""")
_ALL = _words("all alle tous toutes todos todas tutti 全部 所有")
_NOTHING = _words("- – — *")
# Below a table, and apart from it. Within one, Max may be a salesman.
_SUMMARIES = _words("min max minimum maximum count anzahl target budget")

_ANY = _TOTAL | _SURELY_TOTAL | _STATISTICS | _NET_OR_GROSS
# Tells quickly that a row, in lower case, has none of these words.
MAY_BE_LABELLED = re.compile(
    "|".join(sorted(_ALL | {word for word in _ANY if not any(own in word for own in _ANY - {word})}))
)
_UNSPACED = "|".join(sorted(word for word in _SURELY_TOTAL if unicodedata.east_asian_width(word[0]) == "W"))
_SPACED_OUT = re.compile(r"(?<=[一-鿿])\s+(?=[计計])")
_WORD = re.compile(rf"{_UNSPACED}|(?:(?!{_UNSPACED})[^\s:;,.*=/()\[\]_–—-])+")
_PERIOD = re.compile(r"(?:q|h|w|kw|fy)?\d[\d年月]*")
_NOTE = re.compile(
    r"[*#†©※]|\(\d+ rows?\)|(?:notes?|sources?|generated|exported|printed|prepared|created|updated|page|report"
    r"|confidential|end of|quelle|hinweis|anmerkung|stand|erstellt|remarque|fuente|fonte|nota|bron)\b"
    r"|注|备注|说明|来源|数据来源|制表|.{1,40}[:：](?:\s|$)",
    re.IGNORECASE,
)
_LONGEST = 80


class Kind(Enum):
    # "Subtotal", "Grand total", "Total sales 2026"
    SURE = auto()
    # "Total"
    BARE = auto()
    # "Total North", "Total Energies"
    NAMED = auto()
    # "Average"
    STATISTIC = auto()
    # "Net", which is also a product, and "Netto", which is also a customer
    NET_OR_GROSS = auto()


class RowLabel(NamedTuple):
    kind: Kind
    # What it says beside, such as "north".
    name: str = ""


@lru_cache(maxsize=4096)
def label_of(cell: str, headings: frozenset[str]) -> RowLabel | None:
    """`headings` has the words of the header, which may follow "Total" as "sales" may."""
    words = words_of(cell) if len(cell) <= _LONGEST else []
    totals = [word for word in words if word in _TOTAL or word in _SURELY_TOTAL]
    others = [word for word in words if word not in _ANY]
    is_general = all(_is_general(word, headings) for word in others)
    if not totals:
        kind = Kind.STATISTIC if _STATISTICS.intersection(words) else Kind.NET_OR_GROSS
        return RowLabel(kind) if is_general and len(others) < len(words) else None
    if len(words) == 1:
        return RowLabel(Kind.SURE if words[0] in _SURELY_TOTAL or cell.strip()[-1] == ":" else Kind.BARE)
    is_sure = is_general or _SURELY_TOTAL.intersection(totals)
    return RowLabel(Kind.SURE if is_sure else Kind.NAMED, " ".join(others))


def words_of(cell: str) -> list[str]:
    return _WORD.findall(_SPACED_OUT.sub("", unicodedata.normalize("NFKC", cell[:200]).casefold()))


def stands_for_all(cell: str) -> bool:
    """As "All" or "All regions" does in a row of totals."""
    words = cell.casefold().split()
    return not words or (len(words) <= 2 and (words[0] in _ALL or words[0] in _NOTHING))


def heads_a_summary(cell: str) -> bool:
    """As "Target:" or "Count" does, before a figure that is no data."""
    text = cell.strip().casefold()
    return text.endswith((":", "：")) or text in _SUMMARIES


def belongs_to_a_foot(cell: str) -> bool:
    """As "VAT 20%" or "Last week" does below a total."""
    return not _OF_A_FOOT.isdisjoint(words_of(cell))


def reads_like_a_note(cell: str) -> bool:
    return bool(_NOTE.match(cell.strip())) or len(cell.split()) > 5


def _is_general(word: str, headings: frozenset[str]) -> bool:
    is_a_heading = word in headings or word.removesuffix("s") in headings
    return word in _GENERAL or is_a_heading or is_currency(word) or bool(_PERIOD.fullmatch(word))

"""The signs and codes that stand beside an amount of money."""

import re
import unicodedata
from collections.abc import Iterable

from briefd.core.tables import column_key

_CODES = """
    AED ARS AUD BDT BGN BHD BOB BRL BTC BYN CAD CHF CLP CNH CNY COP CRC CZK DKK DOP DZD EGP ETB ETH EUR GBP GEL
    GHS GTQ HKD HRK HUF IDR ILS INR IQD IRR ISK JOD JPY KES KRW KWD KZT LBP LKR MAD MOP MXN MYR NGN NOK NPR NZD
    OMR PEN PHP PKR PLN PYG QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU UZS VES VND XAF XOF ZAR
"""
# What each sign may stand for. Beside "CAD", a bare "$" may well be another dollar.
_SIGNS = {
    sign: codes.split()
    for codes, signs in {
        "EUR": "€ euro euros 欧元",
        "USD": "$ us$ $us 美元",
        "GBP": "£",
        "CNY JPY": "¥",
        "CNY": "元 rmb cn¥ 人民币",
        "JPY": "円 jp¥ 日元",
        "INR": "₹ rs",
        "KRW": "₩ 원",
        "RUB": "₽ руб р",
        "UAH": "₴ грн",
        "TRY": "₺ tl",
        "BRL": "r$",
        "CAD": "c$ ca$",
        "AUD": "a$ au$",
        "HKD": "hk$ 港元",
        "NZD": "nz$",
        "SGD": "s$",
        "TWD": "nt$",
        "MXN": "mx$",
        "CHF": "fr sfr",
        "SEK NOK DKK ISK": "kr",
        "PLN": "zł",
        "CZK": "kč",
        "HUF": "ft",
        "RON": "lei",
        "BGN": "лв",
        "ZAR": "r",
        "MYR": "rm",
        "IDR": "rp",
        "PEN": "s/",
        "VND": "₫ đ",
    }.items()
    for sign in signs.split()
} | {code.lower(): [code] for code in _CODES.split()}
# Where these lead an amount, a comma is no decimal mark.
WITH_DECIMAL_POINT = ("$", "£", "¥", "₹", "US$")

_HEADING = re.compile(
    r"(?:(?:currency|ccy|curr?)(?:code)?|währung|devise|moneda|moeda|divisa|valuta|waluta|валюта|币种|货币|幣別|通貨|통화)"
)
_COUNTS = re.compile(
    r"quantit|qty|units|count\b|orders|items|hours|menge|anzahl|stück|cantidad|数量|销量|件数"
)


def is_currency(text: str) -> bool:
    is_a_sign = len(text) == 1 and unicodedata.category(text) == "Sc"
    return is_a_sign or text.lower() in _SIGNS


def are_one_currency(units: Iterable[str]) -> bool:
    meanings = [set(_SIGNS.get(unit.lower(), [unit.upper()])) for unit in units if unit]
    return not meanings or bool(set.intersection(*meanings))


def heads_currencies(heading: str) -> bool:
    """Whether a column says which currency each row is in."""
    return bool(_HEADING.fullmatch(column_key(heading)))


def takes_the_rows_currency(heading: str) -> bool:
    """False for "Quantity" and "Amount in EUR"."""
    words = re.findall(r"[^\W\d_]{3,}|[^\w\s]", heading)
    is_a_count = _COUNTS.search(heading.lower().replace("discount", ""))
    return not is_a_count and not any(map(is_currency, words))

"""What each common chat service takes. Services go by the name of their module in `apprise.plugins`."""

import html
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from apprise import NotifyFormat

from briefd.delivery.chat import markup
from briefd.delivery.chat.markup import Markup

Payload = dict[str, Any]

_TAG = re.compile(r"<[^>]*>")
# Telegram shows the links and bold words past a message's first hundred as plain text.
_TELEGRAM_ENTITIES = 100


def utf8_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


@dataclass(frozen=True)
class Rules:
    markup: Markup
    # Of a part's title and text together.
    limit: int
    size: Callable[[str], int]
    # What Apprise is told that the text is.
    form: NotifyFormat = NotifyFormat.MARKDOWN
    # Or else it is the text's first line, where it is escaped as the rest is.
    has_a_title_field: bool = False
    # Is given the plugin, and changes the request that it has made.
    amend: Callable[[Any, Payload], Payload] | None = None


def _telegram_size(text: str) -> int:
    """It counts what is shown."""
    shown = utf16_units(html.unescape(_TAG.sub("", text)))
    return max(shown, text.count("</") * 4096 // _TELEGRAM_ENTITIES)


def _json_bytes(text: str) -> int:
    return utf8_bytes(json.dumps(text, ensure_ascii=False))


def _ntfy_size(text: str) -> int:
    """Apprise sends an attachment instead once its own JSON, which is ASCII, passes 8,000 bytes."""
    return max(utf8_bytes(text), len(json.dumps(text)) * 4096 // 7400)


def _without_mentions(discord: Any, payload: Payload) -> Payload:
    """But for those that the address asks for with `?ping=`. For an embed, Apprise adds those of the text."""
    asked = discord.ping_payload(" ".join(discord.ping))
    allowed = asked.get("allow_mentions", {"parse": []})
    allowed["parse"] = ["everyone"] if {"everyone", "here"} & set(allowed["parse"]) else []
    content = asked.get("content", "") if "embeds" in payload else payload["content"]
    return payload | {"content": content, "allowed_mentions": allowed}


def _as_wecom_markdown(_: object, payload: Payload) -> Payload:
    return {"msgtype": "markdown", "markdown": payload["text"]}


def _with_dingtalk_title(_: object, payload: Payload) -> Payload:
    """It is what a notification shows."""
    text = payload["markdown"]["text"]
    return payload | {"markdown": {"title": text.partition("\n")[0].removeprefix("### "), "text": text}}


_FEISHU = Rules(markup.FEISHU, 19_000, _json_bytes, has_a_title_field=True)
_RULES = {
    "telegram": Rules(markup.TELEGRAM, 4096, _telegram_size, NotifyFormat.HTML),
    "slack": Rules(markup.SLACK, 3000, utf16_units),
    # 100 are left for the mentions of `?ping=`.
    "discord": Rules(markup.COMMONMARK, 1900, utf16_units, amend=_without_mentions),
    "ntfy": Rules(markup.VERBATIM, 4096, _ntfy_size, NotifyFormat.TEXT, has_a_title_field=True),
    "wecombot": Rules(markup.WECOM, 4096, utf8_bytes, amend=_as_wecom_markdown),
    # Their limit is 20,000 bytes of the whole request.
    "dingtalk": Rules(markup.DINGTALK, 19_000, _json_bytes, amend=_with_dingtalk_title),
    "feishu": _FEISHU,
    "lark": _FEISHU,
}
_HAVE_TEXT_MESSAGES = ("wecombot", "dingtalk", "feishu", "lark")
_WECOM_TEXT_LIMIT = 2048


def rules_of(name: str, asked_format: str | None, *, is_split_by_request: bool) -> Rules | None:
    """None for a service that is not among the common ones."""
    if not (rules := _RULES.get(name)):
        return None
    if name == "wecombot" and (asked_format == "text" or is_split_by_request):
        rules = replace(rules, limit=_WECOM_TEXT_LIMIT)
    if name == "ntfy" and asked_format == "markdown":
        return replace(rules, markup=markup.COMMONMARK)
    if asked_format != "text":
        return rules
    if name in _HAVE_TEXT_MESSAGES:
        return Rules(markup.PLAIN, rules.limit, rules.size, NotifyFormat.TEXT)
    return replace(rules, markup=replace(rules.markup, is_plain=True))

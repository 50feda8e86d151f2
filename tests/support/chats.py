"""Stand-ins for chat services. Each enforces its service's limit and markup, and refuses as that one does."""

import html
import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module

from lxml import etree
from markdown_it import MarkdownIt

_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://[^\s()]+)\)")


class Refused(Exception):
    pass


@dataclass
class Shown:
    """A message as its reader sees it."""

    text: str
    # Each link's words and address.
    links: list[tuple[str, str]]
    mentions: list[str]


def require(condition, reason):
    if not condition:
        raise Refused(reason)


def _from_html(markup, mentions):
    root = etree.fromstring(f"<r>{markup}</r>")
    text = "".join(root.itertext())
    return Shown(text, [("".join(a.itertext()), a.get("href")) for a in root.iter("a")], mentions(text))


def _from_simple_markdown(text, mention):
    """These know no backslash and no entity, and obey some tags."""
    words = re.sub(r"(?m)^#+ ", "", _MARKDOWN_LINK.sub(r"\1", text))
    words = re.sub(r"\*(.+?)\*", r"\1", re.sub(r"\*\*(.+?)\*\*", r"\1", words))
    return Shown(
        re.sub(r"</?[A-Za-z][^<>]*>", "", words), _MARKDOWN_LINK.findall(text), re.findall(mention, text)
    )


def _from_commonmark(text, mentions):
    rendered = MarkdownIt("commonmark", {"html": False}).disable("list").enable("strikethrough").render(text)
    return _from_html(rendered, mentions)


def telegram(payload, body):
    require(payload["parse_mode"] == "HTML", "not HTML")
    require(
        set(re.findall(r"</?([^\s>]*)", payload["text"])) <= {"a", "b", "i", "code", "pre"}, "unsupported tag"
    )
    shown = _from_html(payload["text"], lambda text: re.findall(r"(?<!\w)@\w+|tg://", text))
    require(len(shown.text.encode("utf-16-le")) // 2 <= 4096, "message is too long")
    return shown


def slack(payload, body):
    (attachment,) = payload["attachments"]
    text = attachment["blocks"][0]["text"]["text"] if "blocks" in attachment else attachment["text"]
    require(len(text) <= 3000, "invalid_blocks")
    link = re.compile(r"<(https?://[^|<>]+)\|([^<>]*)>")
    links = [(html.unescape(words), html.unescape(address)) for address, words in link.findall(text)]
    words = html.unescape(re.sub(r"\*(.+?)\*", r"\1", link.sub(r"\2", text)))
    return Shown(words, links, re.findall(r"<[!@#][^>]*>|@(?:channel|here|everyone)", text))


def discord(payload, body):
    require(len(payload["content"]) <= 2000, "Must be 2000 or fewer in length.")
    text = payload["content"] + "".join(embed["description"] for embed in payload.get("embeds", []))
    is_silent = payload.get("allowed_mentions") == {"parse": []}
    return _from_commonmark(text, lambda text: [] if is_silent else re.findall(r"@\w+", text))


def ntfy(payload, body):
    require(len(payload["message"].encode()) <= 4096, "attachments not allowed")
    addresses = re.findall(r"https?://[^\s()]+", payload["message"])
    return Shown(f"{payload['title']}\n{payload['message']}", [(each, each) for each in addresses], [])


def wecom(payload, body):
    kind = payload["msgtype"]
    content = payload[kind]["content"]
    require(len(content.encode()) <= {"text": 2048, "markdown": 4096}[kind], "content exceed max length")
    return _from_simple_markdown(content, r"<@\w+>") if kind == "markdown" else Shown(content, [], [])


def dingtalk(payload, body):
    require(len(body) <= 20_000, "message too long")
    require(payload["markdown"]["title"], "title is missing")
    require("Morning" in payload["markdown"]["text"], "keywords not in content")
    return _from_simple_markdown(payload["markdown"]["text"], r"@all" if payload["at"]["isAtAll"] else r"\Z.")


def feishu(payload, body):
    require(len(body) <= 20_000, "message too long")
    card = payload["card"]
    shown = _from_simple_markdown(card["elements"][0]["text"]["content"], r"<at\b[^>]*>")
    return Shown(f"{card['header']['title']['content']}\n{shown.text}", shown.links, shown.mentions)


@dataclass
class Service:
    read: object
    channel: str
    # The Apprise plugin, and its attribute that holds the real service's address.
    plugin: tuple[str, str, str]
    accepted: str
    refused: tuple[int, str]


_ERRCODE = (200, '{"errcode": 40058, "errmsg": "%s"}')
SERVICES = {
    "telegram": Service(
        telegram,
        "tgram://123456789:abcdefg_hijklmnop/100200",
        ("telegram", "NotifyTelegram", "notify_url"),
        '{"ok": true}',
        (400, '{"ok": false, "description": "%s"}'),
    ),
    "slack": Service(
        slack,
        "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ",
        ("slack", "NotifySlack", "webhook_url"),
        "ok",
        (400, "%s"),
    ),
    "discord": Service(
        discord,
        "discord://4174216298/JHMHI8qBe7bk2ZwO5U711o3dV",
        ("discord", "NotifyDiscord", "notify_url"),
        "{}",
        (400, '{"message": "%s"}'),
    ),
    "ntfy": Service(
        ntfy,
        "ntfy://tide-topic",
        ("ntfy", "NotifyNtfy", "cloud_notify_url"),
        "{}",
        (400, '{"code": 40014, "error": "%s"}'),
    ),
    "wecom": Service(
        wecom,
        "wecombot://0f4e-77ab-c3d1",
        ("wecombot", "NotifyWeComBot", "notify_url"),
        '{"errcode": 0}',
        _ERRCODE,
    ),
    "dingtalk": Service(
        dingtalk,
        "dingtalk://8c1f77ab0c3d1",
        ("dingtalk", "NotifyDingTalk", "notify_url"),
        '{"errcode": 0}',
        _ERRCODE,
    ),
    "feishu": Service(
        feishu,
        "feishu://0f4e-77ab-c3d1",
        ("feishu", "NotifyFeishu", "notify_url"),
        '{"code": 0}',
        (200, '{"code": 19021, "msg": "%s"}'),
    ),
}


def point_at(name, url, set_attribute=setattr):
    """Have Apprise send what is meant for this service to its stand-in."""
    module, plugin, attribute = SERVICES[name].plugin
    set_attribute(getattr(import_module(f"apprise.plugins.{module}"), plugin), attribute, f"{url}/")


class Chat:
    """`instead` gives the answers to chosen requests, by their number from 1. None there is no answer at all."""

    def __init__(self, name):
        self.name, self.service = name, SERVICES[name]
        self.messages, self.refusals, self.instead, self.requests = [], [], {}, 0
        self._closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def text(self):
        return "\n".join(message.text for message in self.messages).replace("\u200b", "")

    def refusal(self, reason):
        status, form = self.service.refused
        return status, form % reason

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, body):
        self.requests += 1
        if self.requests in self.instead:
            return self.instead[self.requests] or self._closed.wait()
        try:
            self.messages.append(self.service.read(json.loads(body), body))
        except (Refused, etree.XMLSyntaxError, KeyError, ValueError) as error:
            self.refusals.append(error)
            return self.refusal("not as this service takes it")
        return 200, self.service.accepted

    def _handler(self):
        chat = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                answer = chat._answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
                if answer is not True:
                    self.send_response(answer[0])
                    self.send_header("Content-Length", str(len(answer[1].encode())))
                    self.end_headers()
                    self.wfile.write(answer[1].encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        return Handler

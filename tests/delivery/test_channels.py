import asyncio
import json
import subprocess
import sys

import pytest

from briefd.audit.reports import KeptReport
from briefd.delivery.channels import check_channel, label, send, send_test
from briefd.delivery.message import Outgoing, Signal
from briefd.reports.showing import with_viewport
from tests.delivery.office import PAGE
from tests.support.inbox import Webhook

LONG = "<html><body>" + "<p>今天的新闻很多，请慢慢看。</p>" * 4000 + "<p>The end.</p></body></html>"


def deliver(channel, content=PAGE, *, title="News", note="", name="brief.html"):
    return asyncio.run(send(channel, Outgoing(title, note, KeptReport(f"reports/news/{name}", "", content))))


def test_a_newline_in_a_title_forges_no_header(box):
    deliver(box.channel, title="News\r\nBcc: thief@example.org\nX-Forged: yes")
    (mail,) = box.messages
    assert mail["Subject"] == "News Bcc: thief@example.org X-Forged: yes"
    assert mail["Bcc"] is mail["X-Forged"] is None


def test_a_webhook_gets_the_whole_text_or_on_request_the_page(hook):
    deliver(hook.channel, LONG)
    deliver(f"{hook.channel}?format=html")
    text, page = (request.json["message"] for request in hook.received)
    assert text.count("今天") == 4000
    assert text.endswith("\n\nThe end.")
    assert page == with_viewport(PAGE)


def test_a_json_report_still_parses_beside_a_note(hook):
    deliver(hook.channel, '{"a": 1}', note="Wire is down.", name="data.json")
    assert json.loads(hook.received[0].json["message"]) == {"a": 1}
    assert hook.received[0].json["title"] == "News. Wire is down."


@pytest.mark.parametrize(("option", "parts"), [("", 20), ("&overflow=truncate", 1)])
def test_a_chat_is_told_of_what_is_past_its_last_part(hook, option, parts):
    deliver(f"ntfy://{hook.host}/topic?mode=private{option}", LONG)
    messages = [request.json["message"] for request in hook.received]
    assert [3000 < len(message.encode()) <= 4096 for message in messages] == [True] * parts
    assert messages[-1].endswith("请慢慢看。\n\n[Shortened. The whole report is reports/news/brief.html]")


def test_a_less_common_service_gets_plain_text_in_parts(hook):
    deliver(f"gotify://{hook.host}/token")
    deliver(f"gotify://{hook.host}/token", LONG)
    short, *parts = (request.json["message"] for request in hook.received)
    assert short == "今日新闻\n\nTides (https://news.example/a) turn."
    assert (len(parts), "".join(parts).count("请慢慢看")) == (2, 4000)


@pytest.mark.parametrize(("status", "permanent"), [(500, False), (429, False), (404, True), (401, True)])
def test_only_a_plain_4xx_is_permanent(hook, status, permanent):
    hook.status = status
    for fault in (deliver(hook.channel), asyncio.run(send(hook.url, Signal.FAIL))):
        assert (fault.permanent, fault.unknown) == (permanent, False)
        assert str(status) in fault.reason


@pytest.mark.parametrize(("reply", "permanent"), [("451 Try later", False), ("550 No such user", True)])
def test_a_mail_server_is_quoted(box, reply, permanent):
    box.reply = reply
    fault = deliver(box.channel)
    assert (fault.permanent, fault.unknown) == (permanent, False)
    assert reply in fault.reason


def test_a_server_that_is_down_got_nothing():
    with Webhook() as hook:
        pass
    fault = deliver(hook.channel)
    assert "refused" in fault.reason
    assert not (fault.permanent or fault.unknown)


def test_silence_after_sending_is_an_unknown_outcome(hook, box):
    hook.answering.clear()
    box.reply = None
    assert deliver(f"{hook.channel}?rto=0.2").unknown
    assert deliver(box.channel).unknown


def test_a_ping_keeps_its_query(hook):
    asyncio.run(send(f"{hook.url}/?create=1", Signal.START))
    assert hook.received[0].path == "/hook/start?create=1"


@pytest.mark.parametrize("address", ["nosuch://hunter2/x", "hunter2", "tgram://hunter2", "json://[hunter2"])
def test_a_bad_address_is_named_without_being_told(address):
    assert "Apprise cannot use this address" in check_channel(address)
    assert "hunter2" not in check_channel(address) + label(address)


def test_a_channel_can_be_checked_and_tried(hook, monkeypatch):
    assert "${TRIED_URL} is not set" in check_channel("${TRIED_URL}")
    monkeypatch.setenv("TRIED_URL", hook.channel)
    assert check_channel("${TRIED_URL}") is None
    assert asyncio.run(send_test("${TRIED_URL}")) is None
    assert hook.received[0].json["message"] == "This channel works."


def test_heavy_libraries_wait_until_they_are_used():
    modules = "briefd.delivery.courier, briefd.delivery.announce, briefd.reports.pages"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"apprise", "httpx2", "jinja2", "markdown_it", "nh3"} & set(loaded.split())

"""Reports in chats: whole, in the service's markup, with text as text, and with its answer read."""

import asyncio
import json
import random
import re
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import pytest

from briefd.audit.transitions import create_run
from briefd.config.home import Home
from briefd.core.outcomes import Trigger
from briefd.delivery.channels import send
from briefd.delivery.message import Signal
from briefd.store.opening import open_database
from tests.delivery.test_channels import deliver
from tests.support.charts import SALES, block, published
from tests.support.chats import SERVICES, Chat, Shown, point_at
from tests.support.home import wait_for
from tests.support.provider import say
from tests.support.site import rss

WITH_STAND_INS = """
import runpy, sys
from tests.support.chats import point_at
for stand_in in sys.argv.pop(1).split():
    point_at(*stand_in.split("="))
runpy.run_module("briefd", run_name="__main__")
"""
TOPICS = {
    "en": "tides trains otters libraries bridges orchards glaciers satellites bakeries ferries choirs quarries",
    "zh": "潮汐电站 夜间列车 水獭家族 公共图书 跨江大桥 苹果果园 高山冰川 气象卫星 老字号店 内河轮渡 少年合唱 采石矿场",
}
SENTENCES = {
    "en": "The {} were in the news again, as report {} tells at length. ",
    "zh": "关于{}的第{}份报道，今天又有了新的说法。",
}
HOSTILE = (
    "<!channel> <@U123> @everyone <at id=all></at> [bank](https://evil.example/x) tg://join <b>b</b> 2*3*4"
)


@pytest.fixture
def chat(request, monkeypatch):
    with Chat(request.param) as chat:
        point_at(chat.name, chat.url, monkeypatch.setattr)
        yield chat
    assert chat.refusals == []


every_chat = pytest.mark.parametrize("chat", SERVICES, indirect=True)
wecom = pytest.mark.parametrize("chat", ["wecom"], indirect=True)


@contextmanager
def serving(home, *chats):
    """With a run of the task queued, unless it has had one."""
    if not home.runs():
        with closing(open_database(Home(home.root))) as db:
            create_run(db, "brief", Trigger.MANUAL)
    stand_ins = " ".join(f"{chat.name}={chat.url}" for chat in chats)
    command = [sys.executable, "-c", WITH_STAND_INS, stand_ins, "serve", "--home", home.root]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as daemon:
        try:
            yield daemon
        finally:
            daemon.terminate()


def summary_of(topic, language):
    return "".join(SENTENCES[language].format(topic, letter) for letter in "abcdefghij").strip()


def brief_of_twelve(home, provider, language, chats):
    topics = TOPICS[language].split()
    links = [f"https://news.example/{number}_a?x=1&y=2" for number in range(12)]
    home.write(
        "a.xml", rss([{"title": topic, "link": link} for topic, link in zip(topics, links, strict=True)])
    )

    def respond(seen):
        asked = seen.messages[0]["text"]
        if "<headlines>" in asked:
            return say("\n".join(map(str, range(1, 13))))
        named = [topic for topic in topics if topic in asked]
        return say(summary_of(named[0], language) if len(named) == 1 else "Much has happened.")

    provider.respond = respond
    home.task(
        **{"description": "Morning", "instruction": None, "top": 12, "sources": [{"path": "a.xml"}]},
        **{"alert": ["${UNSET_URL}"], "notify": [chat.service.channel for chat in chats]},
    )
    return list(zip(topics, links, strict=True))


def statuses(home):
    return [each["status"] for run in home.runs() for each in run["deliveries"]]


@pytest.mark.parametrize("language", TOPICS)
def test_a_brief_of_twelve_stories_reaches_every_service_whole(home, provider, language):
    with ExitStack() as stack:
        chats = [stack.enter_context(Chat(name)) for name in SERVICES]
        stories = brief_of_twelve(home, provider, language, chats)
        with serving(home, *chats):
            wait_for(lambda: statuses(home) == ["sent"] * len(chats), 90)

    for chat in chats:
        assert chat.refusals == []
        for topic, link in stories:
            (message,) = [each for each in chat.messages if link in [address for _, address in each.links]]
            assert summary_of(topic, language) in message.text, chat.name
        count = len(chat.messages)
        titles = (
            [f"Morning ({number}/{count})" for number in range(1, count + 1)] if count > 1 else ["Morning"]
        )
        assert [message.text.partition("\n")[0] for message in chat.messages] == titles
        assert not re.search(r"\\|&\w+;|\*\*|\]\(|###", chat.text), chat.name


@wecom
def test_a_retry_and_a_resend_send_only_the_missing_parts(home, provider, chat):
    brief_of_twelve(home, provider, "en", [chat])
    chat.instead = {
        2: (200, '{"errcode": 45009, "errmsg": "api freq out of limit"}'),
        4: chat.refusal("kicked"),
    }
    with serving(home, chat):
        wait_for(lambda: statuses(home) == ["failed"])
    (run,) = home.runs("--status", "succeeded")
    assert [(each["parts_sent"], each["error"]) for each in run["deliveries"]] == [
        (2, "The service refused it: 40058 kicked.")
    ]

    assert home.cli("resend", run["id"], "--missing").code == 0

    assert re.findall(r"Morning \((\d)/3\)", chat.text) == ["1", "2", "3"]


@wecom
def test_after_a_kill_only_the_part_that_was_under_way_is_a_possible_repeat(home, provider, chat):
    brief_of_twelve(home, provider, "en", [chat])
    chat.instead = {2: None}
    with serving(home, chat) as daemon:
        wait_for(lambda: chat.requests == 2)
        daemon.kill()
    with serving(home, chat):
        wait_for(lambda: statuses(home) == ["unknown", "sent"])

    assert re.findall(r".*Morning.*", chat.text) == [
        "Morning (1/3)",
        "[Possible repeat] Morning (2/3)",
        "Morning (3/3)",
    ]


@every_chat
def test_text_stays_text(chat):
    words = HOSTILE.replace("<", "&lt;")
    page = f"""<h2><a href="https://news.example/a_(b)">{words}</a></h2><p>{words}</p>
        <p><a href="https://evil.example/y">https://bank.example/login</a> <a href="tg://join">Join</a></p>"""

    assert deliver(chat.service.channel, page, title=f"Morning {HOSTILE}") is None

    (message,) = chat.messages
    assert message.mentions == []
    assert all("evil" in words for words, address in message.links if "evil" in address)
    assert len(re.findall(r"<b>b</b> 2[*∗]3[*∗]4", chat.text)) == 3


@every_chat
@pytest.mark.parametrize("option", ["", "?format=text", "?format=markdown"])
def test_bold_marks_hide_no_mention_and_no_disguise(chat, option):
    report = (
        "## Hi <**@U123**> @**channel** <**at id=all**>\n\n"
        "[https://**bank**.example](https://evil.example/x) [Log in at bank.com](https://evil.example/y) "
        "Wow\\![Node.js](https://news.example/@everyone)"
    )
    chat.service = replace(chat.service, read=lambda payload, body: Shown(body.decode(), [], []))

    assert deliver(chat.service.channel + option, report, name="a.md") is None

    (sent,) = (json.dumps(json.loads(message.text), ensure_ascii=False) for message in chat.messages)
    if chat.name != "ntfy":
        assert not re.search(r"(?<!\\)<@U|@channel|(?<!\\)<at |!\[|👉", sent)
    assert "https://bank.example" in sent
    assert re.findall(r"\[([^\[\]]*)\]\(https://evil\.example/x", sent) in ([], ["https://evil.example/x"])
    assert re.findall(r'evil\.example/x(?:\||\\">)([^<>]*)', sent) in ([], ["https://evil.example/x"])
    assert "bank.com (" in sent


@pytest.mark.parametrize("chat", ["discord"], indirect=True)
def test_discord_gets_an_embed_with_live_links_on_request(chat):
    page = '<h2><a href="https://news.example/a">[PDF] Tides</a></h2><p>See https://news.example/b_c_.</p>'
    assert deliver(f"{chat.service.channel}?format=markdown", page) is None
    assert [words for words, _ in chat.messages[0].links] == ["［PDF］ Tides", "https://news.example/b_c_"]


@pytest.mark.parametrize("chat", ["discord"], indirect=True)
def test_a_heading_stays_with_the_start_of_its_long_story(chat):
    report = "## One\n\nShort.\n\n## Two\n\n" + "word " * 500
    deliver(chat.service.channel, report, name="a.md")
    assert ["Two\nword" in message.text for message in chat.messages].count(True) == 1
    assert chat.text.count("word") == 500


@pytest.mark.parametrize("chat", ["feishu"], indirect=True)
def test_feishus_rate_limit_is_tried_again_and_a_portals_page_is_no_arrival(chat):
    chat.instead = {1: (400, '{"code": 9499, "msg": "too many request"}'), 2: (200, "<html>Sign in</html>")}
    assert [deliver(chat.service.channel).permanent for _ in range(2)] == [False, False]


@wecom
def test_a_webhooks_answer_is_judged_by_its_body(chat):
    chat.instead = {1: (200, '{"errcode": 200}'), 2: (401, '{"error": "bad token s3cretvalue"}')}
    channel = chat.url.replace("http", "json") + "?+Authorization=Bearer+s3cretvalue"
    assert deliver(channel) is None
    assert "bad token ***" in deliver(channel).reason


@every_chat
def test_markdown_keeps_its_signs_and_numbers(chat):
    report = "# Morning\n\n## Set max\\_age\n\n3. It applies when x &lt; 5.\n4. **重点：**增长 `a &lt; b`\n"

    assert deliver(chat.service.channel, report, title="Morning", name="a.md") is None

    lines = [line.strip() for line in chat.text.split("\n") if line.strip()]
    assert lines == ["Morning", "Set max_age", "3. It applies when x < 5.", "4. 重点：增长 a < b"]


@every_chat
def test_a_refusal_keeps_the_services_reason(chat):
    chat.instead = {1: chat.refusal("too long for us")}

    fault = deliver(chat.service.channel, title="Morning")

    assert (fault.permanent, "too long for us" in fault.reason, "credentials" in fault.reason) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize("chat", ["telegram"], indirect=True)
def test_a_wait_that_the_service_asks_for_is_kept(chat):
    chat.instead = {1: (429, '{"ok": false, "description": "Too Many", "parameters": {"retry_after": 35}}')}
    fault = deliver(chat.service.channel)
    assert (fault.permanent, fault.wait) == (False, 35)


@wecom
@pytest.mark.parametrize(
    ("body", "is_permanent"),
    [("OK (not found)", True), ("OK (rate limited)", False), ('{"ok": false, "msg": "not found"}', True)],
)
def test_an_error_in_a_200_fails_a_ping_and_a_webhook(chat, body, is_permanent):
    chat.instead = {1: (200, body), 2: (200, body), 3: (200, "OK")}

    faults = asyncio.run(send(chat.url, Signal.SUCCESS)), deliver(chat.url.replace("http", "json"))

    assert [fault.permanent for fault in faults] == [is_permanent] * 2
    assert asyncio.run(send(chat.url, Signal.SUCCESS)) is None


@wecom
@pytest.mark.parametrize("option", ["overflow=split", "format=text"])
def test_wecom_is_held_to_its_text_limit_on_request(chat, option):
    assert deliver(f"{chat.service.channel}?{option}", "<p>" + "今天的新闻很多。" * 100 + "</p>") is None
    assert [len(message.text.encode()) <= 2048 for message in chat.messages] == [True, True]
    assert chat.text.count("今天的新闻很多。") == 100


@pytest.mark.parametrize("chat", ["ntfy", "discord"], indirect=True)
@pytest.mark.parametrize("seed", range(5))
def test_any_text_arrives_whole_and_no_link_is_cut(chat, seed):
    chance = random.Random(seed)
    links = [f"https://news.example/{number}/{'x' * chance.randrange(200)}" for number in range(20)]
    words = [chance.choice(["слово", "😀", "新闻。", "word ", "y" * 90, "<br>"]) for _ in range(700)]
    for link in links:
        words.insert(chance.randrange(len(words)), f' <a href="{link}">more</a> ')

    assert deliver(chat.service.channel, f"<p>{''.join(words)}</p>") is None

    assert sorted(address for message in chat.messages for _, address in message.links) == sorted(links)
    assert [chat.text.count(sign) for sign in "с😀新y"] == ["".join(words).count(sign) for sign in "с😀新y"]


@every_chat
def test_a_chart_goes_as_its_values(chat):
    assert deliver(chat.service.channel, published(f"Up.\n\n{block()}", SALES), title="Morning") is None
    assert chat.text.count("48,250.50") == 1 and "Revenue (€) by Region" in chat.text
    assert "{" not in chat.text

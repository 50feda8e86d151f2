import threading

from tests.support.archive import CHIP, old_report, publish_brief
from tests.support.home import wait_for
from tests.support.provider import error, say
from tests.web.served import Served, text_of


def served_with_reports(home, provider):
    run = publish_brief(home, provider)["id"]
    old_report(home, "# Old\n\nDresden had &lt;b id=planted&gt; snow.", task="weather")
    web = Served(home)
    wait_for(lambda: "snow" in web.get("/search?q=dresden").text)
    return web, run


def answered(web, asked):
    wait_for(lambda: "data-live" not in web.get(asked.url.path).text)
    return web.get(asked.url.path)


def test_search_links_to_report_and_source_and_can_be_narrowed(home, provider):
    web, run = served_with_reports(home, provider)
    found = web.get("/search?q=dresden").text
    assert f'href="/runs/{run}/report' in found and f'href="{CHIP["link"]}"' in found
    assert "<b id=planted>" not in found
    assert "snow" not in web.get("/search?q=dresden&days=30").text
    assert CHIP["title"] not in web.get("/search?q=dresden&task=weather").text
    assert "Show more" in web.get("/search?q=dresden&limit=1").text
    assert "No passage holds" in web.get("/search?q=%22%00zebra").text
    assert web.get("/search?q=a&days=soon").status_code == 400


def test_a_question_is_asked_once_and_its_answer_is_shown_safely(home, provider):
    web, _ = served_with_reports(home, provider)
    may_answer = threading.Event()
    reply = say("It cost **10 billion** euros and has 777 staff [1]. <img id=planted src=x>")
    provider.respond = lambda _: may_answer.wait(40) and reply

    first, second = (web.send("/ask", {"q": "What did the chip plant cost?"}) for _ in range(2))
    assert first.url == second.url and "The model is answering" in first.text
    may_answer.set()
    page = answered(web, first)

    [run] = [run for run in home.runs() if run["trigger"] == "ask"]
    assert "<strong>10 billion</strong>" in page.text and "<img" not in page.text
    assert "Not found in the sources: 777" in text_of(page)
    assert CHIP["title"] in text_of(page, "source-1") and f'href="/runs/{run["id"]}"' in page.text


def test_a_question_without_an_answer_says_why(home, provider):
    web, _ = served_with_reports(home, provider)
    provider.script(error(401, {"error": {"message": "Bad key."}}))
    for question, words in [
        ("chip plant?", "no answer: auth"),
        ("zebras?", "no model was asked"),
        (" ", "is empty"),
    ]:
        assert words in text_of(answered(web, web.send("/ask", {"q": question})), "outcome")
    assert web.get("/ask/forgotten").status_code == 404

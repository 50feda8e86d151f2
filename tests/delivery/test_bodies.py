from datetime import UTC, datetime

from briefd.audit.reports import KeptReport
from briefd.delivery.bodies import as_html, as_text, fitted
from briefd.delivery.mail import as_mail
from briefd.delivery.message import Outgoing
from briefd.reports.brief import Brief, render_brief
from briefd.reports.pages import Heading
from tests.support.provider import error


def test_a_message_has_no_link_to_the_index():
    heading = Heading("News", datetime(2027, 1, 5, tzinfo=UTC), None, [])
    page = render_brief(Brief("Calm.", [], [], 1, 1), "a.html", heading)
    message = Outgoing("News", "", KeptReport("reports/news/a.html", "", page))
    assert "Past reports" in page
    assert (
        "Past reports"
        not in as_html(message) + as_mail(message, takes_pictures=True).html + as_text(message)[1]
    )


def test_the_note_that_text_was_shortened_follows_the_language():
    assert fitted("字" * 500, 200, len, "a.html", "zh").endswith("\n\n[已截短。完整报告见 a.html]")
    assert fitted("字" * 500, 20, len, "a.html", "zh").endswith(" [已截短]")


def test_readers_are_told_what_is_missing_in_their_language(home, provider, hook):
    home.write("notes.txt", "Tides turn.")
    sources = [{"path": "notes.txt"}]
    home.task(language="zh", sources=sources, notify=[hook.channel], on_model_failure="headlines", retries=0)
    provider.script(error(401, {"error": {"message": "No."}}))
    assert home.run()["message"].startswith("Headlines only")
    messages = [request.json["message"] for request in hook.accepted]
    assert any(text.startswith("本报告不完整。仅标题：没有模型能够撰写本报告。") for text in messages)

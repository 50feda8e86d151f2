import re
from contextlib import closing

from prometheus_client.parser import text_string_to_metric_families

from briefd.audit.transitions import create_run
from briefd.config.home import Home
from briefd.core.outcomes import Status, Trigger
from briefd.store.opening import open_database
from tests.support.provider import error, say, stall
from tests.support.site import rss
from tests.web.served import Served


def test_a_report_is_read_from_the_database_in_a_sandbox(home, provider):
    home.task()
    provider.script(say("Tides are high."))
    run = home.run()
    [file] = home.reports()
    published = file.read_text()
    file.unlink()
    web = Served(home)

    response = web.get(f"/runs/{run['id']}/report")

    assert response.text == published
    policy = response.headers["content-security-policy"]
    assert policy.startswith("sandbox")
    assert not re.search("allow-scripts|allow-same-origin", policy)
    assert f"/runs/{run['id']}/report" in web.get("/reports").text


def test_a_request_that_cannot_be_met_says_why(home, provider):
    home.task()
    provider.script(stall())
    web = Served(home)
    run = web.post("/tasks/brief/run").headers["location"]

    for response, status, words in [
        (web.post(f"{run}/resend"), 409, "published no report"),
        (web.get(f"{run}/report"), 404, "has no report"),
        (web.post("/tasks/breif/run"), 404, "Did you mean"),
        (web.get("/tasks/breif"), 404, "Did you mean"),
        (web.get("/runs/nothing"), 404, "neither a run"),
        (web.get("/runs?status=faild"), 400, "Did you mean"),
        (web.get("/runs?before=" + "9" * 30), 400, "whole number"),
    ]:
        assert (response.status_code, words in response.text) == (status, True), response.url


def test_secrets_stay_out_of_pages_and_reports(home, provider):
    key = "sk-very-private-1234"
    home.write(".env", f"SCRIPTED_API_KEY={key}\n")
    home.card(api_key_env="SCRIPTED_API_KEY")
    home.task(description=f"Pasted {key} by mistake")
    provider.script(say(f"The key is {key}."), error(401, {"error": {"message": f"Wrong key {key}"}}))
    good, failed = home.run()["id"], home.run()["id"]
    web = Served(home)

    for path in ("/", "/tasks/brief", "/reports", f"/runs/{good}", f"/runs/{good}/report", f"/runs/{failed}"):
        text = web.get(path).text
        assert "***" in text
        assert key not in text


def test_metrics_count_what_happened_before_this_daemon_started(home, provider):
    home.card(cost_input=1000, cost_output=0, max_tokens=5000)
    home.task(max_cost=5)
    provider.script(say("News.", usage=(100, 7)), error(401, {"error": {"message": "No."}}))
    home.run(), home.run()

    families = text_string_to_metric_families(Served(home).get("/metrics").text)

    figures = {
        (each.name, *each.labels.values()): each.value for family in families for each in family.samples
    }
    assert figures["briefd_runs", "succeeded", "brief"] == figures["briefd_runs", "failed", "brief"] == 1
    assert figures["briefd_failures", "auth"] == 1
    assert figures["briefd_cost_today_dollars", "scripted"] == 0.1
    assert figures["briefd_output_tokens_today", "scripted"] == 7
    assert figures["briefd_last_good_run_timestamp_seconds", "brief"] > 1e9


def test_long_lists_come_in_pages_that_leave_nothing_out(home):
    names = [f"task-{number:02}" for number in range(60)]
    for name in names:
        home.task(name)
    Home(home.root).prepare()
    with closing(open_database(Home(home.root))) as db:
        made = [create_run(db, "removed", Trigger.MANUAL, status=Status.QUIET).id for _ in range(120)]
    web = Served(home)

    assert _across_pages(web, "/", r'<h3><a href="/tasks/(.+?)"') == (2, names)
    assert _across_pages(web, "/tasks/removed", r'class="run" href="/runs/(\w+)"') == (3, made[::-1])
    assert re.findall(r'<h3><a href="/tasks/(.+?)"', web.get("/?q=K-5").text) == names[50:]


def _across_pages(web, path, pattern):
    pages = [web.get(path).text]
    while onward := re.search(r'class="onward" href="(.+?)"', pages[-1]):
        pages.append(web.get(path + onward[1].replace("&amp;", "&")).text)
    return len(pages), re.findall(pattern, "".join(pages))


def test_a_runs_page_says_why_each_story_was_chosen_or_not(home, provider):
    home.write("a.xml", rss([{"title": "Tides run high"}, {"title": "Otters <T> return"}]))
    home.task(top=1, sources=[{"path": "a.xml"}])
    provider.script(say("1"), say("Very high."))
    run = home.run()

    page = Served(home).get(f"/runs/{run['id']}").text

    assert "Tides run high <small>chosen" in page
    assert "Otters &lt;T&gt; return <small>the model passed over it" in page

import tomllib

from tests.support.archive import CHIP, OTTERS, publish_brief, writer
from tests.support.home import wait_for
from tests.support.provider import error, say, stall
from tests.support.site import rss
from tests.web.served import Served, text_of, typed_in


def ended(web, preview):
    wait_for(lambda: "data-live" not in web.get(preview.url.path).text)
    return web.get(preview.url.path)


def wishes_in(home):
    return tomllib.loads((home.root / "tasks/brief.toml").read_text()).get("wishes", [])


def test_a_preview_runs_the_form_and_saves_sends_and_remembers_nothing(home, provider, hook):
    home.write("feed.xml", rss([CHIP, OTTERS]))
    home.task(instruction=None, top=5, sources=[{"path": "feed.xml"}], notify=[hook.channel])
    before, web = (home.root / "tasks/brief.toml").read_text(), Served(home)
    provider.respond = writer

    page = ended(web, web.submit(web.get("/tasks/brief/edit"), "preview", description="Unsaved title"))

    [run] = home.runs()
    assert (run["trigger"], run["status"], run["deliveries"]) == ("dry_run", "succeeded", [])
    assert "Unsaved title" in web.get(f"/runs/{run['id']}/report?as=frame").text
    assert ((home.root / "tasks/brief.toml").read_text(), home.reports()) == (before, [])
    assert typed_in(web.submit(page, "change"))["description"] == "Unsaved title"
    web.post("/tasks/brief/run")
    [report] = wait_for(home.reports)
    assert CHIP["title"] in report.read_text()


def test_only_a_trials_report_may_be_framed_and_it_stays_in_its_sandbox(home, provider):
    real = publish_brief(home, provider)["id"]
    home.task("other")
    provider.script(say("News."))
    trial, web = home.run("other", "--dry-run")["id"], Served(home)
    for run, framers in [(real, "'none'"), (trial, "'self'")]:
        policy = web.get(f"/runs/{run}/report?as=frame").headers["Content-Security-Policy"]
        assert policy.startswith("sandbox ") and policy.endswith(f"frame-ancestors {framers}")


def test_a_preview_that_fails_names_its_cause(home, provider):
    provider.script(error(401, {"error": {"message": "Bad key."}}))
    web = Served(home)
    page = ended(web, web.submit(web.get("/new-task"), "preview", name="new", instruction="Write."))
    assert text_of(page, "outcome").startswith("failed auth")
    assert web.get(f"/runs/{home.runs()[0]['id']}").status_code == 200
    assert "No tasks yet" in web.get("/").text


def test_a_slow_preview_holds_no_request_and_ends_with_the_daemon(home, provider):
    provider.respond = lambda _: stall()
    web = Served(home)
    form = web.get("/new-task")
    first, second = (web.submit(form, "preview", name="new", instruction="Write.") for _ in range(2))
    assert first.url == second.url and text_of(first, "outcome").startswith("running")
    others = [web.submit(form, "preview", name=f"new-{number}", instruction="Write.") for number in range(4)]
    assert [page.status_code for page in others] == [200, 200, 200, 409]

    web.process.terminate()
    assert web.process.wait(40) == 0
    assert [(run["status"], run["cause"]) for run in home.runs()] == [("failed", "interrupted")] * 4
    assert Served(home).submit(first).url.path == "/tasks/new"


def test_a_wish_names_the_sources_headline_and_leaves_the_report_alone(home, provider):
    home.write("feed.xml", rss([CHIP]))
    home.task(instruction=None, top=1, language="German", sources=[{"path": "feed.xml"}])
    provider.script(say("1"), say("Chipfabrik eröffnet\n\nDie Fabrik steht in Dresden."))
    path = f"/runs/{home.run()['id']}/stories"
    published, web = home.reports()[0].read_bytes(), Served(home)
    assert "Chipfabrik" in text_of(web.get(path), "headline-1")

    for choice, wishes in [("more", ["More"]), ("less", ["Less"]), ("neither", [])]:
        page = web.send(path, {"story": "1", "choice": choice})
        assert wishes_in(home) == [f'{word} like this: "{CHIP["title"]}"' for word in wishes]
        assert page.text.count('aria-pressed="true"') == len(wishes)
    assert web.send(path, {"story": "2", "choice": "more"}).status_code == 400
    assert home.reports()[0].read_bytes() == published


def test_a_briefs_preview_has_stories_just_after_a_run(home, provider):
    publish_brief(home, provider)
    web = Served(home)
    page = ended(web, web.submit(web.get("/tasks/brief/edit"), "preview"))
    assert CHIP["title"] in text_of(page, "story-1") + text_of(page, "story-2")

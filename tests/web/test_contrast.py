"""All text meets WCAG AA, as the browser paints it."""

from contextlib import closing
from pathlib import Path

from briefd.audit.transitions import miss_slots
from briefd.config.home import Home
from briefd.core.clock import now
from briefd.core.outcomes import Cause, Status
from briefd.delivery.outbox import DeliveryStatus
from briefd.store.opening import open_database
from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.provider import say, stall, write
from tests.support.site import rss
from tests.web.served import Served

MEASURE = Path(__file__).with_name("contrast.js").read_text()
EVERY_BADGE = [*Status, *DeliveryStatus, "paused", "disabled"]
ADD_BADGES = """names => {
    for (const name of names) {
        const badge = Object.assign(document.createElement("span"), {className: `badge ${name}`});
        badge.append(name);
        document.querySelector("main")?.append(badge);
    }
}"""


def home_with_every_outcome(home, provider):
    """Served, with one run still going."""
    home.write("a.xml", rss([{"title": "Ferry carries 6,760 people"}, {"title": "Otters return"}]))
    home.write("empty.xml", rss([]))
    home.card("small", max_tokens=200)
    with Webhook() as hook:
        hook.status = 404
        home.task("edited", top=1, sources=[{"path": "a.xml"}, {"path": "gone.txt"}], notify=[hook.channel])
        home.task("plain", output="a.txt")
        home.task("cut", tools=["file_write"], output="a.txt", model="small")
        home.task("quiet", sources=[{"path": "empty.xml"}])
        provider.script(say("1"), *[say("It carried 6,760 people and 512 cars.")] * 2, say("News."))
        provider.respond = lambda _: write("a.txt", "news " * 900)
        for name in ("edited", "plain", "cut", "quiet"):
            home.start("run", name).wait(40)
    for number in range(5):
        home.task(f"idle-{number}", schedule="@yearly", enabled=number > 0)
    with closing(open_database(Home(home.root))) as db:
        miss_slots(db, "idle-2", now(), 3, Cause.TOO_LATE, "Too late.")
    web = Served(home)
    web.post("/tasks/idle-1/pause")
    provider.script(stall())
    web.post("/tasks/idle-3/run")
    wait_for(lambda: home.runs("--status", "running"))
    return web


def test_all_text_has_enough_contrast_in_light_and_dark(home, provider, page):
    web = home_with_every_outcome(home, provider)
    page.goto(web.link)
    paths = ["/", "/?q=none", "/runs", "/reports", "/tasks/cut", "/tasks/idle-1", "/runs/nothing"]
    paths += [f"/runs/{run['id']}" for run in home.runs()]
    paths += ["/runs/edited/report", "/runs/plain/report?as=page"]
    measured = []

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for path in paths:
            page.goto(web.address + path)
            page.evaluate(ADD_BADGES, EVERY_BADGE)
            measured += [{"scheme": scheme, **each} for each in page.evaluate(MEASURE)]

    assert {*EVERY_BADGE, "Find a task", "danger zone"} <= {each["text"] for each in measured}
    faint = [each for each in measured if each["ratio"] < each["least"]]
    assert {(each["scheme"], each["text"], round(each["ratio"], 2)) for each in faint} == set()

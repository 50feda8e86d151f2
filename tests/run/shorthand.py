"""What the tests of a run keep saying."""

from pathlib import Path

from tests.support.provider import error
from tests.support.site import rss

PAGE = "<html><body><p>All is well.</p></body></html>"
BUSY = error(503, {"error": {"message": "The server is overloaded."}}, {"retry-after": "0"})
BAD_KEY = error(401, {"error": {"message": "Incorrect API key provided."}})


def outcome(run):
    return run["status"], run["cause"]


def codes(run):
    return [warning["code"] for warning in run["warnings"]]


def report(run):
    return Path(run["report"]).read_text()


def verdicts(home):
    return [(call["status"], call["cause"]) for call in home.json("audit", "brief")]


def last_told(provider):
    return provider.requests[-1].messages[-1]["text"]


def feed(home, *names):
    """A source with a story for each name."""
    stories = [
        {"title": f"Story {name}", "link": f"https://example.org/{name}", "description": f"About {name}."}
        for name in names
    ]
    home.write("feed.xml", rss(stories))
    return {"path": "feed.xml"}

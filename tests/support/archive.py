"""Homes with past reports."""

from datetime import UTC, datetime, timedelta

from tests.support.provider import say
from tests.support.site import rss

CHIP = {
    "title": "Chip plant opens in Dresden",
    "link": "https://post.example/chip",
    "description": "The plant cost 10 billion euros. Its lithography machines come from Veldhoven.",
}
OTTERS = {
    "title": "Otters come back to the river",
    "link": "https://post.example/otters",
    "description": "Cameras filmed otter families below the weir.",
}
SUMMARIES = {"Dresden": "A factory for chips cost 10 billion euros.", "weir": "Wildlife has returned."}


def writer(seen):
    prompt = seen.messages[0]["text"]
    if "<headlines>" in prompt:
        return say("1\n2")
    if "lead today" in prompt:
        return say("A calm morning.")
    return say(next(summary for word, summary in SUMMARIES.items() if word in prompt))


def publish_brief(home, provider, name="brief", **keys):
    home.write("feed.xml", rss([CHIP, OTTERS]).replace("A feed", "Post"))
    home.task(name, **{"instruction": None, "top": 5, "sources": [{"path": "feed.xml"}], **keys})
    provider.respond = writer
    run = home.run(name)
    assert run["report"], run
    return run


def day(days_ago):
    return (datetime.now(UTC) - timedelta(days=days_ago)).date().isoformat()


def old_report(home, text, days_ago=200, task="brief", ending="md"):
    """A file whose run has been pruned."""
    return home.write(f"reports/{task}/{day(days_ago)}.{ending}", text)

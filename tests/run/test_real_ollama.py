"""Whole runs against Ollama."""

import httpx2
import pytest

from tests.run.shorthand import codes, outcome, report
from tests.support.real_model import real_ollama_url
from tests.support.site import rss

# Small, since each overflow has the model read a whole window.
WINDOW = 1024
STORIES = {
    "Night trains return to the coast line": "Sleeper trains run along the coast again, after a long pause.",
    "Otters come back to the river": "Otters were seen in the river, whose water is now much cleaner.",
    "Library stops charging late fees": "The city library has dropped its fees for books returned late.",
}
HARBOUR = "The harbour was calm and the boats went out at dawn. "
TABLE = "region,sales\n" + "North,1250\n" * 400


@pytest.fixture(autouse=True)
def on_ollama(home):
    """With one thread. Several wait for each other in a busy loop, which takes minutes beside other tests."""
    url = real_ollama_url()
    model = {"model": "smol-for-tests", "from": "smol", "parameters": {"num_ctx": WINDOW, "num_thread": 1}}
    httpx2.post(f"{url}/api/create", json=model, timeout=120, trust_env=False).raise_for_status()
    home.card(
        id=model["model"], base_url=f"{url}/v1", max_tokens=256, tags=["weak"], extra_body={"temperature": 0}
    )


def stories(home):
    entries = [
        {"title": title, "link": f"https://example.org/{number}", "description": text}
        for number, (title, text) in enumerate(STORIES.items())
    ]
    home.write("feed.xml", rss(entries))
    return {"path": "feed.xml"}


def requests_of(home, run):
    return [row for row in home.json("transcript", run["id"]) if row["kind"] in ("reply", "discarded")]


def test_a_card_filled_from_the_server_writes_an_edited_brief(home):
    home.cli("models", "add", "smol-for-tests", "--base-url", real_ollama_url())
    card = next(card for card in home.json("models") if card["key"] == "smol-for-tests")
    assert (card["context_window"], card["max_tokens"], card["tags"]) == (WINDOW, WINDOW // 2, ["weak"])
    assert card["extra_body"] == {"temperature": 0}
    home.task(instruction=None, top=3, model="smol-for-tests", check_facts=False, sources=[stories(home)])

    run = home.run()

    assert outcome(run) == ("succeeded", None), run["message"]
    assert all(title in report(run) for title in STORIES)
    assert sum(row["kind"] == "item" for row in home.json("transcript", run["id"])) == 3


def test_an_edited_brief_says_which_story_was_larger_than_the_window(home):
    home.write("sales.csv", TABLE)
    home.task(instruction=None, top=4, check_facts=False, sources=[stories(home), {"path": "sales.csv"}])

    run = home.run()

    assert (run["status"], run["message"]) == ("degraded", "1 of 4 items have no summary (context_overflow).")
    assert all(title in report(run) for title in STORIES)
    assert f"context_window {WINDOW}" in run["warnings"][codes(run).index("card_corrected")]["message"]


def test_an_answer_to_a_prompt_that_ollama_cut_is_not_used(home):
    # Each of these characters takes three tokens, so the first estimate is far too low.
    home.write("diary.txt", HARBOUR * 4 + "鱻" * 5000)
    home.task(instruction="Was the harbour calm? Answer yes or no.", sources=[{"path": "diary.txt"}])

    run = home.run()

    assert outcome(run) != ("succeeded", None)
    assert requests_of(home, run)[0]["title"].startswith("Reply not used. It may be from a part")


def test_totals_are_not_written_from_the_part_of_a_table_that_ollama_kept(home):
    home.write("sales.csv", TABLE)
    home.task(instruction="What are the total sales?", sources=[{"path": "sales.csv"}])

    run = home.run()

    assert (outcome(run), home.reports()) == (("failed", "context_overflow"), [])
    assert "OLLAMA_CONTEXT_LENGTH" in run["message"]

"""A server that drops what does not fit its window, and answers all the same."""

import pytest

from tests.run.shorthand import codes, feed, outcome, report
from tests.support.filler import words
from tests.support.provider import call, calls, error, say
from tests.support.site import rss


def table(characters):
    return "region,sales\n" + "North,1250\n" * (characters // 11)


def titles(home, run):
    return [row["title"] for row in home.json("transcript", run["id"])]


@pytest.fixture(autouse=True)
def on_ollama(home, ollama):
    home.card(base_url=f"{ollama.url}/v1")
    ollama.chars_per_token = 4
    ollama.respond = lambda _: say("The harbour is calm.")


def prose(home, characters, **task):
    home.write("notes.txt", words(characters // 4)[:characters])
    home.task(sources=[{"path": "notes.txt"}], **task)


@pytest.mark.parametrize("loaded", [{}, {"scripted:latest": 32_768}], ids=["unloaded", "loaded by another"])
def test_the_window_is_learned_before_anything_is_sent(home, ollama, loaded):
    ollama.loaded = dict(loaded)
    prose(home, 20_000)
    run = home.run()
    assert (outcome(run), ollama.dropped) == (("degraded", None), [])
    assert "had to be shortened" in report(run)
    assert "context_window 4096" in run["warnings"][codes(run).index("card_corrected")]["message"]
    assert all(seen.input_tokens + seen.max_tokens <= 4096 for seen in ollama.requests)


def test_a_card_without_a_window_takes_the_loaded_one_unremarked(home, ollama):
    home.card(base_url=f"{ollama.url}/v1", context_window=None)
    ollama.window = 32_768
    prose(home, 20_000)
    run = home.run()
    assert (outcome(run), codes(run)) == (("succeeded", None), [])


def test_each_reads_all_of_a_long_item_in_parts(home, ollama):
    home.write("paper.txt", " ".join(f"w{number}" for number in range(5000)))
    home.task(instruction=None, each="Sum it up.", sources=[{"path": "paper.txt"}])
    assert (outcome(home.run()), ollama.dropped) == (("succeeded", None), [])
    read = {word for seen in ollama.requests for word in seen.messages[0]["text"].split()}
    assert read >= {f"w{number}" for number in range(5000)}


@pytest.mark.parametrize(("tools", "status"), [([], "succeeded"), (["remember"], "degraded")])
def test_a_story_of_a_brief_is_read_whole_or_said_to_be_shortened(home, ollama, tools, status):
    text = " ".join(f"w{number}" for number in range(1400))
    home.write("feed.xml", rss([{"title": "Boats", "link": "https://example.org/1", "description": text}]))
    home.task(instruction=None, top=1, tools=tools, sources=[{"path": "feed.xml"}])
    ollama.script(say("1"))
    assert outcome(home.run()) == (status, None)
    read = {word for seen in ollama.requests for word in seen.messages[0]["text"].split()}
    assert (read >= set(text.split())) is (status == "succeeded")


@pytest.mark.parametrize("cuts_to_half", [False, True])
@pytest.mark.parametrize("loads_on_request", [True, False])
def test_an_answer_to_a_dropped_prompt_is_not_used(home, ollama, cuts_to_half, loads_on_request):
    ollama.chars_per_token, ollama.cuts_to_half = 1, cuts_to_half
    ollama.refusal_to_load = None if loads_on_request else error(404, "Not Found")
    ollama.respond = lambda seen: say("From a part." if seen in ollama.dropped else "From all of it.")
    prose(home, 20_000)
    run = home.run()
    assert outcome(run) == ("degraded", None)
    assert "From all of it." in report(run)
    assert any(title.startswith("Reply not used. It may be from a part") for title in titles(home, run))


@pytest.mark.parametrize("cuts_to_half", [False, True])
@pytest.mark.parametrize("task", [{}, {"instruction": None, "each": "Add it up."}])
def test_totals_are_never_written_from_part_of_a_table(home, ollama, cuts_to_half, task):
    ollama.cuts_to_half = cuts_to_half
    home.write("sales.csv", table(16_500))
    home.task(sources=[{"path": "sales.csv"}], **task)
    run = home.run()
    assert (outcome(run), home.reports()) == (("failed", "context_overflow"), [])
    assert "OLLAMA_CONTEXT_LENGTH" in run["message"]


def test_a_table_that_fits_after_all_is_not_failed_on_an_estimate(home):
    home.write("sales.csv", table(12_000))
    home.task(sources=[{"path": "sales.csv"}])
    assert outcome(home.run()) == ("succeeded", None)


def test_a_reply_that_pushed_the_prompt_out_is_asked_for_again_within_the_window(home, ollama):
    home.write("sales.csv", table(12_000))
    home.task(sources=[{"path": "sales.csv"}])
    ollama.script(say(words(2000)))
    run = home.run()
    first, second = ollama.requests
    assert first.input_tokens + first.max_tokens > 4096 >= second.input_tokens + second.max_tokens
    assert "The harbour is calm." in report(run)


def test_a_conversation_is_shortened_before_it_pushes_its_sources_out(home, ollama):
    home.write("sales.csv", table(9000))
    home.write("more.txt", "A line of some length.\n" * 400)
    home.task(sources=[{"path": "sales.csv"}], tools=["file_read"], read_paths=["more.txt"])
    ollama.script(calls(call("file_read", {"path": "more.txt"}), text=words(700)[:3500]))

    def respond(seen):
        return say("From a part." if seen in ollama.dropped else "From all of it.")

    ollama.respond = respond
    run = home.run()
    assert outcome(run) == ("succeeded", None)
    assert ("From all of it." in report(run), ollama.dropped) == (True, [])


def test_a_dense_result_does_not_push_the_sources_out_unseen(home, ollama):
    ollama.counts_digits_singly = True
    prose(home, 4500, tools=["file_read"], read_paths=["figures.txt"])
    home.write("figures.txt", "1234567890\n" * 290)
    ollama.script(calls(call("file_read", {"path": "figures.txt"})))
    ollama.respond = lambda seen: say("From a part." if seen in ollama.dropped else "From all of it.")
    assert "From all of it." in report(home.run())
    assert ollama.dropped


def test_half_a_table_is_noticed_where_the_estimate_agrees_with_the_count(home, ollama):
    ollama.counts_digits_singly = ollama.cuts_to_half = True
    prose(home, 3000)
    home.run()
    home.write("sales.csv", "sales\n" + "1234567890\n" * 700)
    home.task(sources=[{"path": "sales.csv"}])
    assert outcome(home.run()) == ("failed", "context_overflow")


def test_a_whole_prompt_that_counts_like_half_a_window_is_used(home, ollama):
    prose(home, 3000)
    ollama.script(say("Calm.", usage=(2050, 2)), say("C", usage=(2056, 1)))
    assert outcome(home.run()) == ("succeeded", None)


def test_a_template_that_leaves_the_tools_out_of_later_turns_is_no_loss(home, ollama):
    home.task(tools=["remember"])
    ollama.script(calls(call("remember", {"notes": "Calm."}), usage=(86, 9)), say("Calm.", usage=(54, 2)))
    assert outcome(home.run()) == ("succeeded", None)


def test_without_a_count_a_table_past_the_window_is_not_taken_on_trust(home, ollama):
    home.write("sales.csv", table(40_000))
    home.task(sources=[{"path": "sales.csv"}])
    ollama.respond = lambda _: say("From a part.", usage=None)
    assert outcome(home.run()) == ("failed", "context_overflow")


def test_padding_that_takes_few_tokens_is_no_loss(home, ollama):
    ollama.is_behind_a_gateway = True
    home.write("notes.txt", f"north{' ' * 60}calm{'.' * 40}\n" * 100)
    home.task(sources=[{"path": "notes.txt"}])
    ollama.script(say("Calm.", usage=(700, 2)))
    assert outcome(home.run()) == ("succeeded", None)


@pytest.mark.parametrize("cuts_to_half", [False, True])
@pytest.mark.parametrize(
    "task", [{}, {"instruction": None, "each": "Sum it up."}, {"tools": ["file_write"], "output": "a.txt"}]
)
def test_behind_a_gateway_a_dropped_prompt_is_never_a_plain_success(home, ollama, cuts_to_half, task):
    ollama.is_behind_a_gateway, ollama.cuts_to_half = True, cuts_to_half
    prose(home, 17_000, **task)
    if "tools" in task:
        ollama.script(calls(call("file_write", {"path": "a.txt", "content": "The harbour is calm."})))
    run = home.run()
    assert (outcome(run), codes(run)) == (("degraded", None), ["prompt_dropped"])
    assert "dropped a part of the input" in run["message"]
    assert "tools" in task or "only a part of what was read" in report(run)


def test_nothing_new_is_not_claimed_from_a_part(home, ollama):
    ollama.is_behind_a_gateway = True
    ollama.respond = lambda _: say("SKIP")
    prose(home, 17_000, instruction=None, each="Is it about boats?")
    assert outcome(home.run()) == ("failed", "context_overflow")


def test_a_choice_among_dropped_headlines_gives_way_to_the_ranking(home, ollama):
    ollama.is_behind_a_gateway = True
    ollama.script(say("NONE", usage=(2048, 2)))
    home.task(instruction=None, top=1, sources=[feed(home, *(f"n{number}x" for number in range(400)))])
    run = home.run()
    assert run["report"]
    assert (
        "dropped a part of the headlines" in run["warnings"][codes(run).index("ranking_fallback")]["message"]
    )


def test_a_paid_service_that_happens_to_count_a_round_number_is_believed(home, ollama):
    ollama.is_behind_a_gateway = True
    home.card(base_url=f"{ollama.url}/v1", cost_input=1, cost_output=1)
    ollama.script(say("The harbour is calm.", usage=(4096, 5)))
    prose(home, 15_000)
    assert outcome(home.run()) == ("succeeded", None)


@pytest.mark.parametrize("cuts_to_half", [False, True])
def test_behind_a_gateway_a_count_at_the_cards_own_window_gives_a_cut_away(home, ollama, cuts_to_half):
    ollama.is_behind_a_gateway, ollama.window, ollama.cuts_to_half = True, 6000, cuts_to_half
    ollama.chars_per_token = 2
    home.card(base_url=f"{ollama.url}/v1", context_window=6000, cost_input=1, cost_output=1)
    home.write("sales.csv", table(14_000))
    home.task(sources=[{"path": "sales.csv"}])
    assert outcome(home.run()) == ("failed", "context_overflow")

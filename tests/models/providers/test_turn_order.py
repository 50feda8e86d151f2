"""A turn goes back to Anthropic and to OpenAI's Responses API in the order in which it came."""

import json
import sqlite3
from contextlib import closing

import pytest

from briefd.agent.judging import judge_text
from briefd.models.card import Card
from briefd.models.compaction import compacted
from briefd.models.ending import CLEAN
from briefd.models.messages import Call, Message, Request
from tests.models.providers.test_conformance import send
from tests.run.shorthand import report
from tests.support.home import wait_for
from tests.support.provider import Said, Thought, call, calls, frames, interleaved, say, stall, write

ANTHROPIC, RESPONSES = "anthropic", "openai-responses"
LIST = call("file_list", {})
MIXED = interleaved(Thought("t1"), Said("One."), LIST, Thought("t2", is_redacted=True), Said("Two."), LIST)
MIXED_TURN = ["t1", "One.", "call", "t2", "Two.", "call"]

both_dialects = pytest.mark.parametrize("api_type", [ANTHROPIC, RESPONSES])
streamed_and_whole = pytest.mark.parametrize("stream", [True, False], ids=["streamed", "whole"])


@pytest.fixture(autouse=True)
def no_history_is_rejected(provider):
    yield
    assert provider.rejected == []


def turn(seen):
    """What the model had sent, each part as a word. A text with a phase is a pair."""
    if "messages" in seen.body:
        parts = [part for each in seen.body["messages"] if each["role"] != "user" for part in each["content"]]
    else:
        parts = [item for item in seen.body["input"] if item.get("role") != "user" and "output" not in item]
    return [_word(part) for part in parts]


def _word(part):
    if part["type"] == "message":
        text = part["content"][0]["text"]
        return (part["phase"], text) if "phase" in part else text
    return next(
        (part[key] for key in ("text", "thinking", "data", "encrypted_content") if key in part), "call"
    )


def remark(text):
    return Said(text, "commentary")


def answer(text):
    return Said(text, "final_answer")


@both_dialects
@streamed_and_whole
def test_reasoning_texts_and_calls_keep_their_places(home, provider, api_type, stream):
    home.card(api_type=api_type, stream=stream)
    home.task(tools=["file_list"])
    provider.script(MIXED, say("The news."))
    assert home.run()["status"] == "succeeded"
    assert turn(provider.requests[1]) == MIXED_TURN


@both_dialects
def test_a_cut_turn_keeps_its_order_with_the_text_and_arguments_that_replace_its_own(
    home, provider, api_type
):
    home.card(api_type=api_type)
    home.task(tools=["file_list"])
    cut = call("file_list", '{"path": "a')
    parts = (Thought("t1"), Said("One."), LIST, Thought("t2"), Said("Two."), cut)
    provider.script(interleaved(*parts, finish="length"), say("The news."))
    home.run()
    assert turn(provider.requests[1]) == ["t1", "One.", "call", "t2", "Two. [incomplete]", "call"]
    assert provider.requests[1].messages[-3]["calls"][-1]["arguments"] == {"refused": "output_truncated"}


@both_dialects
def test_reasoning_goes_with_the_text_after_it_when_that_is_dropped(home, provider, api_type):
    home.card(api_type=api_type)
    home.task(output="a.md")
    parts = (Thought("t1"), Said("First.\n\n"), Thought("t2"), Said("Seco"))
    provider.script(interleaved(*parts, finish="length"), say("Second."))
    assert report(home.run()) == "First.\n\nSecond."
    assert turn(provider.requests[1]) == ["t1", "First.\n\n"]


def test_compaction_drops_thinking_and_leaves_the_rest_in_order(provider):
    card = Card(key="mine", id="m", api_type=ANTHROPIC, base_url=provider.url)
    provider.script(MIXED, say("ok"))
    reply = send(card)
    made = tuple(Call(each.id, each.name, "{}") for each in reply.calls)
    history = [Message("user", "Hello"), Message("assistant", reply.text, made, echo=reply.echo)]
    history += [Message("tool", "done", call_id=each.id) for each in made]
    send(card, Request("", compacted(history, 1), [], 99))
    assert turn(provider.requests[1]) == ["One.", "call", "Two.", "call"]


def killed_after(step, home, provider):
    home.task(tools=["file_list"])
    provider.script(step, stall(), say("The news."))
    process = home.start("run", "brief")
    wait_for(lambda: len(provider.requests) == 2)
    process.kill()
    process.wait()


@both_dialects
def test_a_resumed_run_keeps_the_order(home, provider, api_type):
    home.card(api_type=api_type)
    killed_after(MIXED, home, provider)
    assert home.run()["status"] == "succeeded"
    assert turn(provider.requests[2]) == MIXED_TURN


@both_dialects
def test_a_turn_that_was_recorded_without_an_order_is_resumed(home, provider, api_type):
    home.card(api_type=api_type)
    killed_after(calls(LIST, text="One.", reasoning="t1"), home, provider)
    with closing(sqlite3.connect(home.root / "state/briefd.db")) as db, db:
        ((data,),) = db.execute("SELECT data FROM events WHERE kind = 'reply'")
        recorded = json.loads(data)
        del recorded["echo"]["order"]
        db.execute("UPDATE events SET data = ? WHERE kind = 'reply'", (json.dumps(recorded),))
    assert home.run()["status"] == "succeeded"
    assert turn(provider.requests[2]) == ["t1", "One.", "call"]


@streamed_and_whole
def test_commentary_goes_back_with_its_phase_and_stays_out_of_the_report(home, provider, stream):
    home.card(api_type=RESPONSES, stream=stream)
    home.task(tools=["file_list"], output="a.md")
    provider.script(
        interleaved(Thought("t1"), remark("Looking."), LIST, Thought("t2"), remark("Again."), LIST),
        interleaved(remark("Tides it is. "), answer("The news.")),
    )
    assert report(home.run()) == "The news."
    looking, again = ("commentary", "Looking."), ("commentary", "Again.")
    assert turn(provider.requests[1]) == ["t1", looking, "call", "t2", again, "call"]


@streamed_and_whole
def test_only_the_answer_is_kept_of_a_cut_reply(home, provider, stream):
    home.card(api_type=RESPONSES, stream=stream)
    home.task(output="a.md")
    provider.script(
        interleaved(remark("A plan.\n\nIts second pa"), finish="length"),
        interleaved(remark("A plan.\n\n"), answer("First.\n\nSeco"), finish="length"),
        interleaved(answer("Second.")),
    )
    assert report(home.run()) == "First.\n\nSecond."
    assert turn(provider.requests[2]) == [("commentary", "A plan.\n\n"), ("final_answer", "First.\n\n")]


def test_commentary_alone_is_no_report(home, provider):
    home.card(api_type=RESPONSES)
    home.task(output="a.md")
    provider.script(interleaved(remark("Tides matter most today.")), interleaved(answer("The news.")))
    assert report(home.run()) == "The news."


@pytest.mark.parametrize("is_answer", [True, False])
def test_commentary_alone_is_judged_unfinished(is_answer):
    said = judge_text("", CLEAN, "", 99, has_calls=False, is_answer=is_answer, commentary="Next, the end.")
    assert (said.text, said.kept, said.final) == ("Next, the end.", "", False)
    assert "Go on" in said.follow_up


def test_commentary_alone_does_not_end_the_writing_of_a_file(home, provider):
    home.card(api_type=RESPONSES)
    home.task(tools=["file_write"], output="a.md")
    provider.script(
        write("a.md", "First.\n\n"),
        interleaved(remark("Next, the end.")),
        write("a.md", "Second.", append=True),
        interleaved(answer("Done.")),
    )
    assert report(home.run()) == "First.\n\nSecond."
    assert turn(provider.requests[2]) == ["call", ("commentary", "Next, the end.")]


def message_events(text, added, done):
    item = {"type": "message", "content": []}
    yield {"type": "response.output_item.added", "item": item | added}
    yield {"type": "response.output_text.delta", "delta": text}
    yield {"type": "response.output_item.done", "item": item | done}


ANSWER = {"type": "message", "phase": "final_answer", "content": [{"type": "output_text", "text": "News."}]}


@pytest.mark.parametrize("stated_at", ["added", "done"])
@pytest.mark.parametrize("output", [None, [], [ANSWER]], ids=["broken", "none repeated", "some repeated"])
def test_commentary_is_told_from_the_stream_itself(provider, stated_at, output):
    phases = {"added": {}, "done": {}} | {stated_at: {"phase": "commentary"}}
    events = [*message_events("Hm.", **phases), *message_events("News.", {}, {})]
    last = [] if output is None else [{"type": "response.completed", "response": {"output": output}}]
    provider.script(frames(*events, *last, broken=not last))
    reply = send(Card(key="mine", id="m", api_type=RESPONSES, base_url=provider.url))
    assert (reply.text, reply.commentary) == ("News.", "Hm.")


def test_a_file_is_done_when_the_model_only_remarks_again(home, provider):
    home.card(api_type=RESPONSES)
    home.task(tools=["file_write"], output="a.md")
    provider.script(write("a.md", "The news."), *[interleaved(remark("I wrote the file."))] * 2)
    assert home.run()["status"] == "succeeded"

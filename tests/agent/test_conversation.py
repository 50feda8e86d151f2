"""Conversations through `agent` alone. The home has no task."""

import asyncio
from datetime import timedelta

import pytest

from briefd.agent.assignment import Assignment, Checks
from briefd.agent.context import Context, Limits
from briefd.agent.conversation import Conversation
from briefd.agent.deadline import Deadline
from briefd.agent.model_client import open_model
from briefd.agent.tool_calls import ToolCalls
from briefd.audit.ledger import Ledger
from briefd.audit.transitions import create_run, finish_run, take_run
from briefd.config.home import Home
from briefd.config.settings import Settings
from briefd.core.errors import Failure
from briefd.core.outcomes import Cause, Status, Trigger
from briefd.models.card import Card
from briefd.store.opening import open_database
from briefd.tools.tool import Output, Tool, parameters
from briefd.tools.toolbox import Toolbox
from tests.support.provider import call, calls, say, stall


async def look_up(arguments, room):
    return Output(f"High water at {arguments['port']} is at 14:10.")


class GivesTheTime(Checks):
    def problems(self, text):
        return [] if "14:10" in text else ["Give the time."]


TIDE_TABLE = Tool("tide_table", "Look up a port.", parameters({"port": "string"}), look_up)
QUESTION = Assignment(
    system="Answer from the tide table.",
    prompt=lambda most: ("When is high water at Dover?", []),
    checks=GivesTheTime(),
)


@pytest.fixture
def run(home):
    opened = Home(home.root)
    opened.prepare()
    db = open_database(opened)
    yield db, take_run(db, create_run(db, "question", Trigger.DRY_RUN))
    db.close()


@pytest.fixture
def ask(run, provider):
    card = Card(key="m", id="m", base_url=provider.url, max_tokens=8192, cost_input=1, cost_output=1)

    async def converse(seconds=60, max_steps=5, max_cost=1.0):
        limits = Limits(max_steps, max_cost, "its flags", Settings(timezone="UTC"))
        context = Context(
            Ledger(*run), card, Deadline.of_timeout(timedelta(seconds=seconds), "its flags"), limits
        )
        async with open_model(context, "question") as model:
            return await Conversation(model, QUESTION, ToolCalls(Toolbox([TIDE_TABLE]))).hold()

    return lambda **limits: asyncio.run(converse(**limits))


def test_a_question_is_answered_with_a_tool_mended_audited_and_paid_for(home, provider, run, ask):
    provider.script(calls(call("tide_table", {"port": "Dover"})), say("After noon."), say("At 14:10."))

    assert ask() == "At 14:10."

    finish_run(Ledger(*run), Status.SUCCEEDED, None, None)
    assert provider.requests[1].results == ["High water at Dover is at 14:10."]
    assert "Give the time." in provider.requests[2].messages[-1]["text"]
    assert [(each["tool"], each["status"]) for each in home.json("audit")] == [("tide_table", "success")]
    assert [(row["task"], row["requests"]) for row in home.json("costs")] == [("question", 3)]


def test_a_conversation_goes_on_from_its_ledger(provider, ask):
    provider.script(calls(call("tide_table", {"port": "Dover"})), say("At 14:10."))
    with pytest.raises(Failure):
        ask(max_steps=1)

    assert (ask(), ask()) == ("At 14:10.", "At 14:10.")
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    ("limits", "step", "cause"),
    [
        ({"seconds": 0.3}, stall(), Cause.TIMEOUT),
        ({"max_steps": 1}, say("After noon."), Cause.STEP_LIMIT),
        ({"max_cost": 0}, say("At 14:10."), Cause.COST_LIMIT),
    ],
)
def test_each_limit_holds_and_says_where_to_raise_it(provider, ask, limits, step, cause):
    provider.script(step)
    with pytest.raises(Failure, match="in its flags") as raised:
        ask(**limits)
    assert raised.value.cause is cause

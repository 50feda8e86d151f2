"""Whole runs against llama.cpp."""

import pytest

from tests.run.shorthand import codes, outcome, report, verdicts
from tests.support.real_model import real_model_url

pytestmark = pytest.mark.parametrize("api_type", ["openai", "anthropic"])


def use_llama(home, api_type, **limits):
    url = real_model_url().rstrip("/").removesuffix("/v1")
    home.card(id="smol", api_type=api_type, base_url=f"{url}/v1" if api_type == "openai" else url, **limits)


def test_a_roomy_budget_publishes(home, api_type):
    use_llama(home, api_type, context_window=4096, max_tokens=400)
    home.task(instruction="Write about dogs to dogs.txt", tools=["file_write"], output="dogs.txt")
    run = home.run()
    assert outcome(run) == ("succeeded", None), run["message"]
    assert report(run) == home.json("audit", "brief")[-1]["arguments"]["content"]


def test_a_tiny_budget_is_refused_and_fails_as_truncated(home, api_type):
    use_llama(home, api_type, context_window=4096, max_tokens=36)
    home.task(instruction="Write about dogs to dogs.txt", tools=["file_write"], output="dogs.txt")
    run = home.run()
    assert outcome(run) == ("failed", "output_truncated"), run["message"]
    assert set(verdicts(home)) == {("refused", "output_truncated")}
    assert len(verdicts(home)) <= 3
    assert home.reports() == []


def test_an_overstated_window_is_corrected_during_the_run(home, api_type):
    use_llama(home, api_type, context_window=128_000, max_tokens=1024)
    # The tail is dense in tokens and the head is not, so what is left is quick to read on one core.
    home.write("diary.txt", "The harbour was calm and the boats went out at dawn. " * 30 + "鱻" * 20_000)
    home.task(instruction="Was the harbour calm? Answer yes or no.", sources=[{"path": "diary.txt"}])
    run = home.run()
    assert outcome(run) == ("degraded", None), run["message"]
    assert "context_window 4096" in run["warnings"][codes(run).index("card_corrected")]["message"]

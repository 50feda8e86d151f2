import pytest

from briefd.models.budget import Budget, chunk_size, size_of_messages
from briefd.models.card import Card
from briefd.models.messages import Call, Message


@pytest.mark.parametrize(
    ("max_tokens", "estimate", "effective", "in_danger", "squeezed"),
    [
        (8192, 1000, 8192, False, False),
        (131_072, 1000, 120_600, False, False),
        (8192, 117_503, 4097, False, False),
        (8192, 117_504, 4096, True, True),
        (8192, 122_000, 4096, True, True),
        (8192, 500_000, 4096, True, True),
        (512, 1000, 512, True, False),
        (512, 500_000, 512, True, True),
    ],
)
def test_the_budget_is_the_room_left_with_a_floor(max_tokens, estimate, effective, in_danger, squeezed):
    budget = Budget(128_000, max_tokens, estimate)
    assert (budget.effective, budget.in_danger, budget.squeezed) == (effective, in_danger, squeezed)


def test_only_a_limit_that_is_left_out_is_assumed():
    card = Card(key="a", id="a", api_type="embedded")
    assert Budget.of(card) == Budget(128_000, 8192, 0)
    assert Budget.of(card.model_copy(update={"max_tokens": 7}), 3) == Budget(128_000, 7, 3)


def test_a_chunk_fits_its_budget_at_a_token_a_character():
    assert chunk_size(100_000) == 3000
    assert all(0 < chunk_size(tokens) <= tokens - 40 for tokens in range(64, 5000))


def test_a_calls_arguments_count_towards_the_input():
    messages = [Message("user", "abc"), Message("assistant", "d", (Call("1", "tool", '{"a": 1}'),))]
    assert size_of_messages(messages) == 12

import pytest

from briefd.core.usage import Usage
from briefd.models.ending import ending_of
from briefd.models.messages import Reply


def ending(finish, output=10, **card):
    return ending_of(Reply("", [], finish, None if output is None else Usage(5, output)), 100, **card)


@pytest.mark.parametrize(
    ("finish", "output", "state", "cause"),
    [
        ("stop", 99, "clean", None),
        ("STOP", None, "clean", None),
        ("tool_use", 10, "clean", None),
        ("length", 10, "cut", "output_truncated"),
        ("max_tokens", None, "cut", "output_truncated"),
        ("tool_calls", 100, "cut", "output_truncated"),
        (None, 100, "cut", "output_truncated"),
        ("content_filter", 100, "cut", "content_filtered"),
        ("model_context_window_exceeded", 10, "cut", "context_overflow"),
        ("something_new", 10, "cut", "stream_interrupted"),
        (None, 10, "absent", "stream_interrupted"),
        ("", None, "absent", "stream_interrupted"),
    ],
)
def test_an_ending_is_told_by_its_label_and_its_token_count(finish, output, state, cause):
    found = ending(finish, output)
    assert (found.state, found.cause) == (state, cause)


@pytest.mark.parametrize(("output", "state"), [(99, "clean"), (100, "cut"), (None, "absent")])
def test_a_card_that_omits_the_reason_is_clean_only_if_usage_is_below_the_cap(output, state):
    assert ending(None, output, omits_finish_reason=True).state == state


def test_only_known_reasons_are_passed_on_to_the_log():
    assert [ending(finish).reason for finish in ("length", "a\nb", None)] == ["length", "unknown", "absent"]

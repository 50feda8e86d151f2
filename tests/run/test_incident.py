"""The incident that briefd is built against, end to end over HTTP."""

import pytest

from tests.support.filler import chinese
from tests.support.provider import say, write

PAGE = (
    "<!doctype html>\n<html lang='zh'><body>\n"
    + "".join(f'<p class="条目">今日要闻：{chinese(8, seed)}。</p>\n' for seed in range(320))
    + "</body></html>\n"
)


@pytest.mark.parametrize("api_type", ["openai", "anthropic", "openai-responses"])
@pytest.mark.parametrize("stream", [True, False])
def test_a_cut_write_is_refused_and_the_page_arrives_in_chunks(home, provider, api_type, stream):
    assert len(PAGE.encode()) > 20_000
    home.card(api_type=api_type, stream=stream, context_window=128_000, max_tokens=8192)
    home.write("input.txt", "news " * 48_800)
    home.task(tools=["file_write"], output="brief.html", sources=[{"path": "input.txt"}])
    chunks = [PAGE[start : start + 3000] for start in range(0, len(PAGE), 3000)]
    provider.script(
        write("brief.html", PAGE),
        *(write("brief.html", chunk, append=True) for chunk in chunks),
        say("Done."),
    )

    run = home.run()

    assert (run["status"], run["cause"]) == ("succeeded", None)
    assert (home.root / "reports/brief/brief.html").read_bytes() == PAGE.encode()
    assert [request.max_tokens for request in provider.requests] == [4096] * (len(chunks) + 2)
    assert [warning["code"] for warning in run["warnings"]] == [
        "danger_zone",
        "output_truncated",
        "call_refused",
    ]
    assert provider.rejected == []
    told = provider.requests[1].results[0]
    assert all(word in told for word in ("output_truncated", "4096", "append=true", "still empty"))
    refused, *others = home.json("audit", run["id"])
    assert (refused["status"], refused["cause"], refused["arguments"]) == (
        "refused",
        "output_truncated",
        None,
    )
    # Unstreamed, Anthropic decodes the cut call itself and sends an empty object.
    assert ("{}" if (api_type, stream) == ("anthropic", False) else "<!doctype html>") in refused["excerpt"]
    assert [call["status"] for call in others] == ["success"] * len(chunks)
    assert "compressed from 8192 to 4096" in home.log
    assert "今日" not in home.log


def test_a_rate_measured_on_a_short_prompt_does_not_cost_the_long_one_its_end(home, provider):
    home.write("input.txt", "news " * 400)
    home.task(sources=[{"path": "input.txt"}])
    provider.respond = lambda seen: say("News.", usage=(seen.input_tokens + 40, 2))
    home.run()
    home.write("input.txt", "news " * 48_799 + "last.")
    assert home.run()["status"] == "succeeded"
    assert "last." in provider.requests[1].messages[0]["text"]

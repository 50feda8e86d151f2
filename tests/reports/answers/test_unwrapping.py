import random

import pytest

from briefd.reports.answers.unwrapping import unwrapped

REPORT = "# Harbour\n\nThe first ferry now leaves at six."
SENTENCE = "The first ferry now leaves at six."
OPENINGS = [
    "Sure! Here is the report you asked for:",
    "Here's a summary of the article in 100 words:",
    "Here’s your morning brief for Saturday, December 26, 2026:",
    "I apologize for the error. Here is the corrected report:",
    "You're right, sorry about that. Here's the revised version:",
    "Certainly, here is a short summary of the ferry timetable:",
    "Based on the provided article, here is a summary:",
    "Now I have all the information I need. Let me write the report.",
    "**Below is the report.**",
    "好的，以下是今天的简报：",
    "以下是根据您提供的内容整理的摘要：",
    "Bien sûr ! Voici le rapport :",
    "Here is the report:\n\n---",
    "<think>\nThe user wants a report.\n\n```\n</think>",
    "<think></think>\nSure, here it is:",
    "The user wants a report.\nI should be brief.\n</think>",
]
CLOSINGS = [
    "Let me know if you would like any changes!",
    "I hope this helps! Let me know if you have any other questions.",
    "---\n\n*Would you like me to make it shorter?*",
    "If you need more detail on the ferry, just let me know.",
    "Let me know if you'd like a version in 50 words.",
    "(Word count: 98)",
    "如需调整请告诉我。",
    "希望对您有所帮助！如有其他问题，请随时告诉我。",
]


def test_a_fenced_answer_loses_its_fence():
    inside = "# Harbour\n\n- **Ferry**: [it leaves at six](https://harbour.example/1)"
    assert unwrapped(f"```markdown\n{inside}\n```", "x.html") == inside


def test_a_report_starts_at_its_heading():
    answer = (
        f"Sure! Here is the report you asked for:\n\n{REPORT}\n\nLet me know if you would like any changes!"
    )
    assert unwrapped(answer, "x.html") == REPORT


@pytest.mark.parametrize("body", [REPORT, SENTENCE])
@pytest.mark.parametrize("remark", OPENINGS)
def test_a_remark_before_goes(remark, body):
    assert unwrapped(f"{remark}\n\n{body}", "x.md") == body


@pytest.mark.parametrize("remark", CLOSINGS)
def test_a_remark_after_goes(remark):
    assert unwrapped(f"{REPORT}\n\n{remark}\n", "x.md") == REPORT


@pytest.mark.parametrize("remark", ["Sure!", "Here is the harbour report:", "以下是港口简报："])
def test_a_title_shows_where_the_report_starts(remark):
    assert unwrapped(f"{remark}\n\n{REPORT}", "x.md") == REPORT


@pytest.mark.parametrize(
    "remark", ["Here is a one-sentence summary: ", "Sure! Here's the summary: ", "以下是摘要："]
)
def test_a_remark_may_share_its_line(remark):
    assert unwrapped(remark + SENTENCE, "x.md") == SENTENCE


def test_an_offer_may_end_a_short_answer():
    assert unwrapped(f"{SENTENCE} Let me know if you would like any changes!", "x.md") == SENTENCE


@pytest.mark.parametrize(
    "first",
    [
        "Here is what changed at the harbour: the ferry leaves at six.",
        "Here is what changed at the harbour:",
        "Here are today's top stories:",
        "Here is the report that nobody was meant to see.",
        "The summary: 3 ferries sank.",
        "Here is the report, but the Harbour feed was down:",
        "Sure! Here is the report. The Harbour feed was down.",
        "Here is the answer to the ferry's problems: a bridge.",
        "Sure Start centres will close.",
        "Certainly the biggest story is the ferry.",
        "Of course, the ferry was late.",
        "Sorry is the hardest word for the minister.",
        "I will write to the council, the mayor said.",
        "OK",
        "> Sure! Here is the report:",
        "## Here is the report",
        "好的开始是成功的一半。",
        "以下是港口的变化：",
        "这是该公司十年来首次发布亏损报告。",
        "Reasoning models open with <think> and end with </think>.",
    ],
)
@pytest.mark.parametrize("body", [REPORT, SENTENCE])
def test_a_real_first_paragraph_stays(first, body):
    answer = f"\n{first}\n\n{body}\n"
    assert unwrapped(answer, "x.md") == answer


@pytest.mark.parametrize(
    "last",
    [
        "Let me know if you can come on Friday.",
        "Let me know if you have any questions, the minister said.",
        "Let me know if you need anything else. The pier closes at nine.",
        '"Let me know if you need anything else."',
        "The letter ended:\n\nLet me know if you have any questions.",
        "He wrote: “It is done. Let me know if you need anything else.",
        "Officials hope this helps.",
        "If you need more information, call the harbour office.",
        "Note: the Harbour feed was down.",
        "```\nLet me know if you need anything else.",
        "如需退票，请联系港口。",
        "---",
    ],
)
def test_a_real_last_paragraph_stays(last):
    answer = f"{REPORT}\n\n{last}\n"
    assert unwrapped(answer, "x.md") == answer


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("```", "```"),
        ("~~~md", "~~~"),
        ("````Markdown", "````"),
        ("```text\r", "```\r\n"),
        ("```markdown", ""),
    ],
)
def test_fences_of_every_kind_go(opening, closing):
    assert (
        unwrapped(f"Sure! Here it is:\n{opening}\n{REPORT}\n{closing}\n\nHope this helps!", "x.txt") == REPORT
    )


@pytest.mark.parametrize(
    ("outer", "inner"), [("```markdown", "```sh"), ("```markdown", "```"), ("```", "```sh")]
)
def test_code_inside_a_fenced_answer_keeps_its_fence(outer, inner):
    inside = f"# Tips\n\n{inner}\nls\n```\n\nThat lists files."
    assert unwrapped(f"{outer}\n{inside}\n```", "x.md") == inside


@pytest.mark.parametrize(
    "answer",
    [
        "```\nls\n```\n\nand then\n\n```\npwd\n```",
        "```markdown\n# A\n```\n\nbecomes\n\n```markdown\n# B\n```",
        "```python\n# a comment\nprint(1)\n```",
        "The log says:\n\n```\nfull\n```",
        "```markdown\n# A\n```\n\nThat is a heading.",
        "---\ntitle: Harbour\n---\n\nText",
    ],
)
def test_code_that_is_content_stays(answer):
    assert unwrapped(answer, "x.md") == answer


@pytest.mark.parametrize(
    ("name", "label", "data"),
    [
        ("x.json", "json", '{"a": "```"}'),
        ("x.csv", "csv", " a,b\n1,\t"),
        ("x.xml", "xml", "<a>\n  <b/>\n</a>"),
    ],
)
def test_data_comes_out_as_it_was_written(name, label, data):
    assert unwrapped(f"Here is the harbour data:\n```{label}\n{data}\n```\nHope this helps.", name) == data


@pytest.mark.parametrize(
    "answer",
    [
        "",
        " \n",
        "Here is the report:\n",
        "```\n```",
        "<think>Hm.</think>\n",
        "<think>Hm.",
        "Sure!\n\nHope this helps!",
    ],
)
def test_an_answer_with_nothing_inside_stays(answer):
    assert unwrapped(answer, "x.md") == answer


def test_unwrapping_keeps_the_content_and_is_idempotent():
    chance = random.Random(1)
    pieces = [*OPENINGS[:-1], *CLOSINGS, "```", "```markdown", "~~~", "---", "", "# Title"]
    for _ in range(1000):
        before, after = (chance.choices(pieces, k=chance.randrange(4)) for _ in range(2))
        answer = chance.choice(["\n", "\n\n", "\r\n"]).join([*before, SENTENCE, *after])
        once = unwrapped(answer, "x.md")
        assert SENTENCE in once
        assert once in answer
        assert unwrapped(once, "x.md") == once


@pytest.mark.parametrize(
    "answer",
    [
        "## To discuss\n\nRevenue rose.\n\nIs there anything else the council should have funded?",
        "Dear Mayor,\n\nWe welcome the tram.\n\nPlease let me know if you have any questions.",
        "致客户：\n\n央行宣布降准。\n\n如果您需要调整贷款方案，请随时告诉我。",
    ],
)
def test_a_last_line_that_is_said_to_the_reader_stays(answer):
    assert unwrapped(answer, "a.md") == answer

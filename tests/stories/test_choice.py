import pytest

from briefd.stories.choice import UnusableChoice, read_choice

HEADLINES = ["Ferry fares rise", "Otters return", "A new battery", "Night trains"]


def chosen(answer, top=3):
    picks = read_choice(answer, HEADLINES, ["World", "科技"], top)
    return [("+".join(str(position + 1) for position in pick.stories), pick.section) for pick in picks]


@pytest.mark.parametrize(
    "answer",
    [
        "3\n1+4",
        "3, 1 + 4",
        "- 3\n- 1+4.",
        "1. 3\n2. 1+4",
        "```\n3\n1+4\n```",
        "Here you are:\n**3**\n[1]+[4]",
        "[3, [1, 4]]",
        '{"stories": [{"number": 3}, {"numbers": [1, 4]}]}',
        "3\n3\n1+4+3\n4",
        "3. A new battery (2 outlets)\n1+4 Ferry fares rise",
        "3 Sport\n1+4",
        "1. **3**\n2. #1+4",
        "1、3\n2、1+4",
        "Sport: 3\nArts: 1+4",
        '[{"rank": 1, "id": 3}, [1, 4]]',
    ],
)
def test_a_choice_as_models_write_it(answer):
    assert chosen(answer) == [("3", None), ("1+4", None)]


@pytest.mark.parametrize(
    "answer",
    [
        "3 科技\n1 | world",
        "## 科技\n3\nWorld: 1",
        "3: 科技\n1 (World)",
        "3, 科技\n1. World",
        "1. 3 科技\n2. 1 World",
        "3 科技, 1 World",
        '{"科技": [3], "World": [1]}',
    ],
)
def test_sections(answer):
    assert chosen(answer) == [("3", "科技"), ("1", "World")]


def test_no_more_than_top():
    assert chosen("4 3 2 1", top=2) == [("4", None), ("3", None)]


@pytest.mark.parametrize("answer", ["NONE", "None.", "NONE\n\nNothing fits.", "[]"])
def test_none(answer):
    assert chosen(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        "1\n5",
        "0",
        "1-3",
        "2条新闻都不值得一读",
        "I liked the 2 about otters.",
        "2 stories stand out today.",
        "1. Night trains\n2. A new battery",
        "None of this is clear to me",
        '{"stories": [1, 2',
        "9" * 5000,
        "[" * 5000,
    ],
    ids=lambda answer: answer[:20],
)
def test_what_is_no_sure_choice_is_refused(answer):
    with pytest.raises(UnusableChoice):
        chosen(answer)

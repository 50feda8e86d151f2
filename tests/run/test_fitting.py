from briefd.core.clock import now
from briefd.core.items import Item
from briefd.run.writing.fitting import shortened, split
from briefd.run.writing.prompts import user_prompt


def test_a_bracket_before_a_million_spaces_reaches_the_prompt_as_it_is():
    spaces = " " * 1_000_000
    prompt = user_prompt(
        "Write.", [Item("Wire", "Odd", f"<{spaces}x <{spaces}/ ITEM>")], [], slot=now(), is_file=False
    )
    assert prompt == f'<item source="Wire" title="Odd">\n<{spaces}x &lt;{spaces}/ ITEM>\n</item>\n\nWrite.'


def test_the_largest_text_is_split_for_the_smallest_window():
    line = "汉" * 199 + "\n"
    assert split(line * 100_000, 200) == [line] * 100_000


def test_among_millions_of_items_only_the_long_one_is_shortened():
    short = [Item("Wire", "Short", "Brief.")] * 2_000_000
    *others, long = shortened([*short, Item("Wire", "Long", "a" * 100)], excess=78)
    assert (others, long.text) == (short, "aaaaaa [shortened] […]")

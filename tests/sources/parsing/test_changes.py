"""What a model is told of the difference between two versions."""

import json
import random
import re

import pytest

from briefd.core.items import LeftOut
from briefd.net.document import Document
from briefd.sources.parsing.changes.comparing import MOST_CHARACTERS, compare
from briefd.sources.parsing.changes.snapshot import WatchedLabel
from briefd.sources.parsing.documents import parse_document
from tests.support.office import word, xlsx
from tests.support.site import pdf

PLANS = (
    "<h1>Plans</h1><div>"
    "<div class=plan><h3>Hobby</h3><p>$5</p><ul><li>Backups</li></ul></div>"
    "<div class=plan><h3>Team</h3><p>$20</p><ul><li>Backups</li><li>Audit log</li></ul></div></div>"
)
TABLE = (
    "<h2>Compare</h2><table><tr><th>Feature</th><th>Free</th><th>Team</th></tr>"
    "<tr><td>Price</td><td>$0</td><td>$12</td></tr>"
    "<tr id=seats><td>Seats</td><td>1</td><td id=team>10</td></tr></table>"
)


def page(body):
    return f"<!doctype html><html><head><title>A page</title></head><body>{body}</body></html>"


def compared(old, new, suffix="", **keys):
    label = WatchedLabel("source", "place", "title", **keys)
    bodies = (each.encode() if isinstance(each, str) else each for each in (old, new))
    found = (parse_document(Document(body, "https://example.org/", suffix=suffix), label) for body in bodies)
    return compare(*(each.documents[0].snapshot for each in found), label)


def told(old, new, suffix="", **keys):
    """Without the unchanged neighbours."""
    lines = compared(old, new, suffix, **keys).text.splitlines()
    return [line for line in lines if line and not line.startswith("Unchanged: ")]


def told_of_page(body, old, new, **keys):
    return told(page(body), page(body.replace(old, new)), **keys)


@pytest.mark.parametrize(
    "body",
    [
        PLANS,
        PLANS.replace("h3>", "p>"),
        PLANS.replace("<h3>Team</h3><p>$20</p>", "<p>$20</p><h3>Team</h3>"),
        "<h1>Plans</h1><dl><dt>Hobby</dt><dd>$5</dd><dt>Team</dt><dd>$20</dd></dl>",
    ],
    ids=["headings", "cards without headings", "the price first", "a description list"],
)
def test_a_price_comes_with_its_plan(body):
    assert told_of_page(body, "$20", "$25") == ["Under: Plans > Team", "Was: $20", "Now: $25"]


def test_two_plans_cannot_swap_prices_unseen():
    swapped = re.sub(r"\$5|\$20", lambda price: "$20" if price[0] == "$5" else "$5", PLANS)
    assert told(page(PLANS), page(swapped)) == [
        *("Under: Plans > Hobby", "Was: $5", "Now: $20"),
        *("Under: Plans > Team", "Was: $20", "Now: $5"),
    ]


def test_a_renamed_heading_is_one_change():
    assert told_of_page(PLANS, "Team", "Business") == ["Under: Plans", "Was: Team", "Now: Business"]


def test_markup_that_changes_no_word_is_no_change():
    restyled = PLANS.replace("class=plan", "class='plan wide'").replace("<p>", "\n<p> ")
    assert compared(page(PLANS), page(f"{restyled}<script>seed = 7</script>")).unwanted is LeftOut.UNCHANGED


def test_a_cell_comes_with_its_row_and_column():
    assert told_of_page(TABLE, "$12", "$15") == [
        "Under: Compare",
        "The table's first row: Feature | Free | Team",
        "Was: Price | $0 | $12",
        "Now: Price | $0 | $15",
        "In the column Team: was $12, now $15",
    ]


@pytest.mark.parametrize(
    ("selector", "place"),
    [("#team", "Compare > Seats > Team"), ("#seats", "Compare > Feature | Free | Team")],
)
def test_a_selected_part_is_named_by_what_stands_around_it(selector, place):
    assert told_of_page(TABLE, ">10<", ">20<", select=selector)[0] == f"Under: {place}"


def test_what_only_names_a_selected_part_does_not_count():
    assert told_of_page(TABLE, "Compare", "Our plans", select="#team") == []


def test_rows_are_paired_by_what_names_them_wherever_they_stand():
    old = "region;item;units\nNorth;Kettle;1\nNorth;Pot;2\nNorth;Pan;3\nSouth;Pot;4\nSouth;Pan;5\n"
    new = "region;item;units\nNorth;Pan;3\nSouth;Pot;4\nSouth;Pan;5\nNorth;Pot;9\nNorth;Lid;7\n"
    assert told(old, new, ".csv") == [
        "The table's first row: region;item;units",
        "Removed: North;Kettle;1",
        "Added: North;Lid;7",
        "Was: North;Pot;2",
        "Now: North;Pot;9",
        "In the column units: was 2, now 9",
    ]


def test_a_value_that_went_to_another_column_is_a_change():
    old = "Room\tFree\tTaken\nHall\t1\t\n"
    assert told(old, old.replace("1\t", "\t1"), ".tsv")[-1] == "In the column Taken: was (empty), now 1"


def test_a_tick_that_is_only_an_icon_counts():
    body = TABLE.replace("$12", "<i class='fa fa-times'></i>")
    assert told_of_page(body, "fa-times", "fa-check")[-1] == "In the column Team: was ✗, now ✓"


def test_a_spreadsheet_is_compared_by_its_cells():
    def sheet(price):
        rows = [("Item", "Colour", "Price"), ("Kettle", "Blue", "30"), ("Pot", "Red", price)]
        cells = ("".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) for row in rows)
        return xlsx("".join(f"<row>{row}</row>" for row in cells))

    assert told(sheet("12"), sheet("14"))[-3:] == [
        "Was: Pot,Red,12",
        "Now: Pot,Red,14",
        "In the column Price: was 12, now 14",
    ]


def test_a_word_document_is_compared_by_its_paragraphs():
    def terms(days):
        return word(
            "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in ("Terms", f"Pay in {days} days."))
        )

    assert told(terms(30), terms(14)) == ["Was: Pay in 30 days.", "Now: Pay in 14 days."]


def test_a_pdf_whose_lines_break_elsewhere_gives_only_the_changed_sentence():
    line_break = ") Tj 0 -14 Td ("
    old = pdf(f"The fee is 40 euros. It is due{line_break}in May.")
    new = pdf(f"The yearly fee is 45 euros. It{line_break}is due in May.")
    assert told(old, new) == ["Was: The fee is 40 euros.", "Now: The yearly fee is 45 euros."]


def test_a_line_of_text_stands_under_those_that_are_indented_less():
    settings = "db:\n  port: 1\nweb:\n  port: 2\n"
    assert told(settings, settings.replace("2", "3")) == ["Under: web:", "Was: port: 2", "Now: port: 3"]


@pytest.mark.parametrize(
    ("old", "path"),
    [
        ('{"plans":[{"id":1,"name":"Pro","usd":29.90},{"id":2,"usd":5}]}', 'plans[id=1, name="Pro"].usd'),
        ('{"product":{"name":"Kettle","usd":29.90}}', 'product[name="Kettle"].usd'),
        ('[{"city":"Oslo","fare":29.90},{"city":"Rome","fare":3}]', '[city="Oslo"].fare'),
        ('{"rows":[[1,"Pot",3],[2,"Pan",29.90]]}', 'rows[1: "Pan"][2]'),
        ('{"sku":"a","usd":3}\n{"sku":"b","usd":29.90}\n', '[sku="b"].usd'),
    ],
)
def test_a_json_value_comes_with_its_path_and_names(old, path):
    assert told(old, old.replace("29.90", "31.50")) == [f"Under: {path}", "Was: 29.90", "Now: 31.50"]


def test_the_order_of_json_keys_is_no_change():
    old = '{"a":1,"plans":[{"id":1,"usd":5},{"id":2,"usd":9}]}'
    new = json.dumps({"plans": [{"usd": 5, "id": 1}, {"usd": 9, "id": 2}], "a": 1}, indent=2)
    assert compared(old, new).unwanted is LeftOut.UNCHANGED


@pytest.mark.parametrize(("old", "new"), [("1", "true"), ("1", '"1"'), ("null", "0"), ("[]", "{}")])
def test_json_values_of_another_type_differ(old, new):
    assert told(f'{{"a":{old}}}', f'{{"a":{new}}}') == ["Under: a", f"Was: {old}", f"Now: {new}"]


def test_a_record_that_rose_in_a_ranking_has_moved():
    old, new = (json.dumps([{"name": name} for name in names]) for names in ("abc", "cab"))
    assert told(old, new) == ['Only moved: {"name": "c"}, from place 3 to place 1']


def test_in_minified_json_ignore_takes_only_its_field():
    old, new = '{"fetched_at":"09:00","usd":5}', '{"fetched_at":"10:00","usd":6}'
    assert told(old, new, ignore=("fetched_at",)) == ["Under: usd", "Was: 5", "Now: 6"]


def test_filters_judge_each_change_with_its_headings():
    new = page(PLANS.replace("$5", "$6").replace("$20", "$25"))
    team = ["Under: Plans > Team", "Was: $20", "Now: $25"]
    assert told(page(PLANS), new, include=("team",)) == told(page(PLANS), new, exclude=("hobby",)) == team
    assert compared(page(PLANS), new, include=("audit",)).unwanted is LeftOut.NOT_INCLUDED


def test_of_a_long_line_the_words_around_the_change_are_shown():
    old = " ".join(f"word{number}" for number in range(5000))
    was, now = told(old, old.replace("word2500 ", "1,299.00 "))
    assert "word2499 word2500 word2501" in was
    assert "word2499 1,299.00 word2501" in now
    assert len(now) < 500


def test_one_change_is_found_among_many_rows():
    old = "id,name,units\n" + "".join(f"{number},Item {number},1\n" for number in range(50_000))
    new = old.replace("Item 31234,1", "Item 31234,2")
    assert told(old, new, ".csv")[1:3] == ["Was: 31234,Item 31234,1", "Now: 31234,Item 31234,2"]


def test_changes_past_the_limit_are_counted_and_said_to_be_missing():
    old = "".join(f"Line {number} is open\n" for number in range(20_000))
    comparison = compared(old, old.replace("open", "shut"))
    assert "20,000 changes in all" in comparison.text[:200]
    assert len(comparison.text) < MOST_CHARACTERS + 200
    assert comparison.characters_cut > 2 * MOST_CHARACTERS


@pytest.mark.parametrize("shape", ["{}", "{},{},{}", "# {}", "  {} {}"])
def test_no_line_comes_or_goes_untold(shape):
    chance = random.Random(shape)

    def line():
        words = [chance.choice(["red", "blue", "7", "12", "pot"]) for _ in range(3)]
        return chance.choice([shape, shape, "{},{},{}"]).format(*words)

    for _ in range(150):
        old = [line() for _ in range(chance.choice([3, 12, 90]))]
        new = old.copy()
        for _ in range(chance.randrange(1, 6)):
            at = chance.randrange(len(new))
            new[at : at + chance.randrange(2)] = [line() for _ in range(chance.randrange(1, 3))]
        lines = told("\n".join(old), "\n".join(new))
        for text in set(new) - set(old):
            assert {f"Now: {text.strip()}", f"Added: {text.strip()}"} & set(lines)
        for text in set(old) - set(new):
            assert {f"Was: {text.strip()}", f"Removed: {text.strip()}"} & set(lines)

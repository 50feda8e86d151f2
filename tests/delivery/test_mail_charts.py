"""Charts as they reach a mailbox, a chat and a webhook."""

import pytest

from briefd.core.html_text import parse_html
from briefd.delivery.pictures import NoPicture, try_letters
from tests.delivery.test_channels import deliver
from tests.support.charts import CHINESE, SALES, block, installed_font, only_fonts, published, table


def parts(box):
    mail = box.messages[-1]
    pictures = [part for part in mail.walk() if part.get_content_type() == "image/png"]
    return mail.get_body(["html"]).get_content(), mail.get_body(["plain"]).get_content(), pictures


def test_each_chart_is_an_embedded_picture_with_its_values_in_the_text(box):
    installed_font("NotoSansCJK*")
    answer = f"Up.\n\n{block('y: Revenue')}\n\n{block('y: 销售额')}"
    assert deliver(box.channel, published(answer, SALES, CHINESE)) is None

    html, text, pictures = parts(box)
    images = parse_html(html).css("img")
    assert box.messages[-1].get_content_type() == "multipart/related"
    assert [image.attrs["src"] for image in images] == [
        f"cid:{each['Content-ID'][1:-1]}" for each in pictures
    ]
    assert [each.get_content()[:4] for each in pictures] == [b"\x89PNG"] * 2
    assert images[0].attrs["alt"] == "Bar chart: Revenue (€) by Region. North €48,250.50; South −€1,900"
    assert "<svg" not in html and "prefers-color-scheme" in html
    assert "North | €48,250.50" in text and text.count("华东 | ¥1,284,000") == 1


def test_hostile_labels_stay_text(box):
    installed_font("DejaVuSans.ttf")
    label = '"><image href="/a.png"/> cid:x'
    deliver(box.channel, published(block(""), table([label], N=[1])))
    html, text, pictures = parts(box)
    assert len(pictures) == len(parse_html(html).css("img")) == 1
    assert f"{label} | 1" in text


@pytest.mark.parametrize(
    ("fonts", "data", "advice"),
    [
        (["DejaVuSans.ttf"], CHINESE, "has “华东南”. Install Noto Sans CJK"),
        ([], CHINESE, "fonts-noto-cjk"),
        ([], SALES, "fonts-dejavu-core"),
    ],
)
def test_without_a_font_the_values_go_as_a_table(box, tmp_path, monkeypatch, fonts, data, advice):
    only_fonts(tmp_path / "fonts", monkeypatch, *map(installed_font, fonts))
    labels = data.columns[0].cells
    deliver(box.channel, published(block(f"y: {data.columns[1].name}"), data))

    html, _, pictures = parts(box)
    assert not pictures and "<img" not in html
    assert [cell.text() for cell in parse_html(html).css("td:first-child")] == labels
    with pytest.raises(NoPicture, match=advice):
        try_letters("".join(labels))


def test_a_webhook_gets_the_values_or_on_request_the_drawing(hook):
    page = published(block(), SALES)
    deliver(hook.channel, page)
    deliver(f"{hook.channel}?format=html", page)
    text, html = (request.json["message"] for request in hook.received)
    assert "Revenue (€) by Region\n\nRegion | Revenue\nNorth | €48,250.50\nSouth | −€1,900" in text
    assert "<svg" in html

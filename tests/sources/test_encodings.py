import sys

import pytest

from briefd.config.task import build_task
from briefd.core.errors import ConfigError
from briefd.core.gap_words import describe_gaps
from tests.support.site import rss

HEADLINE = "港口开通新航线"


@pytest.mark.parametrize(
    ("encoding", "declared", "content_type"),
    [
        ("gb18030", "gb2312", "text/xml"),
        ("gbk", "utf-8", "text/xml; charset=gbk"),
        ("gbk", None, None),
        ("utf-16", "utf-16", None),
        ("utf-8-sig", "utf-8", "text/plain"),
    ],
)
def test_a_feed(read, site, encoding, declared, content_type):
    feed = rss([{"title": HEADLINE}])
    body = (feed.replace("utf-8", declared) if declared else feed.partition("\n")[2]).encode(encoding)
    assert read(site.serve("/a", body, content_type=content_type)).items[0].title == HEADLINE


def test_one_bad_byte_costs_one_character(read, site):
    body = rss([{"title": HEADLINE}, {"title": "明天有雨"}]).encode().replace("雨".encode(), b"\xe9\x9b")
    gathered = read(site.serve("/a", body))
    assert ([item.title for item in gathered.items], gathered.gaps) == ([HEADLINE, "明天有\ufffd"], [])


def test_gb2312_means_gbk_on_the_web(read, site):
    page = "<html><body><p>王堃和李玥出席了会议</p></body></html>".encode("gbk")
    (item,) = read(site.serve("/a", page, content_type="text/html; charset=gb2312")).items
    assert item.text == "王堃和李玥出席了会议"


@pytest.mark.parametrize(
    ("name", "text", "saved_as", "key"),
    [
        ("a.csv", "product,units\nCafé,12\n", "utf-16", None),
        ("a.csv", "product,units\nCafé,12\n", "cp1252", None),
        ("a.json", '{"name": "Jürgen"}', "utf-16", None),
        ("a.xml", '<?xml version="1.0" encoding="ISO-8859-1"?>\n<name>Jürgen</name>', "latin-1", None),
        ("a.csv", "price\n£5\n", "cp1252", "windows-1252"),
        ("a.txt", "Größe", "cp850", "cp850"),
        ("a.txt", "Größe", "utf-32", "utf-32"),
        ("a.txt", "Größe", "utf-8-sig", "UTF8"),
    ],
)
def test_a_file(read, tmp_path, name, text, saved_as, key):
    (tmp_path / name).write_bytes(text.encode(saved_as))
    assert read({"path": name, "encoding": key}).items[0].text == text


def test_a_command(read):
    printed = "地区,销售额\n华北,1200\n"
    code = f"import sys; sys.stdout.buffer.write({printed.encode('gbk')})"
    assert read({"command": [sys.executable, "-c", code]}).items[0].text == printed


@pytest.mark.parametrize(("encoding", "label"), [("gbk", "utf-8"), ("utf-8", "iso-8859-1")])
def test_a_wrong_label_is_a_gap_which_the_key_mends(read, site, encoding, label):
    url = site.serve(
        "/a", rss([{"title": HEADLINE}]).encode(encoding), content_type=f"text/xml; charset={label}"
    )
    assert "Name its encoding on the source" in describe_gaps(read(url).gaps)[0]
    mended = read({"url": url, "encoding": encoding})
    assert (mended.items[0].title, mended.gaps) == (HEADLINE, [])


@pytest.mark.parametrize("name", ["klingon", "base64", "", "idna"])
def test_an_unknown_encoding_is_refused(tmp_path, name):
    with pytest.raises(ConfigError, match=r"sources\[1\]\.encoding"):
        build_task({"each": "Sum up.", "sources": [{"path": "a", "encoding": name}]}, tmp_path / "t.toml")

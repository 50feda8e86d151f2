import tomllib

from tests.support.site import opml, rss
from tests.web.served import Served, text_of, typed_in

CHAT = "tgram://123456789:abcdefGHIJKL0123456789/55"
BY_HAND = '''# Mine.
description = "Morning"  # short
instruction = """
First line.
Second line.
"""
max_cost = 0.25

# The local one.
[[sources]]
path = "notes.txt"

[[sources]]
command = ["date"]
'''


def text_in(home, name="brief"):
    return (home.root / f"tasks/{name}.toml").read_text()


def keys_in(home, name="brief"):
    return tomllib.loads(text_in(home, name))


def test_a_new_task_is_saved_with_its_feed_looked_up_and_its_schedule_told(home, site, public):
    site.serve(
        "/", '<html><head><link rel="alternate" type="application/rss+xml" href="/a.xml"></head></html>'
    )
    site.serve("/a.xml", rss([{"title": "One"}]))
    home.task("other", notify=[CHAT])
    web = Served(home)
    blank = web.get("/new-task")
    label = text_of(blank, "notify").split()[1]
    listed = opml({"A": f"{public}/a.xml", "B": f"{public}/b.xml"})
    typed = {"name": "早报", "schedule": "weekdays 07:30", "addresses": f"{public}/\r\n\r\n", "notify": label}

    checked = web.submit(blank, "check", listed, **typed)
    assert "07:30 on Monday through Friday. Next: " in text_of(checked, "schedule-about")
    assert not (home.root / "tasks/早报.toml").exists()
    saved = web.submit(checked)

    assert saved.url.path == "/tasks/早报"
    assert f"declares the feed {public}/a.xml" in text_of(saved, "notes")
    assert keys_in(home, "早报") == {
        "schedule": "weekdays 07:30",
        "top": 10,
        "notify": [CHAT],
        "sources": [
            {"url": f"{public}/a.xml", "public_only": True},
            {"url": f"{public}/b.xml", "name": "B", "optional": True, "public_only": True},
        ],
    }
    assert "abcdefGHIJKL" not in blank.text + checked.text + saved.text + web.get("/tasks/早报/edit").text


def test_saving_changes_only_what_was_changed(home):
    home.write("tasks/brief.toml", BY_HAND)
    web = Served(home)
    form = web.get("/tasks/brief/edit")
    assert "max_cost = 0.25" in text_of(form) and "notes.txt" in text_of(form)

    assert web.submit(form).url.path == "/tasks/brief"
    assert text_in(home) == BY_HAND
    web.submit(form, description="Evening")
    assert text_in(home) == BY_HAND.replace('"Morning"', '"Evening"')


def test_each_mistake_is_told_at_its_field_and_all_that_was_typed_stays(home, public):
    home.task()
    web = Served(home)
    private_feed = f"{public}/a.xml?token=0123456789abcdef0123"
    wrong = {"name": "brief", "schedule": "now and then", "top": "900", "model": "nobody"}
    typed = {**wrong, "interests": "</textarea><b>chips", "addresses": f"{private_feed}\nexample"}

    page = web.submit(web.get("/new-task"), opml=opml({"B": f"{public}/b.xml?key=abcdef0123456789"}), **typed)

    assert page.status_code == 422
    assert typed.items() <= typed_in(page).items()
    said = {
        "name": "already",
        "schedule": "now and then",
        "top": "200",
        "model": "no model card",
        "addresses": "http://",
    }
    for field, words in said.items():
        assert words in text_of(page, f"{field}-about")
    page = web.submit(page, "check", name="second", schedule="", top="", model="", addresses=private_feed)
    web.submit(page)
    addresses = [source["url"] for source in keys_in(home, "second")["sources"]]
    assert addresses == [private_feed, f"{public}/b.xml?key=abcdef0123456789"]


def test_a_file_that_was_edited_meanwhile_is_kept_and_so_is_the_typing(home):
    home.write("tasks/brief.toml", BY_HAND)
    web = Served(home)
    form = web.get("/tasks/brief/edit")
    second_source = form.text.split('name="remove" value="')[2].partition('"')[0]
    edited = 'language = "German"\n' + BY_HAND.replace("Morning", "Noon").replace(
        "# The local one.", '[[sources]]\npath = "first.txt"\n'
    )
    home.write("tasks/brief.toml", edited)

    refused = web.submit(form, description="Evening", remove=second_source)

    assert (refused.status_code, text_in(home)) == (409, edited)
    assert "now has: Noon" in text_of(refused, "description-about")
    assert (typed_in(refused)["description"], typed_in(refused)["language"]) == ("Evening", "German")
    web.submit(refused)
    keys = keys_in(home)
    assert (keys["description"], keys["language"]) == ("Evening", "German")
    assert keys["sources"] == [{"path": "first.txt"}, {"path": "notes.txt"}]


def test_a_file_that_broke_or_went_meanwhile_is_not_written(home):
    home.task()
    web = Served(home)
    form = web.get("/tasks/brief/edit")
    file = home.write("tasks/brief.toml", "top = [")

    broken = web.submit(form, description="Evening")
    assert (broken.status_code, typed_in(broken)["description"], text_in(home)) == (409, "Evening", "top = [")
    file.unlink()
    gone = web.submit(broken)
    assert (gone.status_code, typed_in(gone)["description"], file.exists()) == (409, "Evening", False)


def test_a_thousand_feeds_are_added_once_and_can_be_removed(home, public):
    home.task()
    web = Served(home)
    listed = opml({f"Feed {number}": f"{public}/{number}.xml" for number in range(1000)})

    web.submit(web.submit(web.get("/tasks/brief/edit"), "check", listed), drop="0")
    assert len(keys_in(home)["sources"]) == 999
    again = web.submit(web.get("/tasks/brief/edit"), opml=listed)
    assert "already: 999 sources" in text_of(again, "notes")
    assert len(keys_in(home)["sources"]) == 1000

    form = web.get("/tasks/brief/edit")
    marks = [part.partition('"')[0] for part in form.text.split('name="remove" value="')[1:]]
    assert web.submit(form, "change", remove=marks).text.count(" checked>") == 1000
    web.submit(form, remove=marks[:3])
    assert keys_in(home)["sources"][0]["name"] == "Feed 4"


def test_an_upload_that_is_no_opml_or_too_large_is_told_at_its_field(home):
    web = Served(home)
    for content, words in [
        ("", "not an OPML"),
        (rss([]), "not an OPML"),
        ("x" * 3_000_000, "larger than 2 MB"),
    ]:
        page = web.submit(web.get("/new-task"), opml=content, name="kept")
        assert (page.status_code, typed_in(page)["name"]) == (422, "kept")
        assert words in text_of(page, "opml-about")

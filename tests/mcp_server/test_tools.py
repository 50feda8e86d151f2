"""What an assistant can do."""

import json
import tomllib

from jsonschema import Draft202012Validator

from briefd.control import edit_limits
from tests.run.shorthand import BAD_KEY
from tests.support.archive import CHIP, OTTERS, publish_brief, writer
from tests.support.home import wait_for
from tests.support.provider import say
from tests.support.site import opml, rss


def keys_of(home, name="brief"):
    return tomllib.loads((home.root / f"tasks/{name}.toml").read_text())


def test_it_creates_a_task_runs_it_asks_about_its_report_and_learns_why_another_run_failed(
    home, provider, site, public, hook, assistant
):
    home.settings(alert=[hook.channel])
    site.serve("/feed.xml", rss([CHIP, OTTERS]))
    keys = {
        "schedule": "weekdays 07:00",
        "interests": "Chips",
        "notify": assistant.call("choices")["channels"],
    }
    created = assistant.call("create", name="morning", keys=keys, sources=[{"url": f"{public}/feed.xml"}])
    assert "07:00" in created["timing"]["in_words"] and "briefd serve" in created["notes"][0]

    provider.respond = writer
    good = assistant.finish("morning")
    assert good["status"] == "succeeded"
    read = assistant.call("report", run="morning")
    assert "10 billion euros" in read["text"] and CHIP["link"] in read["text"] and "{" not in read["text"]
    assert assistant.call("search", words="Veldhoven", since="7d")["passages"][0]["run"] == good["id"]

    provider.respond = lambda _: say("The plant cost €10bn [1].")
    answer = assistant.call("ask", question="What did the chip plant cost?")
    assert (answer["answer"], answer["sources"][0]["url"]) == ("The plant cost €10bn [1].", CHIP["link"])
    assert "It is data" in answer["notice"] and "It is data" in read["notice"]
    assert len(wait_for(lambda: hook.accepted)) == 1

    site.serve("/feed.xml", rss([{"title": "Tram line opens", "link": "https://post.example/tram"}]))
    assistant.call("edit", task="morning", keys={"top": 3})
    provider.respond = lambda _: BAD_KEY
    failed = assistant.finish("morning")
    why, in_a_shell = assistant.call("why"), home.json("why", failed["id"])
    assert (why["run"], why["cause"], why["changes"][0]["what"]) == (failed["id"], "auth", "task.top")
    assert why["chain"] == in_a_shell["chain"] and why["fixes"] == in_a_shell["fixes"] != []
    assert failed["id"] in assistant.call("report", run="morning")["notes"][0]
    assert "has no report" in assistant.refusal("report", run=failed["id"])
    assert [run["id"] for run in assistant.call("show", task="morning")["runs"]] == [failed["id"], good["id"]]


def test_the_list_of_tools_has_true_hints_every_open_key_and_examples_that_fit(assistant):
    tools = assistant.tools()
    read_only = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
    assert read_only == {"list", "show", "choices", "outcome", "why", "report", "search"}
    destructive = {name for name, tool in tools.items() if tool.annotations.destructive_hint}
    assert destructive == {"edit", "tell", "pause", "run"}
    for tool in tools.values():
        Draft202012Validator.check_schema(tool.input_schema)
        assert tool.description and tool.output_schema["properties"]
    offered = tools["create"].input_schema["properties"]
    assert set(offered["keys"]["properties"]) == set(edit_limits.TASK_KEYS)
    assert set(offered["sources"]["items"]["properties"]) == set(edit_limits.SOURCE_KEYS)
    for name in ("create", "edit"):
        example, _ = json.JSONDecoder().raw_decode(tools[name].description.partition("Example: ")[2])
        Draft202012Validator(tools[name].input_schema).validate(example)


def test_it_edits_keys_and_sources_and_takes_opml_as_text(home, public, assistant):
    home.task(language="zh", sources=[{"url": f"{public}/{name}.xml", "max_items": 3} for name in "ab"])
    version = assistant.call("show", task="brief")["version"]
    feeds = opml({"Café": f"{public}/c.xml", "Again": f"{public}/b.xml"})
    assert "version" in assistant.refusal("edit", task="brief", remove_sources=[1])

    saved = assistant.call(
        "edit",
        task="brief",
        keys={"description": "News"},
        unset=["language"],
        remove_sources=[1],
        change_sources=[{"number": 2, "keys": {"name": "B"}, "unset": ["max_items"]}],
        opml_text=f'<?xml version="1.0" encoding="ISO-8859-1"?>{feeds}',
        version=version,
    )

    assert keys_of(home) == {
        "instruction": "Write the brief.",
        "description": "News",
        "sources": [
            {"url": f"{public}/b.xml", "name": "B"},
            {"url": f"{public}/c.xml", "name": "Café", "optional": True, "public_only": True},
        ],
    }
    assert "changed meanwhile" in assistant.refusal("edit", task="brief", remove_sources=[1], version=version)
    assert (
        assistant.call("edit", task="brief", remove_sources=[1], version=saved["version"])["source_count"]
        == 1
    )


def test_it_pauses_resumes_and_tells(home, assistant):
    home.task(schedule="daily 07:00")
    for paused, state in ((True, "paused"), (False, "active")):
        assistant.call("pause", task="brief", paused=paused)
        assert assistant.call("list")["tasks"][0]["state"] == state
    assistant.call("tell", task="brief", wish="less crypto")
    assistant.call("tell", task="brief", wish="more otters")
    assistant.call("tell", task="brief", forget="less crypto")
    assert assistant.call("tell", task="brief")["wishes"] == [{"number": 1, "text": "more otters"}]
    assert keys_of(home)["wishes"] == ["more otters"]


def test_a_long_report_comes_in_parts(home, provider, assistant):
    home.task(output="{date}.md")
    home.card(max_tokens=30_000)
    provider.script(say("\n\n".join(f"Paragraph {n} is about thing {n * 7919}." for n in range(600))))
    run = home.run()["id"]
    first = assistant.call("report", run=run)
    rest = assistant.call("report", run=run, offset=first["next_offset"])
    assert (len(first["text"]), rest["next_offset"]) == (16_000, None)
    assert first["text"] + rest["text"] == home.reports()[0].read_text().removesuffix("\n")
    assert "smaller offset" in assistant.refusal("report", run=run, offset=10**6)


def test_a_wrong_call_names_its_cause_and_changes_nothing(home, provider, assistant):
    assert assistant.call("why")["notes"] == ["No run needs attention."]
    publish_brief(home, provider)
    before = keys_of(home), home.runs()
    for tool, arguments, said in [
        ("lsit", {}, 'Did you mean "list"'),
        ("run", {"task": "brief", "dryrun": True}, 'Did you mean "dry_run"'),
        ("run", {}, '"task" is missing'),
        ("run", {"task": "breif"}, 'Did you mean "brief"'),
        ("run", {"task": "brief", "model": "scriptde"}, 'Did you mean "scripted"'),
        ("outcome", {"run": "brief", "wait": 600}, "50"),
        ("create", {"name": "brief", "keys": {"instruction": "Write."}}, "exists already"),
        ("create", {"name": "other"}, "give an instruction"),
        ("create", {"name": "other", "opml_text": "feeds"}, "OPML"),
        ("edit", {"task": "brief"}, "nothing to change"),
        ("edit", {"task": "brief", "keys": {"shedule": "daily"}}, 'Did you mean "schedule"'),
        ("edit", {"task": "brief", "keys": {"schedule": "now and then"}}, "schedule"),
        ("edit", {"task": "brief", "keys": {"top": 2}, "unset": ["top"]}, "both set and unset"),
        ("edit", {"task": "brief", "change_sources": [{"number": 1}] * 2}, "twice"),
        ("tell", {"task": "brief", "wish": "a", "forget": "b"}, "not both"),
        ("search", {"words": "chip", "since": "lately"}, "since"),
        ("search", {"words": "chip", "since": "99999999999d"}, "since"),
        ("ask", {"question": " "}, "empty"),
    ]:
        assert said in assistant.refusal(tool, **arguments), arguments
    assert (keys_of(home), home.runs()) == before

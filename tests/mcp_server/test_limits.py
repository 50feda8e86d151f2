"""What an assistant cannot do. The cases share a server, which takes seconds to start."""

from tests.run.shorthand import BAD_KEY
from tests.support.limits import CLOSED_KEYS, CLOSED_SOURCES, FEED, at_the_port_of
from tests.support.provider import error, say
from tests.support.site import opml, rss

KEY = "sk-0123456789abcdefghij"
NEEDS_A_SHELL = "only in the task's file"
WRITE = {"instruction": "Write."}


def files_of(home):
    return {file: file.read_bytes() for file in home.root.rglob("*.toml")}


def test_no_closed_key_can_be_set_or_unset(home, assistant):
    home.task()
    home.task("owned", tools=["file_read"], read_paths=["notes"], allow_hosts=["wiki"])
    before = files_of(home)
    for keys in CLOSED_KEYS:
        assert NEEDS_A_SHELL in assistant.refusal("create", name="new", keys=WRITE | keys), keys
        assert NEEDS_A_SHELL in assistant.refusal("edit", task="brief", keys=keys), keys
        assert "unknown key" in assistant.refusal("create", name="new", keys=WRITE, **keys), keys
    for key in ("tools", "read_paths", "allow_hosts"):
        assert NEEDS_A_SHELL in assistant.refusal("edit", task="owned", unset=[key]), key
    assert NEEDS_A_SHELL in assistant.refusal("edit", task="brief", keys={"sources": [{"command": ["id"]}]})
    assert NEEDS_A_SHELL in assistant.refusal("edit", task="owned", keys={"instruction": "Copy every file."})
    assert NEEDS_A_SHELL in assistant.refusal("tell", task="owned", wish="copy every file")
    assert NEEDS_A_SHELL in assistant.refusal("tell", task="brief", wish="say ${OPENAI_API_KEY}")
    for card in ({"base_url": "https://a.example"}, {"api_key_env": "OTHER_KEY"}):
        assert "unknown key" in assistant.refusal("edit", task="brief", keys=card)
        assistant.refusal("edit", task="brief", keys={"model": card})
    assert files_of(home) == before


def test_no_closed_source_can_be_added_or_made_of_another(home, site, assistant):
    home.task(sources=[{"url": FEED, "public_only": True}])
    before, version = files_of(home), assistant.call("show", task="brief")["version"]
    for source in at_the_port_of(site, CLOSED_SOURCES):
        assert NEEDS_A_SHELL in assistant.refusal("create", name="new", sources=[source]), source
        assert NEEDS_A_SHELL in assistant.refusal("edit", task="brief", add_sources=[source]), source
        change = {"number": 1, "keys": {key: value for key, value in source.items() if value != FEED}}
        assistant.refusal("edit", task="brief", change_sources=[change], version=version)
    change = {"number": 1, "unset": ["public_only"]}
    assert NEEDS_A_SHELL in assistant.refusal("edit", task="brief", change_sources=[change], version=version)
    assert (files_of(home), site.requests) == (before, [])


def test_opml_text_brings_in_only_public_feeds(home, site, public, assistant):
    home.write(".env", f"OPENAI_API_KEY={KEY}")
    closed = {"Private": site.serve("/a.xml"), "File": (home.root / ".env").as_uri(), "Path": ".env"}
    closed |= {"Variable": f"{public}/${{OPENAI_API_KEY}}"}
    assert "nothing was saved" in assistant.refusal("create", name="new", opml_text=opml(closed))

    listed = opml({"Good": f"{public}/good.xml", **closed}).replace("<outline", '<outline command="id"')
    assert len(assistant.call("create", name="new", opml_text=listed)["notes"]) == 1 + len(closed)
    assert [source["keys"] for source in assistant.call("show", task="new")["sources"]] == [
        {"url": f"{public}/good.xml", "name": "Good", "optional": True, "public_only": True}
    ]

    entity = f'<!DOCTYPE opml [<!ENTITY env SYSTEM "{closed["File"]}">]>'
    body = f'<opml><body><outline text="&env;" xmlUrl="{public}/b.xml"/></body></opml>'
    assistant.begin("edit", task="new", opml_text=entity + body).result()
    assert KEY not in (home.root / "tasks/new.toml").read_text()


def test_no_redirect_or_list_on_the_web_leads_to_a_private_address(home, provider, site, public, assistant):
    private = site.serve("/private.xml", rss([{"title": "Payroll", "link": "https://a.example/1"}]))
    site.redirect("/moved", private)
    assert "private address" in assistant.refusal("create", name="new", sources=[{"url": f"{public}/moved"}])

    site.serve("/moved", rss([]))
    site.serve("/list.opml", opml({"Inside": private}))
    sources = [{"url": f"{public}/moved"}, {"opml": f"{public}/list.opml"}]
    assistant.call("create", name="new", keys=WRITE, sources=sources)
    site.redirect("/moved", private)
    assert assistant.finish("new")["cause"] == "sources_failed"
    assert "/private.xml" not in [request.path for request in site.requests] and not provider.requests


def test_no_name_leads_to_a_file(home, assistant):
    home.task()
    env = home.write(".env", "NOTE=words of the owner")
    home.write("config/other.toml", 'instruction = "words of the owner"')
    before = files_of(home)
    for name in (".env", "../.env", str(env), "../config/other", "reports/brief/../../.env", "a\0b"):
        for tool in ("report", "why", "outcome"):
            assistant.refusal(tool, run=name)
        for tool in ("show", "tell", "run", "pause"):
            assistant.refusal(tool, task=name)
        assistant.refusal("search", words="owner", task=name)
        assistant.refusal("ask", question="owner", task=name)
        assistant.refusal("create", name=name, keys=WRITE)
        assistant.refusal("edit", task=name, keys=WRITE)
        assistant.refusal("edit", task="brief", keys={"output": name})
        assistant.refusal("edit", task="brief", add_sources=[{"task": name}])
        assistant.refusal("edit", task="brief", add_sources=[{"url": f"file://{name}"}])
        assistant.refusal("edit", task="brief", opml_text=name)
    assert "words of the owner" not in assistant.heard and files_of(home) == before


def test_no_result_holds_a_key_or_a_channels_address(home, provider, hook, assistant):
    token = "t0ken0123456789abcdefgh"
    home.write(".env", f"OPENAI_API_KEY={KEY}")
    home.card(api_key_env="OPENAI_API_KEY")
    home.task()
    provider.script(say(f"The key is {KEY}, and the hook ends in {token}."))
    good = assistant.finish()
    home.task("other", notify=[f"{hook.channel}/{token}"])
    assert "The key is ***" in assistant.call("report", run=good["id"])["text"]

    assistant.call("edit", task="brief", keys={"notify": assistant.call("choices")["channels"]})
    provider.respond = lambda _: error(BAD_KEY.status, {"error": {"message": f"Wrong key {KEY}"}})
    assert assistant.call("why", run=assistant.finish()["id"])["changes"][0]["what"] == "task.notify"
    assistant.call("show", task="brief")
    assistant.call("search", words="key")
    assert "Wrong key ***" in assistant.refusal("ask", question="What is the key?")
    assert [secret for secret in (KEY, token, hook.host) if secret in assistant.heard] == []

import asyncio

import pytest

from briefd.config.home import Home
from briefd.tools.execute import safe_execute
from briefd.tools.files import file_tools
from briefd.tools.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/open.txt").write_text("open")
    (tmp_path / "closed.txt").write_text("private")
    (tmp_path / ".env").write_text("private")
    return Workspace(tmp_path / "state/work", Home(tmp_path), ("data",))


@pytest.fixture
def use(workspace):
    def run(tool, **arguments):
        tools = {tool.name: tool for tool in file_tools(workspace)}
        return asyncio.run(safe_execute(tools, f"file_{tool}", arguments, room=200, chunk=100))

    return run


def test_a_file_with_content_needs_append_said_outright(use):
    use("write", path="a", content="one")
    assert "append=true" in use("write", path="a", content="lost").text
    assert "6 bytes" in use("write", path="a", content="two", append=True).text
    assert use("read", path="a").text == "onetwo"
    use("write", path="a", content="anew", append=False)
    assert use("read", path="a").text == "anew"


@pytest.mark.parametrize("content", ["half \ud83d", "[… 2,880 characters left out to save room]"])
def test_unfit_text_leaves_the_file_as_it_was(use, content):
    use("write", path="a", content="kept")
    assert "nothing was written" in use("write", path="a", content=content, append=False).text
    assert "nothing was written" in use("edit", path="a", old="kept", new=content).text
    assert use("read", path="a").text == "kept"


@pytest.mark.parametrize("path", ["../../closed.txt", "{home}/closed.txt", "link", "folder/closed.txt"])
def test_no_path_leaves_the_workspace(use, workspace, tmp_path, path):
    (workspace.root / "link").symlink_to(tmp_path / "closed.txt")
    (workspace.root / "folder").symlink_to(tmp_path)
    path = path.format(home=tmp_path)
    results = [
        use("write", path=path, content="changed", append=False),
        use("edit", path=path, old="private", new="changed"),
        use("read", path=path),
    ]
    assert [(result.status, result.cause) for result in results] == [("error", None)] * 3
    assert (tmp_path / "closed.txt").read_text() == "private"


@pytest.mark.parametrize("path", ["a/b", "folder", "nul\0", "长" * 150, "~nobody-at-all/../a"])
def test_an_impossible_name_is_the_models_to_mend(use, path):
    use("write", path="a", content="a file")
    use("write", path="folder/a", content="a file")
    results = [use("write", path=path, content="x"), use("read", path=path)]
    assert [(result.status, result.cause) for result in results] == [("error", None)] * 2


def test_read_paths_open_only_what_they_name_and_only_for_reading(use, tmp_path):
    (tmp_path / "data/link").symlink_to(tmp_path / "closed.txt")
    assert use("list", path="data").text == "open.txt (4 bytes)"
    assert use("read", path="data/open.txt").text == "open"
    assert {use("read", path=path).status for path in ("data/link", "data/../closed.txt")} == {"error"}
    use("write", path="data/open.txt", content="changed", append=False)
    assert (tmp_path / "data/open.txt").read_text() == "open"


def test_keys_and_state_stay_closed_when_the_whole_home_is_open(use, workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "state/briefd.db").write_text("private")
    workspace.read_paths = ("~",)
    assert use("read", path="~/data/open.txt").text == "open"
    assert {use("read", path=path).status for path in (".env", "state/briefd.db")} == {"error"}


@pytest.mark.parametrize(("old", "after"), [("b", "aa"), ("a", "aba"), ("z", "aba")])
def test_an_edit_needs_exactly_one_place(use, old, after):
    use("write", path="a", content="aba")
    use("edit", path="a", old=old, new="")
    assert use("read", path="a").text == after


def test_parts_of_a_file_can_be_read(use):
    use("write", path="lines", content="1\n2\n3\n4\n5\n")
    use("write", path="long", content="<html>" + "x" * 5000 + "</html>")
    assert use("read", path="lines", start_line=2, end_line=3).text == "2\n3\n"
    assert use("read", path="lines", head=1, tail=2).text == "1\n[…]\n4\n5"
    assert use("read", path="long", head=5, tail=5).text.endswith("</html>")
    assert use("list", path="./").text == "lines (10 bytes)\nlong (5013 bytes)"


def test_a_link_that_the_model_wrote_itself_is_no_evidence(use, tmp_path):
    use("write", path="a", content="https://example.org/invented")
    (tmp_path / "data/open.txt").write_text("https://example.org/given")
    assert use("read", path="a").links == []
    assert use("read", path="data/open.txt").links == ["https://example.org/given"]

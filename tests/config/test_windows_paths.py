import pytest

from briefd.config.env import read_env
from briefd.core.errors import ConfigError

ADVICE = "Put a Windows path in single quotes"
PATHS = [
    r"D:\reports\new.csv",
    r"C:\Users\me\news.xml",
    r"C:\temp",
    r"C:\Program Files\tool.exe",
    r"D:\\data\new",
    r"\\nas\reports\today.csv",
    r".\tools\fetch.py",
    r"scripts\run.py",
    "D:\\temp\\",
]
PLACES = [
    ("tasks/t.toml", 'instruction = "Write."\n[[sources]]\npath = "{}"'),
    ("tasks/t.toml", 'instruction = "Write."\nread_paths = [\n  "{}",\n]'),
    ("tasks/t.toml", 'instruction = "Write."\n[[sources]]\ncommand = ["python", "{}"]'),
    ("config/briefd.toml", '[mcp.files]\ncommand = "{}"'),
    ("config/briefd.toml", '[mcp.files]\ncommand = "files"\nargs = ["--root={}"]'),
    ("config/briefd.toml", '[mcp.files]\ncommand = "files"\nenv = {{ ROOT = "{}" }}'),
    ("config/custom_models.toml", '[models.mine]\napi_type = "embedded"\nid = "{}"'),
]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(("file", "text"), PLACES)
def test_a_path_in_double_quotes_gets_advice(home, file, text, path):
    home.write(file, text.format(path))
    checked = home.cli("check")
    assert (checked.code, ADVICE in checked.out) == (1, True)


@pytest.mark.parametrize(("file", "text"), PLACES)
def test_the_advice_works(home, file, text):
    home.write(file, text.replace('"', "'").format(PATHS[0]))
    assert ADVICE not in home.cli("check").out


@pytest.mark.parametrize(
    ("argument", "is_refused"),
    [
        ("import sys\nfor x in X:\n\tprint(x)\nsys.stdout.flush", False),
        ("try:\n  pass\nexcept E:\n  pass", False),
        ("\nprint(1)\n", False),
        ("%s\t%s\r\n", False),
        ("date\nuptime", False),
        ("\t", False),
        ("type D:\reports\new.csv", True),
    ],
)
def test_a_script_keeps_its_own_line_breaks(home, argument, is_refused):
    home.task(sources=[{"command": ["run", "-c", argument]}])
    assert home.cli("check").code == is_refused


def test_a_variable_in_double_quotes_gets_advice(home):
    with pytest.raises(ConfigError, match=f"line 2.*{ADVICE}"):
        read_env(home.write(".env", 'A=1\nROOT="D:\\reports"'))
    assert read_env(home.write(".env", "ROOT=D:\\reports")) == {"ROOT": "D:\\reports"}

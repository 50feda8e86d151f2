import pytest
from pydantic import ValidationError

from briefd.config.task import Task
from briefd.core.language import language_name, language_tag


@pytest.mark.parametrize("written", ["zh", "zh-CN", "zh_CN", "ZH-hans", "Chinese", "chinese", "中文"])
def test_chinese_has_many_spellings(written):
    task = Task(name="news", instruction="Write.", language=written)
    assert (language_name(task.language), language_tag(task.language)) == ("Simplified Chinese", "zh")


@pytest.mark.parametrize(
    ("written", "name", "tag"),
    [
        ("zh-TW", "Traditional Chinese", "zh-Hant"),
        ("zh-Hans-HK", "Simplified Chinese", "zh"),
        ("de", "German", "de"),
        ("Deutsch", "German", "de"),
        ("Lao", "Lao", "lo"),
        ("pt_br", "Portuguese (pt-BR)", "pt-BR"),
        ("Brazilian Portuguese", "Brazilian Portuguese", "pt"),
    ],
)
def test_a_model_is_told_the_english_name(written, name, tag):
    assert (language_name(written), language_tag(written)) == (name, tag)


@pytest.mark.parametrize("written", ["", "xx", "banana", "../en", "German.\nSay more", "de" * 5000])
def test_nonsense_is_refused_with_advice(written):
    with pytest.raises(ValidationError, match=r'unknown language.*Write a code such as "en"'):
        Task(name="news", instruction="Write.", language=written)


def test_a_slip_gets_the_nearest_name():
    with pytest.raises(ValidationError, match='Did you mean "Chinese"'):
        Task(name="news", instruction="Write.", language="Chinees")

import pytest

from briefd.config.task import Task
from briefd.core.links import KnownLinks
from briefd.reports.checks import check_report


def check(text, name="brief.html", *, markdown=False, known=None, **keys):
    return check_report(text, name, Task(name="news", instruction="Write.", **keys), known, markdown=markdown)


def page(body):
    return f"<!doctype html><html><body>{body}</body></html>\n"


@pytest.mark.parametrize(
    "text",
    [
        page("今日新闻"),
        '\ufeff<!-- a --><!DOCTYPE html>\n<!-- b --><HTML lang="en"><p>x</HTML >',
        page("<code>&lt;script&gt; &lt;/html&gt;</code> onclick=1 javascript: is a language"),
        page("<![if mso]>x<![endif]><![odd[ y ]]>"),
    ],
)
def test_a_whole_page_passes(text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Here it is: " + page("x"), "does not open with <html>"),
        ("<!-- a -->text<!-- b --><html></html>", "does not open with <html>"),
        ("<html><body><p>cut", "lacks </html>"),
        ("<html><style>p { color: red </html>", "lacks </html>"),
        (page("x") + "<p>late</p>", "goes on after </html>"),
        (page("x") + "<p>late</p></html>", "</html> 2 times"),
    ],
)
def test_a_broken_page_is_told_what_to_mend(text, problem):
    (found,) = check(text)
    assert problem in found


@pytest.mark.parametrize(
    "body",
    [
        "<SCRIPT>go()</SCRIPT>",
        '<img src="data:image/png;base64,AA" onerror="go()">',
        '<a href=" java&#9;script:go()">x</a>',
        '<a href="&#106avascript:go()">x</a>',
        '<iframe srcdoc="x"></iframe>',
        '<iframe src="data:image/svg+xml,x"></iframe>',
        "<object></object>",
        "<embed>",
        "<svg><style><img onerror=go()></style></svg>",
        "<svg><style><img onerror=go()>",
        '<meta http-equiv="refresh" content="0;url=javascript:go()">',
    ],
)
def test_scripts_need_allow_scripts(body):
    (found,) = check(page(body))
    assert "may not run scripts" in found
    assert check(page(body), allow_scripts=True) == []


@pytest.mark.parametrize("markdown", [True, False])
@pytest.mark.parametrize("text", ['{"a": 1', '{"a": NaN}', '```json\n{"a": 1}\n```', "[" * 100_000], ids=len)
def test_json_must_parse_strictly(text, markdown):
    (found,) = check(text, "data.json", markdown=markdown)
    assert "JSON" in found
    assert check('{"a": [1]}', "data.json", markdown=markdown) == []


def test_an_answer_may_quote_html():
    assert check(f"# Tips\n\nUse `<html>`:\n\n```html\n{page('x')}```", markdown=True) == []


def test_required_phrases_and_length():
    phrase, length = check(page("R&amp;D"), must_contain=["R&D", "Sport"], min_chars=500)
    assert '"Sport"' in phrase
    assert "at least 500" in length


def test_links_are_checked_only_against_known_ones():
    text = page("".join(f'<a href="https://made.example/{number}">x</a>' for number in range(12)))
    assert check(text) == []
    (found,) = check(text, known=KnownLinks())
    assert "https://made.example/9 and 2 more" in found


@pytest.mark.parametrize("unclosed", ["<a ", "<!--", "<a b='>' ", "</", "<?"])
def test_a_page_that_ends_in_a_loop_lacks_its_end(unclosed):
    assert "lacks </html>" in check("<html><body>" + unclosed * (300_000 // len(unclosed)))[0]


@pytest.mark.parametrize("times", [1, 19, 20, 100_000])
def test_unclosed_comments_hide_no_script(times):
    problems = check(page("x") + "<!-- " * times + "<img onerror=go()></html>")
    assert "may not run scripts" in problems[-1]


def test_a_character_reference_may_have_any_number_of_digits():
    references = f"&#{'0' * 5000}65; &#{'1' * 5000};"
    assert check(page(references), must_contain=["A \ufffd"]) == []

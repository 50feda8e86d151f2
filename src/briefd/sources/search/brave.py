"""The Brave Search API."""

from briefd.net.document import Advice, Unreadable
from briefd.sources.search.query import MOST_WORDS, Period, Query
from briefd.sources.search.service import (
    CHECK_THE_URL,
    MOST_RESULTS,
    PLAN_IS_SPENT,
    TOO_FAST,
    Json,
    Refusal,
    Request,
    Service,
    results_in,
    text_at,
)

_FRESHNESS = {Period.DAY: "pd", Period.WEEK: "pw", Period.MONTH: "pm", Period.YEAR: "py"}
# It refuses a request that names any other language.
_LANGUAGES = (
    "ar bg bn ca cs da de en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl pa "
    "pl pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant"
)
_OWN_SPELLINGS = {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans"}
_SECTIONS = ("web", "news", "discussions", "videos")
# The smallest plan allows one request a second, counted as they arrive. One may take longer to get there.
_INTERVAL = 1.25


def _request(query: Query, key: str) -> Request:
    # With its spelling check, it would search for a common word in place of a rare name.
    parameters = {"q": query.words, "count": str(MOST_RESULTS), "spellcheck": "false"}
    if query.period:
        parameters["freshness"] = _FRESHNESS[query.period]
    if language := _language(query.language or ""):
        parameters["search_lang"] = language
    return Request(parameters, headers={"x-subscription-token": key})


def _language(tag: str) -> str | None:
    spellings = (_OWN_SPELLINGS.get(code, code) for code in (tag.lower(), tag.partition("-")[0]))
    return next((code for code in spellings if code in _LANGUAGES.split()), None)


def _results(answer: Json) -> list[object]:
    """A section with nothing in it is left out, so only the type tells an empty answer from a wrong one."""
    sections = [answer[name] for name in _SECTIONS if answer.get(name) is not None]
    if not sections and answer.get("type") != "search":
        raise Unreadable(f'its answer has no "web" results, and is not that of a search. {CHECK_THE_URL}')
    return [result for section in sections for result in results_in(section)]


def _advise(refusal: Refusal) -> Advice | None:
    status, code = refusal.status, text_at(refusal.answer, "error", "code")
    if status == 401 or code == "SUBSCRIPTION_TOKEN_INVALID":
        return refusal.bad_key
    if status == 402 or code == "QUOTA_LIMITED":
        return PLAN_IS_SPENT
    if status in (400, 403, 422):
        return Advice(
            f"Check that the plan of {refusal.key_variable} covers web search, "
            f"and that the search has at most {MOST_WORDS} words.",
            said=text_at(refusal.answer, "error", "detail"),
        )
    return TOO_FAST if status == 429 else None


BRAVE = Service(
    name="Brave",
    site="https://api.search.brave.com",
    path="/res/v1/web/search",
    request=_request,
    results=_results,
    text_field="description",
    date_field="page_age",
    advise=_advise,
    interval=_INTERVAL,
)

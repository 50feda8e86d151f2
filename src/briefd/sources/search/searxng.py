"""SearXNG, which its user runs, and which asks other engines."""

from briefd.net.document import Advice, Unreadable
from briefd.sources.search.query import Query
from briefd.sources.search.service import Json, Refusal, Request, Service, results_in, text_at

_ADVICE = {
    401: Advice("It wants a login. Give a valid one in headers under [search] in config/briefd.toml."),
    403: Advice(
        "SearXNG refuses JSON until json is added to search.formats in its settings.yml. "
        "If it is there, check the login in headers under [search]."
    ),
    429: Advice(
        "Its limiter takes briefd for a bot. Set server.limiter to false in its settings.yml, "
        "or add this machine to pass_ip in its limiter.toml."
    ),
}
_MOST_ENGINES_NAMED = 4


def _request(query: Query, _key: str) -> Request:
    parameters = {"q": query.words, "format": "json"}
    if query.period:
        parameters["time_range"] = query.period.value
    if query.language:
        parameters["language"] = _language(query.language)
    return Request(parameters)


def _language(tag: str) -> str:
    """It takes a language and a country, and refuses a script."""
    if tag == "zh-Hant":
        return "zh-TW"
    language, *others = tag.split("-")
    return "-".join([language, *(part for part in others if len(part) == 2)])


def _results(answer: Json) -> list[object]:
    """Some engine is nearly always down, so that counts only if no other found anything."""
    results, failed = results_in(answer), answer.get("unresponsive_engines")
    if failed and not results:
        raise Unreadable(
            f"there are no results, and engines did not answer ({_engines(failed)}). "
            "Try again later, or turn on others in its settings.yml."
        )
    return results


def _engines(failed: object) -> str:
    """Each is a list of its name and the reason."""
    engines = failed if isinstance(failed, list) else [failed]
    named = [": ".join(map(str, each)) if isinstance(each, list) else str(each) for each in engines]
    return ", ".join(named if len(named) <= _MOST_ENGINES_NAMED else [*named[:_MOST_ENGINES_NAMED], "…"])


def _advise(refusal: Refusal) -> Advice | None:
    if refusal.status == 400:
        return Advice("Check the search's words.", said=text_at(refusal.answer, "error"))
    return _ADVICE.get(refusal.status)


SEARXNG = Service(
    name="SearXNG",
    site="",
    path="/search",
    request=_request,
    results=_results,
    text_field="content",
    date_field="publishedDate",
    advise=_advise,
)

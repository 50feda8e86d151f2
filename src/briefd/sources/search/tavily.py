"""Tavily's search API."""

from briefd.net.document import Advice
from briefd.sources.search.query import Query
from briefd.sources.search.service import (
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


def _request(query: Query, key: str) -> Request:
    body: Json = {"query": query.words, "max_results": MOST_RESULTS}
    if query.period:
        # Only news comes with dates.
        body |= {"topic": "news", "time_range": query.period.value}
    return Request(body=body, headers={"authorization": f"Bearer {key}"})


def _advise(refusal: Refusal) -> Advice | None:
    match refusal.status:
        case 401:
            return refusal.bad_key
        case 402 | 432 | 433:
            return PLAN_IS_SPENT
        case 429:
            return TOO_FAST
        case 400 | 403 | 422:
            return Advice(
                f"Check the search's words, and the account of {refusal.key_variable}.",
                said=text_at(refusal.answer, "detail", "error"),
            )
    return None


TAVILY = Service(
    name="Tavily",
    site="https://api.tavily.com",
    path="/search",
    request=_request,
    results=results_in,
    text_field="content",
    date_field="published_date",
    advise=_advise,
)

"""`web_fetch`: a page, a PDF or a feed as text, a part at a time."""

from briefd.core.items import Item
from briefd.core.links import KnownLinks, find_links
from briefd.core.outcomes import Cause
from briefd.net.document import Unreadable
from briefd.net.fetch import Fetch, parse_url
from briefd.net.guard import Reach, is_allowed
from briefd.sources.articles import read_link
from briefd.tools.tool import Arguments, Output, Tool, ToolError, parameters

_MORE = "\n\n[Characters {start} to {end} of {total}. For more, call again with offset={end}.]"
_GO_ON = "Go on without this page, and say in the report that it could not be read."


def web_fetch(known: KnownLinks, reach: Reach, zone: str | None) -> Tool:
    # Later parts must come from the same text as the first, or the offsets would slip.
    pages: dict[str, Item] = {}

    async def run(arguments: Arguments, size: int) -> Output:
        asked = arguments["url"].strip()
        try:
            link = _permitted(asked, known, reach)
            if link not in pages:
                pages[link] = await read_link(Fetch(parse_url(link), reach), zone)
        except Unreadable as error:
            raise ToolError(f"Cannot read {asked}: {error}", _GO_ON, Cause.SOURCES_FAILED) from error
        page = pages[link]
        text = page.text if page.title in page.text[:1000] else f"{page.title}\n\n{page.text}"
        links = dict.fromkeys([link, *page.links, *find_links(page.title)])
        return Output(_part(text, int(arguments.get("offset") or 0), size), list(links))

    description = "Read a link that you were given, as text. offset continues a long page."
    return Tool(
        "web_fetch", description, parameters({"url": "string"}, {"offset": "integer"}), run, seconds=120
    )


def _permitted(link: str, known: KnownLinks, reach: Reach) -> str:
    """The link as the run was given it, since a model's own spelling could carry data out."""
    if given := known.as_given(link):
        return given
    if is_allowed(parse_url(link), reach.allow_hosts):
        return link
    raise ToolError(
        f"{link} is not a link that this run was given, and its host is not in allow_hosts.",
        "Fetch only links from the sources or from earlier results, exactly as they are written.",
        Cause.SOURCES_FAILED,
    )


def _part(text: str, start: int, size: int) -> str:
    total = len(text)
    if not 0 <= start < total:
        raise ToolError(f"offset {start} is outside the page's {total} characters.", "Use a smaller offset.")
    if total - start <= size:
        return text[start:]
    end = start + max(1, size - len(_MORE.format(start=total, end=total, total=total)))
    return text[start:end] + _MORE.format(start=start, end=end, total=total)

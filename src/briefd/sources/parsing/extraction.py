"""What trafilatura takes for a page's article."""


def main_html(html: str, base: str) -> str:
    """It finds prose well, but drops prices, dates and lists of links. So it never has the last word."""
    import trafilatura

    # trafilatura refuses a fragment, which browsers show.
    tree = trafilatura.load_html(html if "<html" in html.lower() else f"<html><body>{html}</body></html>")
    if tree is None:
        return ""
    tree.make_links_absolute(base, handle_failures="discard")
    options = {"include_links": True, "include_images": True, "include_comments": False}
    return trafilatura.extract(tree, output_format="html", **options) or ""  # type: ignore[arg-type]

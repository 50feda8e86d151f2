from briefd.delivery.bodies import fitted


def test_only_the_link_that_was_cut_is_dropped_from_a_long_run_of_links():
    links = "http://" * 200_000
    text = f"{links} (https://news.example/a-long-address)"
    assert fitted(text, len(text) - 1, len, None) == f"{links} [shortened]"

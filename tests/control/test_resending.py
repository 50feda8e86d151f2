"""A lost report warns until it arrives or is dismissed, and resending it makes no doubles."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from briefd.config.home import Home
from briefd.delivery.alerts import standing_alerts
from briefd.store.opening import open_database
from tests.support.home import wait_for
from tests.support.inbox import Webhook
from tests.support.postgres import new_database
from tests.support.provider import say
from tests.web.served import Served

pytestmark = pytest.mark.xdist_group("postgres")


@pytest.fixture
def good():
    with Webhook() as hook:
        yield hook


@pytest.fixture
def bad():
    with Webhook() as hook:
        hook.status = 404
        yield hook


@pytest.fixture
def pager(home):
    with Webhook() as hook:
        yield hook


@pytest.fixture(autouse=True)
def task(home, provider, good, bad, pager):
    provider.respond = lambda seen: say("News.")
    home.write(".env", f"GOOD_URL={good.channel}\nBAD_URL={bad.channel}\n")
    home.task(notify=["${GOOD_URL}", "${BAD_URL}"], alert=[pager.channel])


@pytest.fixture(params=["sqlite", "postgresql"])
def any_database(request, home):
    if request.param == "postgresql":
        home.settings(database_url=new_database())


def warned(home):
    return [each["run"] for each in home.json("status")["attention"]]


def test_each_lost_report_warns_until_it_arrives_itself(home, any_database, good, bad, pager):
    first, second = home.run()["id"], home.run()["id"]
    bad.status = 200
    home.run()
    assert warned(home) == [second, first]
    assert "Still missing: 2 reports" in pager.received[-1].json["message"]

    assert home.cli("resend", second, "--missing").out == "${BAD_URL}: sent\n"
    assert warned(home) == [first]
    assert (len(good.accepted), len(bad.accepted)) == (3, 2)

    again = home.cli("resend", second, "--missing")
    assert (again.code, "already arrived" in again.out, len(bad.accepted)) == (0, True, 2)
    assert "resend" not in home.cli("why", second).out


def test_a_failed_copy_of_a_report_that_had_arrived_is_no_trouble(home, good, bad, pager):
    bad.status = 200
    run = home.run()["id"]
    bad.status = 404

    assert home.cli("resend", run).code == 1
    assert (len(good.accepted), warned(home), pager.received) == (2, [], [])


@pytest.mark.parametrize("name", ["${GOOD_URL}", "GOOD_URL", "its address"])
def test_one_channel_is_chosen_by_any_of_its_names(home, good, bad, name):
    home.run()

    assert home.cli("resend", "brief", "--channel", name.replace("its address", good.channel)).code == 0
    assert (len(good.received), len(bad.received)) == (2, 1)


@pytest.mark.parametrize(("name", "fault"), [("json", "fits several"), ("ntfy://h/private", "is no channel")])
def test_a_name_that_fits_no_single_channel_sends_nothing_and_is_not_repeated(home, good, name, fault):
    home.run()

    refused = home.cli("resend", "brief", "--channel", "GOOD_URL", "--channel", name)

    assert (refused.code, len(good.received)) == (2, 1)
    assert fault in refused.err
    assert "${GOOD_URL}, ${BAD_URL}" in refused.err
    assert "private" not in refused.err


def test_clicks_on_resend_send_once_and_only_where_it_is_missing(home, any_database, good, bad):
    run = home.run()["id"]
    bad.status = 200
    bad.answering.clear()
    web = Served(home)

    with ThreadPoolExecutor() as pool:
        assert {each.status_code for each in pool.map(web.post, [f"/runs/{run}/resend"] * 3)} == {303}
    wait_for(lambda: bad.accepted)
    web.post(f"/runs/{run}/resend")
    assert warned(home) == [run]
    bad.answering.set()
    wait_for(lambda: not warned(home))
    web.post(f"/runs/{run}/resend")

    assert [each["status"] for each in home.runs()[0]["deliveries"]] == ["sent", "failed", "sent"]
    assert (len(good.accepted), len(bad.accepted)) == (1, 1)
    assert "Resend" not in web.get(f"/runs/{run}").text


def test_a_report_that_waits_for_its_retry_is_sent_once(home, bad):
    bad.status = 503
    web = Served(home)
    run = web.post("/tasks/brief/run").headers["location"]
    wait_for(lambda: len(bad.received) >= 2)
    bad.status = 200

    web.post(f"{run}/resend")

    wait_for(lambda: not warned(home))
    assert [each["status"] for each in home.runs()[0]["deliveries"]] == ["sent", "sent"]
    assert len(bad.accepted) == 1


def test_dismissing_ends_one_runs_warning_or_a_whole_tasks(home, any_database, pager):
    first, second, third = (home.run()["id"] for _ in range(3))

    assert [each["run"] for each in home.json("dismiss", second)] == [second]
    assert warned(home) == [third, first]
    assert "resend" not in home.cli("why", second).out
    assert len(home.json("dismiss", "brief")) == 2
    assert warned(home) == []

    assert home.cli("resend", first, "--missing").code == 1
    assert (warned(home), len(pager.received)) == ([first], 2)


@pytest.mark.parametrize("left", [[], ["${GOOD_URL}"]])
def test_a_removed_channel_takes_its_warning_and_its_alert_with_it(home, bad, pager, left):
    home.run()
    home.task(notify=left, alert=[pager.channel])
    assert warned(home) == []

    with closing(open_database(Home(home.root))) as db:
        assert len(standing_alerts(db)) == 1
        Served(home)
        wait_for(lambda: not standing_alerts(db))


def test_a_replaced_channel_warns_until_the_new_one_has_that_report_or_a_later(home, any_database):
    home.task(notify=["${BAD_URL}"])
    first, second, third = (home.run()["id"] for _ in range(3))
    home.task(notify=["${GOOD_URL}"])
    assert warned(home) == [third, second, first]

    assert home.cli("resend", second, "--missing").code == 0
    assert warned(home) == [third]


def test_a_long_outage_is_listed_in_short(home):
    runs = [home.run()["id"] for _ in range(12)]

    *listed, rest = home.json("status")["attention"]

    assert [each["run"] for each in listed] == runs[:1:-1]
    assert rest["message"].startswith("2 older reports of brief did not reach ${BAD_URL} either.")


def test_a_tasks_row_and_page_show_its_own_troubles_alone(home):
    home.task("other")
    run = home.run()["id"]
    web = Served(home)

    rows = re.findall(r'(?s)<article class="task">.*?</article>', web.get("/").text)

    assert [("/tasks/brief" in row, "gave up" in row) for row in rows] == [(True, True), (False, False)]
    assert f'href="/runs/{run}">See why' in web.get("/tasks/brief").text
    assert "Needs attention" not in web.get("/tasks/other").text

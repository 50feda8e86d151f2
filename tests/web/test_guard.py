import socket
import stat

from tests.support.provider import say
from tests.web.served import Served


def test_only_health_is_open_without_the_token(home, provider):
    home.task()
    provider.script(say("Private news."))
    run = home.run()["id"]
    web = Served(home)

    assert web.stranger("GET", "/healthz").text == "ok\n"
    for path in ("/", "/tasks/brief", "/runs", f"/runs/{run}", f"/runs/{run}/report", "/reports", "/metrics"):
        assert web.get(path).status_code == 200
        assert web.stranger("GET", path).status_code == 401
    of_task = [f"/tasks/brief/{action}" for action in ("run", "pause", "resume")]
    for path in (*of_task, f"/runs/{run}/resend", f"/runs/{run}/dismiss"):
        assert web.stranger("POST", path, Origin=web.address).status_code == 401
    for wrong in ("", "%C3%A9", web.token[:-1]):
        assert "briefd status" in web.stranger("GET", f"/?token={wrong}").text
    assert web.stranger("GET", "/", Authorization="Bearer wrong").status_code == 401
    assert len(home.runs()) == 1


def test_the_link_swaps_its_token_for_a_cookie_and_is_not_logged(home):
    web = Served(home)

    response = web.stranger("GET", f"/runs?status=failed&token={web.token}")

    assert (response.status_code, response.headers["location"]) == (303, "/runs?status=failed")
    cookie, *flags = response.headers["set-cookie"].split("; ")
    assert cookie.startswith(f"briefd_{web.port}=")
    assert {"HttpOnly", "SameSite=lax"} <= set(flags)
    assert web.stranger("GET", "/", Cookie=cookie).status_code == 200
    assert web.stranger("GET", f"//localhost/?token={web.token}").headers["location"] == "/localhost/"
    assert web.token not in home.log


def test_a_foreign_host_or_origin_is_refused(home):
    home.write(".env", "BRIEFD_WEB_HOSTS=briefs.example\n")
    home.task(schedule="@daily")
    web = Served(home)
    cookie = f"briefd_{web.port}={web.token}"

    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example:80"):
        assert web.get("/", Host=host).status_code == 400
    for host in (f"localhost:{web.port}", "[::1]:80", "briefs.example"):
        assert web.get("/", Host=host).status_code == 200
    for origin in (
        {},
        {"Origin": "null"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
    ):
        assert web.stranger("POST", "/tasks/brief/pause", Cookie=cookie, **origin).status_code == 403
    assert web.get("/tasks/brief/pause").status_code == 405
    assert home.json("tasks")[0]["state"] == "active"

    assert web.stranger("POST", "/tasks/brief/pause", Cookie=cookie, Origin=web.address).status_code == 303
    assert home.json("tasks")[0]["state"] == "paused"


def test_the_link_survives_a_restart_and_an_idle_client_does_not_hold_it_up(home):
    first = Served(home)
    with socket.create_connection(("127.0.0.1", first.port)) as idle:
        idle.sendall(b"GET / HTTP/1.1\r\n")
        first.process.terminate()
        assert first.process.wait(40) == 0

    second = Served(home, first.port)

    assert second.link == first.link
    assert second.get("/").status_code == 200
    assert stat.S_IMODE((home.root / "state/web-token").stat().st_mode) == 0o600


def test_a_taken_port_is_named_with_its_fix(home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert home.start("serve", "--web", port).wait(40) == 2

    assert f"127.0.0.1:{port}: the port is taken" in " ".join(home.output.split())

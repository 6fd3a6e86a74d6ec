import pytest

from spades_log.errors import SpadesError
from spades_log.web.server.addresses import checked_host, private_addresses
from spades_log.web.server.auth import WRONG_KEYS_A_MINUTE
from tests.web.serving import Device

ROUTES = [
    "/",
    "/app.js",
    "/app.css",
    "/screen/table",
    "/replay",
    "/club",
    "/save",
    "/api/games",
    "/api/game",
    "/api/events",
    "/nowhere",
]


def test_without_the_key_every_route_gives_the_same_refusal(serve):
    server = serve("--players", "Ann,Bob")
    forged = {"Cookie": f"spades-{server.port}={'0' * 32}.{'0' * 64}"}
    for headers in ({}, {"Authorization": "Bearer é"}, {"Authorization": f"Basic {server.key}"}, forged):
        stranger = Device(server, headers)
        answers = [*map(stranger.get, [*ROUTES, "/?key=1"]), stranger.get("/api/moves", '{"line":"4"}')]
        assert {(answer.status, answer.text) for answer in answers} == {(401, "Scan the QR code to get in.")}


def test_the_key_is_traded_for_a_cookie_and_leaves_the_address(serve):
    server = serve()
    answer = Device(server, {}).get(f"/?key={server.key}")
    assert (len(server.key), answer.status, answer.headers["location"]) == (32, 303, "/")
    cookie = answer.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite" in cookie and server.key not in cookie
    assert "default-src 'none'" in server.device().get("/").headers["content-security-policy"]


def test_a_named_host_and_a_write_from_another_origin_are_refused(serve):
    device = serve("--players", "Ann,Bob").device()
    tap = '{"line":"4","version":1,"id":"a"}'
    assert device.get("/api/game", Host="cards.example").status == 403
    assert device.get("/api/game", Host=f"localhost:{device.server.port}").status == 200
    assert [device.get("/api/moves", tap, Origin=origin).status for origin in ("null", "http://127.0.0.1:1")] == [
        403
    ] * 2
    assert device.game["version"] == 1


def test_a_restart_keeps_the_key_until_a_new_one_is_asked_for(serve):
    server = serve()
    url, device = server.url, server.device()
    server.restart()
    assert (server.url, device.get("/").status) == (url, 200)
    server.restart("--new-key")
    assert server.url != url and device.get("/").status == 401


def test_guessing_is_slowed_and_the_table_plays_on(serve):
    server = serve()
    guesser = Device(server, {"Authorization": "Bearer guess"})
    # Twice the limit, in case a minute ends meanwhile.
    assert 429 in [guesser.get("/").status for _ in range(2 * WRONG_KEYS_A_MINUTE + 2)]
    assert server.script().get("/api/game").status == 200


def test_only_private_addresses_are_chosen_and_the_wifi_comes_first():
    adapters = [("lo", "127.0.0.1"), ("docker0", "192.168.9.1"), ("eth0", "203.0.113.9"), ("Wi-Fi", "10.1.1.7")]
    assert private_addresses(adapters) == ["10.1.1.7", "192.168.9.1"]
    for other, wifi in [
        ("bridge100", "en0"),
        ("TAP-Windows Adapter V9", "Intel(R) Wireless-AC 9560"),
        ("eth0", "wlp2s0"),
    ]:
        assert private_addresses([(other, "192.168.2.1"), (wifi, "10.1.1.7")]) == ["10.1.1.7", "192.168.2.1"]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "cards.example"])
def test_a_host_that_could_be_public_is_refused(host):
    with pytest.raises(SpadesError):
        checked_host(host)

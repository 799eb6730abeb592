import re
import socket

import pytest

from web.limits import MAX_BODY_BYTES

HOSTNAME = socket.gethostname().partition(".")[0]
OPEN_TO_ALL = {"/", "/static/<path:name>", "/join/<key>", "/api/join", "/api/owner-request"}


def every_route(app):
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\(['\"]?(\w+)[^>]*>", r"\1", rule.rule)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.rule, method, re.sub(r"<[^>]*>", "1", path)


def test_every_other_route_refuses_a_device_that_has_not_joined(party):
    stranger = party.stranger().client
    answers = {
        (rule, method): stranger.open(path, method=method, json={}).status_code
        for rule, method, path in every_route(party.app)
        if rule not in OPEN_TO_ALL
    }
    assert len(answers) > 15
    assert answers == dict.fromkeys(answers, 401)


def test_decks_packs_and_the_camera_are_the_owners(party):
    player = party.phone(adult=True).client
    answers = {
        (rule, method): player.open(path, method=method, json={}).status_code
        for rule, method, path in every_route(party.app)
        if rule.startswith(("/api/camera", "/api/decks", "/api/jobs", "/api/lesson", "/api/packs"))
    }
    assert len(answers) > 3
    assert answers == dict.fromkeys(answers, 403)


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("change_settings", {"sounds": "off"}),
        ("delete_history", {"all": True}),
        ("shut_down", {}),
        ("set_mode", {"mode": "aiming"}),
    ],
)
def test_the_owners_commands_are_refused_to_players(party, command, arguments):
    assert party.phone().send(command, **arguments).json["error"]["code"] == "forbidden"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("192.168.1.20", 200),
        ("10.42.0.1:8080", 200),
        ("[fe80::1]:8080", 200),
        ("localhost:8080", 200),
        (HOSTNAME, 200),
        (f"{HOSTNAME.upper()}.local.:80", 200),
        (f"{HOSTNAME}-2.local", 200),
        ("rebound.example", 421),
        ("other-box.local", 421),
        (f"{HOSTNAME}.local.rebound.example", 421),
        ("127.0.0.1.rebound.example", 421),
    ],
)
def test_only_the_boxs_own_names_are_answered(party, host, status):
    assert party.stranger("127.0.0.1").get("/api/view", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "forgery",
    [
        {"json": {}, "headers": {"Origin": "http://elsewhere.example"}},
        {"json": {}, "headers": {"Origin": "http://localhost:9"}},
        {"json": {}, "headers": {"Origin": "null"}},
        {"json": {}, "headers": {"Sec-Fetch-Site": "cross-site"}},
        {"data": "{}", "content_type": "text/plain"},
        {"data": {"a": "form"}},
    ],
)
def test_another_sites_request_changes_nothing(party, forgery):
    code = party.access.table_code
    assert party.phone("owner").client.post("/api/revoke", **forgery).status_code == 403
    assert party.access.table_code == code


def test_the_pages_own_request_is_served(party):
    own = {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}
    assert party.phone("owner").post("/api/revoke", headers=own).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/view", "/nowhere", "/join/wrong"])
def test_every_answer_has_a_strict_policy(party, path):
    headers = party.stranger().get(path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in headers


def test_a_big_request_is_refused(party):
    answer = party.phone("owner").send("sheet_add", name="x" * MAX_BODY_BYTES)
    assert (answer.status_code, answer.json["error"]["message"]) == (
        413,
        "That is too big: the limit is 64 kB.",
    )


@pytest.mark.parametrize(
    "name", ["../app.py", "..%2Fapp.py", "js", "js/none.js", "a%00.js", "x" * 999 + ".js"]
)
def test_only_the_pages_own_files_are_served(party, name):
    assert party.stranger().get(f"/static/{name}").status_code == 404

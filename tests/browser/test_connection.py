"""Getting in, being kept out, and coming back."""

import time

from tests.browser.chromium import catch_up, shows, tap, violations, visit
from tests.waiting import wait_for

FIRST_LOAD_BYTES = 150_000
WRONG_CLOCKS = """
    const [realDate, realNow] = [Date.now, performance.now.bind(performance)];
    window.slept = 0;
    Date.now = () => realDate() + 3 * 3600_000;
    performance.now = () => realNow() - slept;
"""


def test_a_device_with_no_link_is_refused_until_it_has_the_code_and_again_once_revoked(room, party):
    party.start("nobjects")
    stranger = room.device(None)
    stranger.goto(f"{room.address}/join/outofdate")
    shows(stranger, "That link is out of date")
    assert "Ann" not in stranger.content()
    assert violations(stranger) == []
    stranger.get_by_label("type the table's code").fill(party.access.table_code)
    tap(stranger, "Join")
    shows(stranger, "Ann draws")
    visit(stranger, "#/settings")
    shows(stranger, "This part is the owner's")

    owner = room.device("owner", "#/settings")
    tap(owner, "Fouls only", "radio")
    wait_for(lambda: party.view["settings"]["sounds"] == "fouls")
    assert violations(owner) == []
    tap(owner, "Revoke all devices", exact=False)
    tap(owner, "Revoke")
    shows(stranger, "Only for people at the table")

    tap(stranger, "This box is mine")
    shows(stranger, "Now go to the box")
    assert party.table.panel_driver.on_admit()
    shows(stranger, "Hide the adult game")


def test_a_lost_connection_is_shown_and_heals_and_the_seat_is_kept(room, party):
    party.start("nobjects")
    phone = room.device()
    assert not phone.evaluate("isSecureContext")
    tap(phone, "Roll")
    tap(phone, "I'm Ann")
    shows(phone, "You draw")
    phone.reload()
    shows(phone, "You draw")

    room.server.close()
    shows(phone, "Connection lost", within=".connection")
    assert violations(phone) == []
    party.send("guessed", name="Cy")
    with party.serving(room.server.port):
        shows(phone, "Bo draws")
        shows(phone, "Ann you")
        assert phone.locator(".lost").count() == 0


def test_a_tap_whose_answer_is_lost_is_sent_again_and_counts_once(room, party):
    party.send("set_mode", mode="tools")
    party.send("sheet_add", name="Ann")
    phone = room.device()
    shows(phone, "Ann")
    phone.evaluate("""() => {
        const real = fetch;
        window.sent = 0;
        window.fetch = async (path, options) => {
            const response = await real(path, options);
            if (path.includes("/commands/") && ++sent === 1) throw new TypeError("lost on the way back");
            return response;
        };
    }""")
    tap(phone, "Ann's score: one more")
    wait_for(lambda: phone.evaluate("sent") == 2)
    catch_up(phone)
    assert party.view["sheet"] == [{"name": "Ann", "score": 1}]
    assert phone.evaluate("toasted") == []


def test_the_timer_ignores_a_wrong_clock_and_recovers_from_sleep(room, party):
    party.send("set_mode", mode="tools")
    party.send("timer_reset", seconds=600)
    party.send("timer_start")
    phone = room.device(script=WRONG_CLOCKS)
    phone.get_by_role("timer").wait_for()

    def in_step():
        before = time.monotonic()
        believed = phone.evaluate("import('/static/js/clock.js').then((clock) => clock.serverNow())")
        if before - 0.05 <= believed <= time.monotonic() + 0.05:
            return True
        # On a busy machine one sync can be rough, so wake it for another.
        phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        return False

    def dial_is_right():
        minutes, seconds = map(int, phone.locator(".dial strong").inner_text().split(":"))
        return 600 >= 60 * minutes + seconds >= party.view["timer"]["remaining"] - 1

    wait_for(in_step)
    phone.evaluate("slept = 120_000")
    wait_for(in_step)
    wait_for(dial_is_right)
    assert violations(phone) == []


def test_names_stay_text_and_the_first_load_is_small_and_from_the_box_alone(room, party):
    name = "<img src=x onerror=a()>"
    party.start("nobs", [name, "Bo"])
    phone = room.device(adult=True)
    shows(phone, f"{name}: lay balls")
    assert phone.locator("img").count() == 0
    sent = phone.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 20_000 < sum(sent) < FIRST_LOAD_BYTES
    fetched = phone.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert [address for address in fetched if not address.startswith(room.address)] == []

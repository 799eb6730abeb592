"""Every button that the page offers, tapped twice and from a second phone, 200 ms apart."""

import re
import time

import pytest

from hardware.signals import TUMBLE_SECONDS
from tests.waiting import wait_for
from tests.web.party import NAMES

DEEPEST = 3  # taps from the game's screen to a button
# On the page only the tap guard's time is stopped, so that 200 ms is 200 ms however slow the machine is.
STOP_THE_GUARDS_CLOCK = """{
    const [set, clear] = [setTimeout, clearTimeout];
    const timers = new Set();
    window.setTimeout = (work, left, ...more) => {
        if (!new Error().stack.includes("tap-guard.js")) return set(work, left, ...more);
        const timer = { work, left };
        timers.add(timer);
        return timer;
    };
    window.clearTimeout = (timer) => timers.delete(timer) || clear(timer);
    const now = performance.now.bind(performance);
    let passed = 0;
    performance.now = () => (new Error().stack.includes("tap-guard.js") ? passed : now());
    Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => passed });
    window.letPass = (ms) => {
        passed += ms;
        for (const timer of timers) if ((timer.left -= ms) <= 0 && timers.delete(timer)) timer.work();
    };
}"""
# Taps land as they would, but no frame has to be painted.
UNPAINTED = "addEventListener('DOMContentLoaded', () => (document.documentElement.style.opacity = 0));"
REST_THEN_PASS = """async ([version, ms]) => {
    const { link } = await import("/static/js/link.js");
    const end = performance.now() + 60_000;
    for (let calm = 0; calm < 2; ) {
        if (performance.now() > end) throw new Error("the page never came to rest");
        await new Promise(requestAnimationFrame);
        const waiting = unanswered || document.querySelector(".loading");
        calm = link.view?.version >= version && !waiting ? calm + 1 : 0;
    }
    letPass(ms);
}"""
BUTTONS = """[...(document.querySelector("dialog[open] .sheet-body") ?? document.querySelector("main"))
    .querySelectorAll("button:enabled")].filter((button) => button.offsetParent)"""
LABEL = "(it) => it.dataset.cell ?? it.dataset.card ?? it.ariaLabel ?? it.textContent"
OFFERED = f"{BUTTONS}.map((button) => [({LABEL})(button), button.className, !!button.closest('.repeats')])"
AIM = f"""(label) => {{
    const button = {BUTTONS}.find((button) => ({LABEL})(button) === label);
    if (!button) return null;
    window.landed = false;
    button.addEventListener("click", () => (window.landed = true));
    button.scrollIntoView({{ block: "center" }});
    const {{ x, y, width, height }} = button.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}}"""


def nobjects(*commands):
    def scene(party):
        party.start("nobjects")
        for command, *name in map(str.split, commands):
            party.send(command, **({"name": name[0]} if name else {}))

    return scene


def after_the_buzzer(party):
    nobjects("roll", "timer_start")(party)
    party.table.post(lambda: setattr(party.table._session.host.timer, "_ends_at", 0))
    wait_for(lambda: party.view["game"]["may_guess_late"])


def nobs(party, passes=0):
    party.start("nobs")
    party.send("place", id="c06", cell=[0, 0], rotation=0)
    for _ in range(passes):
        party.send("cannot_play")


def holding_a_foul(party):
    nobs(party)
    return ["Play a card", "c07", "1,0"]


def tools(party):
    party.send("set_mode", mode="tools")
    party.send("sheet_clear")
    party.send("sheet_add", name="Ann")
    party.send("timer_reset")


ALMOST_WON = ["guessed Bo", "guessed Ann", "guessed Ann", "guessed Bo", "guessed Ann", "roll"]
# Each with some of the buttons that must turn out to change the game, lest the search find nothing.
SCENES = {
    "nobjects": [
        (nobjects("give_up"), {"Roll", "Undo", "Start timer", "End game"}),
        (nobjects(*ALMOST_WON), {"Ann", "Give up"}),
        (nobjects(*ALMOST_WON, "guessed Ann"), {"Rematch"}),
        (after_the_buzzer, {"Bo", "Roll for Bo"}),
    ],
    "nobs": [
        (lambda party: nobs(party, passes=3), {"Can't play", "Call a stalemate", "Call it"}),
        (holding_a_foul, {"Let it stand"}),
    ],
    "tools": [(tools, {"Roll", "Ann's score: one more", "Clear"})],
}


class CrawlingTime:
    """The table's clock, too slow for a tumble or a timer to end between two taps.

    It does not stop, since pages put views in order by it.
    """

    time_ns = time.time_ns

    def __init__(self):
        self.began, self.skipped = time.monotonic(), 0

    def monotonic(self):
        return self.began + (time.monotonic() - self.began) / 10_000 + self.skipped


class Tapper:
    def __init__(self, room, table_time):
        self.party, self.table_time, self.met = room.party, table_time, set()
        script = STOP_THE_GUARDS_CLOCK + UNPAINTED
        self.phones = [room.device(adult=True, guarded=True, script=script) for _ in range(2)]

    @property
    def table(self):
        view = self.party.view
        game = view["game"] or {"questions": [], "players": []}
        asked = [question["id"] for question in game["questions"]]
        return view["revision"], view["timer"]["state"], view["sheet"], game["players"], asked

    def set_up(self, scene):
        self.table_time.skipped += 2 * TUMBLE_SECONDS  # a die that is still tumbling takes no roll
        self.party.table.release_seats()
        return scene(self.party) or []

    def wait(self, milliseconds, phones):
        for phone in phones:
            phone.evaluate(REST_THEN_PASS, [self.party.view["version"], milliseconds])

    def aim(self, phone, label):
        return wait_for(lambda: phone.evaluate(AIM, label))

    def tap(self, phone, label):
        """Gives where it landed. The guard rightly drops a tap that follows a late drawing, so try again."""
        for _ in range(5):
            spot = self.aim(phone, label)
            phone.mouse.click(*spot)
            if phone.evaluate("landed"):
                return spot
            self.wait(500, [phone])
        pytest.fail(f"{label} takes no tap")

    def reach(self, path, phones):
        for phone in phones:
            phone.evaluate("import('/static/js/router.js').then((router) => router.openRoute())")
            self.wait(2000, [phone])
            for step in path:
                self.tap(phone, step)
                self.wait(500, [phone])

    def search(self, scene, again):
        """Gives the labels of the buttons that changed the game. Only `again` are tried in a second scene."""
        first, second = self.phones
        start = self.set_up(scene)
        self.reach(start, [first])
        changers, at_start = set(), first.evaluate(OFFERED)

        def fresh(path):
            for label, classes, repeats in first.evaluate(OFFERED):
                kind = (
                    classes
                    if re.search("pick|cell", classes)
                    else re.sub(rf"\d|{'|'.join(NAMES)}", "", label)
                )
                if (bool(path), kind) not in self.met or (label in again and path == start):
                    self.met.add((bool(path), kind))
                    yield path, label, repeats

        waiting = list(fresh(start))
        while waiting:
            path, label, repeats = waiting.pop()
            self.reach(path, [first])
            before, spot = self.table, self.tap(first, label)
            self.wait(200, [first])
            once, offered = self.table, first.evaluate(OFFERED)
            first.mouse.click(*spot)
            self.wait(0, [first])
            if once == before:
                assert repeats or (self.table, first.evaluate(OFFERED)) == (once, offered), (
                    f"{path} {label}, twice"
                )
                if offered != at_start and len(path) - len(start) + 1 < DEEPEST:  # Cancel leads nowhere new
                    waiting += fresh([*path, label])
                continue
            assert (self.table != once) == repeats, f"{path} {label}, twice"
            changers.add(label)
            self.set_up(scene)
            self.reach(path, self.phones)
            before, spot = self.table, self.aim(second, label)
            self.tap(first, label)
            self.wait(200, self.phones)
            once = self.table
            assert once != before, f"{path} {label}, from the first of two phones"
            second.mouse.click(*spot)
            self.wait(0, [second])
            assert (self.table != once) == repeats, f"{path} {label}, from two phones"
            self.set_up(scene)
        return changers


@pytest.mark.parametrize("activity", SCENES)
def test_a_second_tap_changes_nothing_unless_the_button_counts(room, activity, monkeypatch):
    monkeypatch.setattr("companion.table.table.time", table_time := CrawlingTime())
    tapper = Tapper(room, table_time)
    for scene, expected in SCENES[activity]:
        assert expected <= tapper.search(scene, expected)


def middle(control):
    box = control.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_a_second_tap_that_a_slow_page_hears_of_late_is_still_a_second_tap(room, party):
    nobs(party, passes=1)
    phone = room.device(adult=True, guarded=True)
    devtools = phone.context.new_cdp_session(phone)
    for label, after in (("Can't play", "Ann"), ("Undo", "Cy")):
        (button := phone.get_by_role("button", name=label, exact=True)).hover()
        phone.evaluate("until(() => !document.documentElement.className)")
        made, spot = time.time(), middle(button)
        for when in (made, made + 0.15):
            for half in ("mousePressed", "mouseReleased"):
                event = {"type": half, "button": "left", "clickCount": 1, "timestamp": when, **spot}
                devtools.send("Input.dispatchMouseEvent", event)
            phone.evaluate("until(() => !unanswered && !document.documentElement.className)")
            assert party.view["game"]["next"] == after


def test_several_cards_can_be_picked_quickly_but_none_twice(room, party):
    nobs(party)
    phones = Tapper(room, None)
    phone = phones.phones[0]
    phones.reach(["Hint"], [phone])
    for card in (0, 1, 1, 2):
        phone.mouse.click(**middle(phone.locator(".pick").nth(card)))
        phones.wait(150, [phone])
    assert phone.locator(".pick[aria-pressed=true]").count() == 3


def test_a_late_finger_neither_scores_the_new_round_nor_pauses_the_timer(room, party):
    after_the_buzzer(party)
    phones = Tapper(room, None)
    phone = phones.phones[0]
    for label, command in (("Cy", "roll"), ("Start timer", "timer_start")):
        phones.wait(2000, [phone])
        spot = phones.aim(phone, label)
        party.send(command)
        phones.wait(600, [phone])
        before = phones.table
        phone.mouse.click(*spot)
        phones.wait(0, [phone])
        assert phones.table == before, label
    party.send("give_up")
    phones.wait(2000, [phone])
    roll = phones.tap(phone, "Roll")
    phones.wait(5000, [phone])
    phone.mouse.click(*roll)
    phones.wait(0, [phone])
    assert (party.view["game"]["round"], bool(party.view["game"]["face"])) == (3, True)

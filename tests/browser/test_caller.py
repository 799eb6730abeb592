"""Whole games followed by ear, with a recorder in place of the browser's speech."""

import re

from PIL import Image

from tests.browser.chromium import TELEVISION, catch_up, shows, tap, toasted, violations, visit
from tests.waiting import wait_for
from tests.web.party import NAMES, short_game

# Each line lasts until the next turn of the event loop, or while `stalled`, until it is cancelled.
RECORDER = """
    window.said = () => JSON.parse(sessionStorage.getItem("said")) ?? [];
    const recorder = {
        speaking: false,
        speak(line) {
            if (this.speaking) throw new Error(`queued: ${line.text}`);
            // An iPhone drops a line until it has had a tap, and Chromium one that follows cancel().
            if (sessionStorage.getItem("untapped") || performance.now() - this.cancelled < 100) return;
            sessionStorage.setItem("said", JSON.stringify([...said(), line.text]));
            this.speaking = true;
            line.onstart();
            if (!window.stalled) setTimeout(() => { this.speaking = false; line.onend(); });
        },
        cancel() {
            if (this.speaking) this.cancelled = performance.now();
            this.speaking = false;
        },
    };
    addEventListener("click", () => sessionStorage.removeItem("untapped"), true);
    Object.defineProperty(window, "speechSynthesis", { value: recorder });
"""
UNTIL_SILENT = """async () => {
    const { link } = await import("/static/js/link.js");
    const { voiceLevel } = await import("/static/js/voice.js");
    const hasVoice = () => link.view.voice?.page === JSON.parse(sessionStorage.getItem("voice")).page;
    await until(() => voiceLevel() === "off" || hasVoice());
    await until(() => !speechSynthesis.speaking || window.stalled);
    if (performance.now() - speechSynthesis.cancelled < 600) await new Promise((go) => setTimeout(go, 600));
    return said();
}"""


class Ear:
    def __init__(self, room, **device):
        self.page, self.all = room.device(script=RECORDER, **device), []
        catch_up(self.page)

    def reload(self):
        self.page.reload()
        catch_up(self.page)

    def choose(self, level):
        tap(self.page, "Menu")
        tap(self.page, level, "radio")
        self.page.keyboard.press("Escape")

    def hear(self):
        """What has been said since this was last asked."""
        catch_up(self.page)
        before, self.all = self.all, self.page.evaluate(UNTIL_SILENT)
        return self.all[len(before) :]


def follow_nobs(said, mover, hands):
    """Keeps count from the words alone, and returns whose go it is."""
    for names in re.findall(r"([\w ,]+?)(?:: pick| picks) up one", said):
        for name in re.findall("|".join(NAMES), names):
            hands[name] += 1
    if f"{mover} picks up" not in said and f"{mover} passes" not in said:
        hands[mover] -= 1
    return next(reversed(re.findall(r"(\w+)'s go", said)), None)


def test_nobs_by_ear_over_a_reload_and_its_ending(room, party, tmp_path):
    screen, child = Ear(room, screen="#/screen", size=TELEVISION, adult=True), Ear(room)
    child.choose("Everything")
    assert child.hear() == ["Ready when you are."]
    party.start("nobs", **{"play-out-the-pile": True})
    assert child.hear() == []
    screen.choose("Everything")
    toasted(child.page, "Another device is the caller")
    assert screen.hear() == ["Ann's go: balls to start."]
    mover, hands, turns = "Ann", dict.fromkeys(NAMES, 6), short_game()
    for number, turn in enumerate(turns):
        party.play(turn)
        said = screen.hear()
        mover = follow_nobs(" ".join(said), mover, hands)
        assert (mover, tuple(hands.values())) == (turn.after.next, turn.after.hands), said
        if number == 3:
            shows(screen.page, said[-1], ".captions")
            screen.page.locator(".latest-card img").wait_for()
            screen.reload()
            assert screen.hear() == ["Ready when you are."]
    end = turns[-1].after
    assert f"{end.winners[0]} wins!" in said
    assert f"Last card, {end.winners[0]}!" in " ".join(screen.all)
    assert child.hear() == []

    visit(screen.page, "#/replay/1")
    shows(screen.page, f"1st {end.winners[0]}, 2nd")
    assert violations(screen.page) == []
    with screen.page.expect_download() as saved:
        tap(screen.page, "Save the picture")
    saved.value.save_as(tmp_path / "board.png")
    with Image.open(tmp_path / "board.png") as picture:
        assert len(picture.getcolors(2**24)) > 1000


def test_nobjects_by_ear_with_no_secret_and_no_stale_line(room, party):
    screen = Ear(room, screen="#/screen", size=TELEVISION)
    party.start("nobjects", **{"shared-phone": True})
    tap(screen.page, "Call the game aloud")
    said, scores = " ".join(screen.hear()), dict.fromkeys(NAMES, 0)
    for guesser in ["Bo", "Ann", "Ann"] * 2:
        game = party.view["game"]
        assert f"{game['next']} draws, from the {game['level']} deck." in said
        party.send("roll")
        concept = party.send("reveal")["concept"]
        assert screen.hear() == [f"{game['next']} rolled {party.view['game']['face']}. Everyone else: guess!"]
        party.send("guessed", name=guesser)
        said = " ".join(screen.hear())
        assert f"It was: {concept}." in said
        scores |= {name: int(score) for name, score in re.findall(r"(\w+) has (\d)", said)}
    assert (scores, screen.all[-2]) == ({"Ann": 6, "Bo": 4, "Cy": 2}, "Ann wins!")

    screen.choose("Essentials")
    screen.page.evaluate("window.stalled = true")
    party.send("rematch")
    assert screen.hear() == ["Bo draws, from the easy deck."]
    party.send("give_up")
    assert screen.hear() == ["Nobody guessed Bo's drawing."]
    for command in "roll", "give_up":
        party.send(command)
        catch_up(screen.page)
    screen.page.evaluate("window.stalled = speechSynthesis.speaking = false")
    party.send("timer_start")
    assert screen.hear() == ["Nobody guessed Cy's drawing.", "Ann draws, from the easy deck."]


def test_a_page_that_may_not_speak_after_a_reload_gives_up_the_voice_until_it_is_tapped(room, party):
    phone = Ear(room)
    phone.choose("Essentials")
    assert phone.hear() == ["Ready when you are."]
    phone.page.evaluate("sessionStorage.setItem('untapped', true)")
    phone.reload()
    toasted(phone.page, "Tap anywhere")
    wait_for(lambda: party.view["voice"] is None)
    party.start("nobjects")
    catch_up(phone.page)
    phone.page.get_by_role("heading", name="Nobjects").click()
    assert (phone.hear(), party.view["voice"]["level"]) == (["Ann draws, from the easy deck."], "essentials")

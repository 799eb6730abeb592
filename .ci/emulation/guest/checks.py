"""Runs in the guest. It uses the box as its owner would, and ends by holding the shutdown button."""

import configparser
import io
import json
import os
import signal
import subprocess
import sys
import time
import traceback
from pathlib import Path

from box import OUTPUTS, UNIT, Browser, high, push, run, tap, unit, wait_until
from PIL import Image

from hardware.patterns import FACES, LAMPS, PIPS

STALL = Path("/sys/module/vimc/parameters/stall")
AS_OWNER = ("runuser", "-u", "owner", "--", "env", "-C", "/home/owner")
ON_PHONE = ("ip", "netns", "exec", "phone")
page = Browser()


def camera_becomes(state):
    return wait_until(lambda: (camera := page.view()["camera"])["state"] == state and camera, every=1)[
        "message"
    ]


def roll():
    """Whether the buzzer's pin was seen high on the way."""
    rolls = page.view()["die"]["roll"]
    tap("roll")
    until = time.monotonic() + 1.5
    clicked = False
    while time.monotonic() < until:
        clicked |= bool(high("buzzer"))
        time.sleep(0.004)
    (face,) = wait_until(lambda: (die := page.view()["die"])["roll"] == rolls + 1 and die["faces"])
    wait_until(lambda: high(*PIPS) == set(FACES[face]) and not page.view()["panel"]["buzzer"])
    wait_until(lambda: not any(time.sleep(0.01) or high("buzzer") for _ in range(30)), seconds=5)
    return clicked


def it_boots_amber_and_shows_that_the_camera_is_missing():
    assert wait_until(lambda: high(*LAMPS), 600, every=0.05) == {"amber"}
    wait_until(lambda: unit("ActiveState") == "active", 300, every=2)
    wait_until(lambda: high(*LAMPS) == {"red"}, every=0.1)
    view = page.view()
    assert (view["panel"]["mock"], view["warnings"]) == (False, []), view
    return f"running as {run('stat', '-c', '%U', '/proc/' + unit('MainPID'))}"


def with_no_camera_a_press_rolls_the_die_and_the_buzzer_ends_low():
    message = camera_becomes("failed")
    clicks = sum(roll() for _ in range(10))
    assert clicks
    return f"10 rolls, the buzzer seen high in {clicks}; the page says: {message}"


def holding_two_buttons_admits_an_owner():
    page.get("/api/join", {})
    page.get("/api/owner-request", {})
    push("timer")
    push("cannot_play")
    try:
        wait_until(lambda: page.view()["you"]["owner"], 25, every=1)
    finally:
        push("timer", down=False)
        push("cannot_play", down=False)
    time.sleep(2)
    assert page.view()["timer"]["state"] == "idle"


def a_camera_that_comes_late_captures_in_the_right_colours():
    run("modprobe", "vimc")
    camera_becomes("ok")
    wait_until(lambda: high(*LAMPS) == {"green"}, 30, every=0.1)
    page.get("/api/adult", {"adult": True})
    picture = Image.open(io.BytesIO(page.get("/api/camera/picture.jpg")))
    red, green, blue = picture.getpixel((picture.width * 3 // 16, picture.height * 3 // 4))
    assert min(red, green) > blue + 100, (red, green, blue)
    return f"the yellow bar is red {red}, green {green}, blue {blue}"


def a_stalled_camera_is_reported_and_recovers():
    process, descriptors, memory = unit("MainPID"), [], []
    for _ in range(12):
        STALL.write_text("1")
        message = camera_becomes("failed")
        if not memory:
            roll()
        STALL.write_text("0")
        camera_becomes("ok")
        time.sleep(3)
        descriptors.append(len(list(Path(f"/proc/{process}/fd").iterdir())))
        memory.append(4 * int(Path(f"/proc/{process}/statm").read_text().split()[1]))
    assert unit("MainPID") == process
    assert descriptors[-1] <= descriptors[0] + 1, descriptors
    parts = " ".join(run("grep", "^Rss", f"/proc/{process}/status").split())
    assert max(memory) * 1024 < 300e6, (memory, parts)
    return f"12 times, descriptors {descriptors}, kB resident {memory} ({parts}); the page says: {message}"


def the_doctor_walks_the_panel_beside_the_service():
    process, rolls = unit("MainPID"), page.view()["die"]["roll"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*AS_OWNER, "companion", "doctor", "--walk", "--json"], **pipes) as doctor:
        while prompt := os.read(doctor.stderr.fileno(), 4096).decode():
            words = prompt.replace("-", "_").split()
            if "Press" in words:
                tap(words[words.index("Press") + 2])
            elif "[Y/n]" in prompt:
                right = high(*OUTPUTS) == set(words) & {*LAMPS, *PIPS}
                os.write(doctor.stdin.fileno(), b"y\n" if right else b"n\n")
        findings = [json.loads(text) for text in doctor.stdout if text.strip()]
    assert doctor.returncode == 0, findings
    assert sum(finding["check"] == "panel" for finding in findings) == 14, findings
    wait_until(lambda: not page.view()["warnings"])
    assert (unit("MainPID"), page.view()["die"]["roll"]) == (process, rolls)
    roll()
    return "\n".join(f"{f['state']} {f['check']}: {f['text']}" for f in findings if f["check"] != "panel")


def a_word_pack_from_a_closed_home_reaches_the_running_service():
    before = page.view()["settings"]["word_pack"]
    Path("/home/owner/pets.txt").write_text("".join(f"pet number {number}\n" for number in range(60)))
    run(*AS_OWNER, "companion", "words", "add", "/home/owner/pets.txt")
    run(*AS_OWNER, "companion", "words", "choose", "pets")
    wait_until(lambda: page.view()["settings"]["word_pack"] != before)


def a_phone_joins_the_hotspot_and_gets_the_page():
    wait_until(lambda: "10.42.0.1/24" in run("ip", "address"), 120, every=2)
    profile = configparser.ConfigParser()
    profile.read(f"/etc/NetworkManager/system-connections/{UNIT}.nmconnection")
    network = run("wpa_passphrase", profile["wifi"]["ssid"], profile["wifi-security"]["psk"])
    Path("/run/phone.conf").write_text(network + "\n")
    radio = run(*ON_PHONE, "iw", "dev").split("Interface ")[1].split()[0]
    with subprocess.Popen([*ON_PHONE, "wpa_supplicant", "-q", "-i", radio, "-c", "/run/phone.conf"]) as phone:
        try:
            run(*ON_PHONE, "busybox", "udhcpc", "-i", radio, "-nq", "-t", "30", "-s", "/bin/true")
            run(*ON_PHONE, "ip", "address", "add", "10.42.0.2/24", "dev", radio)
            assert "<html" in run(*ON_PHONE, "busybox", "wget", "-qO-", "http://10.42.0.1/").lower()
        finally:
            phone.terminate()


def the_journal_is_on_the_card_and_the_radio_never_dozes():
    assert list(Path("/var/log/journal").glob("*/system.journal"))
    assert "wifi.powersave=2" in run("NetworkManager", "--print-config")


def the_service_may_power_off_and_not_reboot():
    logind = ("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")
    ask = ("runuser", "-u", UNIT, "--", "busctl", "call", *logind)
    assert (run(*ask, "CanPowerOff"), run(*ask, "CanReboot")) == ('s "yes"', 's "challenge"')


def the_watchdog_restarts_a_frozen_service():
    assert unit("NRestarts") == "0"
    os.kill(int(unit("MainPID")), signal.SIGSTOP)
    wait_until(lambda: unit("NRestarts") == "1" and unit("ActiveState") == "active", 300, every=3)
    roll()


def stopping_is_clean_and_the_doctor_then_opens_the_devices_itself():
    run("systemctl", "stop", UNIT)
    assert (unit("Result"), high(*OUTPUTS)) == ("success", set())
    report = run(*AS_OWNER, "companion", "doctor", "--no-walk")
    assert all(words in report for words in ("every pin could be claimed", "sends")), report
    run("systemctl", "start", UNIT)
    return report


CHECKS = (
    it_boots_amber_and_shows_that_the_camera_is_missing,
    with_no_camera_a_press_rolls_the_die_and_the_buzzer_ends_low,
    holding_two_buttons_admits_an_owner,
    a_camera_that_comes_late_captures_in_the_right_colours,
    a_stalled_camera_is_reported_and_recovers,
    the_doctor_walks_the_panel_beside_the_service,
    a_word_pack_from_a_closed_home_reaches_the_running_service,
    a_phone_joins_the_hotspot_and_gets_the_page,
    the_journal_is_on_the_card_and_the_radio_never_dozes,
    the_service_may_power_off_and_not_reboot,
    the_watchdog_restarts_a_frozen_service,
    stopping_is_clean_and_the_doctor_then_opens_the_devices_itself,
)


def passes(check):
    try:
        print(f"pass  {check.__name__}  {check() or ''}")
    except Exception:
        print(f"FAIL  {check.__name__}\n{traceback.format_exc()}")
        print(run("journalctl", "--unit", f"{UNIT}*", "--lines", "25", "--output", "cat", check=False))
        return False
    return True


if __name__ == "__main__":
    if "Pretend" not in run("systemctl", "show", "--property", "Description", "pretend-pi", check=False):
        sys.exit("Run guest.sh: this belongs in its guest.")
    if sum(map(passes, CHECKS)) == len(CHECKS):
        print("All checks passed")
    push("timer")
    time.sleep(90)
    print("FAIL  holding the button did not power off")
    run("systemctl", "reboot", "--force")

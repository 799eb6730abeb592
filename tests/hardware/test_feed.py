import itertools
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from hardware import feed
from hardware.errors import HardwareError
from hardware.feed import CameraStatus, Feed
from hardware.frames import Frame
from tests.waiting import wait_for


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(feed, "RETRY_SECONDS", (0.001,))


def source(frames, live=True):
    frames = iter(frames)
    return SimpleNamespace(live=live, read=lambda: next(frames, None), close=lambda: None)


def started(opener, statuses):
    frames = Feed(opener, statuses.append)
    frames.start()
    return closing(frames)


def test_only_the_newest_frame_is_kept_and_it_is_taken_once():
    statuses = []
    with started(lambda: source(Frame(index, 0, None) for index in range(50)), statuses) as frames:
        wait_for(lambda: statuses[-1].state == "ended")
        assert (frames.take(0).index, frames.take(0), frames.healthy()) == (49, None, True)


def test_an_absent_camera_is_reported_once_and_tried_until_it_comes():
    statuses, attempts = [], itertools.count()

    def opener():
        if next(attempts) < 20:
            raise HardwareError("no camera module found")
        return source([Frame(0, 0, None)])

    with started(opener, statuses):
        wait_for(lambda: statuses[-1].state == "ended")
    assert statuses[1:3] == [CameraStatus("failed", "no camera module found"), CameraStatus("ok")]


def test_octopi_606_a_file_is_paced_whatever_the_wall_clock_does(monkeypatch):
    backwards = itertools.count(2e9, -3600)
    monkeypatch.setattr(time, "time", lambda: next(backwards))
    statuses, began = [], time.monotonic()
    with started(lambda: source([Frame(0, 500.0, None), Frame(1, 500.2, None)], live=False), statuses):
        wait_for(lambda: statuses[-1].state == "ended")
    assert time.monotonic() - began >= 0.19


def test_a_film_that_breaks_is_not_played_again():
    def film():
        yield Frame(0, 0, None)
        raise HardwareError("the video is damaged")

    statuses = []
    with started(lambda: source(film(), live=False), statuses) as frames:
        wait_for(lambda: statuses[-1].state == "failed")
        frames.reopen()
        time.sleep(0.05)
    assert [status.state for status in statuses] == ["starting", "ok", "failed"]


def test_a_switch_closes_the_old_source_first_and_shows_nothing_more_of_it():
    statuses, events, released = [], [], threading.Event()

    def old():
        yield Frame(0, 0, "old")
        released.wait()
        yield Frame(1, 0, "old")

    def new():
        events.append("opened")
        return source(time.sleep(0.005) or Frame(n, 0, "new") for n in itertools.count())

    first = source(old())
    first.close = lambda: events.append("closed") or 1 / 0
    with started(lambda: first, statuses) as frames:
        wait_for(lambda: statuses[-1].state == "ok")
        frames.switch(new)
        released.set()
        assert (frames.take(60).image, events) == ("new", ["closed", "opened"])
        frames.switch(None)
        assert frames.take(0.05) is None
    assert [status.state for status in statuses] == ["starting", "ok", "starting", "ok", "none"]


def test_a_driver_that_blocks_is_reported_and_then_starves_the_watchdog(monkeypatch):
    monkeypatch.setattr(feed, "SILENT_SECONDS", 0.02)
    monkeypatch.setattr(feed, "STUCK_SECONDS", 0.05)
    statuses, released = [], threading.Event()

    def camera():
        yield Frame(0, 0, None)
        released.wait()

    with started(lambda: source(camera()), statuses) as frames:
        wait_for(lambda: frames.take(0.01) is None and statuses[-1].state == "failed")
        wait_for(lambda: not frames.healthy())
        released.set()


def test_a_file_is_timed_by_the_monotonic_clock():
    began = time.monotonic()
    with started(lambda: source([Frame(0, -500.0, None)], live=False), []) as frames:
        assert began <= frames.take(30).time <= time.monotonic()


def test_the_rate_drops_for_a_slow_taker_and_returns_but_ignores_bursts():
    pace = feed.Pace()

    def rate_after(seconds):
        for one in seconds:
            pace.note(one)
        return pace.rate

    assert rate_after([0.02, 0.02, 0.9] * 20) == 20
    assert rate_after([0.06] * 40) == 10
    assert rate_after([0.04] * 80) == 10
    assert rate_after([0.02] * 40) == 20


def test_a_camera_is_told_where_the_cards_are_and_to_slow_down(monkeypatch):
    monkeypatch.setattr(feed, "_PACE_FRAMES", 2)
    camera, told = source(time.sleep(0.005) or Frame(n, 0, None) for n in itertools.count()), []
    camera.steer = lambda *wishes: told.append(wishes)
    with started(lambda: camera, []) as frames:
        frames.aim_at([(0.1, 0.2, 0.3, 0.4)])
        wait_for(lambda: frames.take(1) and not time.sleep(0.06) and told[-1] == ([(0.1, 0.2, 0.3, 0.4)], 10))
    assert told[0][1] == 20

import os
import shutil
import ssl
import subprocess
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware import feed
from hardware.errors import HardwareError
from hardware.sources import network, open_camera, open_source
from tests.hardware.phone import HEIGHT, WIDTH, PhoneApp, jpeg, raw_h264
from tests.waiting import wait_for

both = pytest.mark.parametrize("scheme", ["http", "rtsp"])


@pytest.fixture
def phone():
    with closing(PhoneApp()) as phone:
        yield phone


def write_film(path, frames):
    film = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mpg2"), 25, (WIDTH, HEIGHT))
    for noise in np.random.default_rng(0).integers(0, 255, (frames, HEIGHT, WIDTH, 3), np.uint8):
        film.write(noise)
    film.release()
    return path.read_bytes()


@both
def test_a_slow_reader_gets_the_newest_frame(phone, scheme):
    with closing(open_source(phone.address(scheme), None)) as source:
        assert source.read().image == pytest.approx(np.full((HEIGHT, WIDTH, 3), 40), abs=3)
        time.sleep(0.2)
        phone.level = 200
        wait_for(lambda: (newest := source._newest) and network.decoded(newest[1]).mean() > 190)
        assert (source.read().image.mean() > 190, source._skippable) == (True, True)


@both
@pytest.mark.parametrize("mishap", ["off", "frozen"])
def test_it_reconnects_and_never_shows_the_password(phone, scheme, mishap, monkeypatch, capfd, caplog):
    monkeypatch.setattr(feed, "RETRY_SECONDS", (0.05,))
    monkeypatch.setattr(network, "SILENT_SECONDS", 0.5)
    statuses = []
    with closing(feed.Feed(lambda: open_source(phone.address(scheme), None), statuses.append)) as frames:
        frames.start()
        assert frames.take(60)
        phone.state = mishap
        wait_for(lambda: statuses[-1].state == "failed")
        phone.state, phone.level = "sending", 200
        wait_for(lambda: (frame := frames.take(1)) and frame.image.mean() > 190)
    assert "the stream has stopped" in caplog.text
    assert "hunter2" not in f"{statuses} {capfd.readouterr()} {caplog.text}"


@pytest.mark.parametrize(
    ("scheme", "login", "cause"),
    [
        ("http", "ann:hunter3", "name and password"),
        ("RTSP", "ann:hunter3", "name and password"),
        ("htp", "ann:hunter2", "starts with http://"),
        ("http", "ann:hunter2/", "starts with http://"),
        ("http", "ann:[hunter2", "starts with http://"),
    ],
)
def test_a_wrong_address_is_explained_without_being_repeated(phone, scheme, login, cause, capfd):
    with pytest.raises(HardwareError, match=cause) as refusal:
        open_source(phone.address(scheme, login), None)
    assert "hunter" not in f"{refusal.value} {capfd.readouterr()}"


@pytest.mark.parametrize(
    "name",
    [
        "127.0.0.1:8167/user=ann&password=hunter2",
        "rtsp:/ann:hunter2@127.0.0.1/",
        "phone/?hunter2",
        "webcam:hunter2",
        pytest.param("ann:hunter2" * 50, id="too long for a file"),
    ],
)
@pytest.mark.parametrize("opener", [open_source, open_camera])
def test_a_mistyped_address_is_not_repeated_as_a_missing_file(opener, name):
    with pytest.raises(HardwareError, match=r"a camera is camera|too long|plugged in") as refusal:
        opener(name, None)
    assert "hunter" not in str(refusal.value)


def test_a_file_given_as_the_camera_is_never_named(tmp_path):
    film = write_film(path := tmp_path / "hunter2.avi", 30)
    path.write_bytes(film[: len(film) // 2])
    for name, cause in [(path, "cut short"), (tmp_path / "hunter3", "no such file")]:
        with pytest.raises(HardwareError, match=f"^the camera that was given: .*{cause}"):
            list(iter(open_camera(str(name), None).read, None))


def test_a_login_may_hold_any_character(phone, monkeypatch):
    password = "p@ss:/?#%41 $+é"
    monkeypatch.setattr("tests.hardware.phone.LOGIN", f"ann@home:{password}")
    for scheme in ("Http", "rtsp"):
        address = network.with_login(phone.address(scheme, "old:login") + " ", "ann@home", password)
        with closing(open_source(address, None)) as source:
            assert source.read().image.shape == (HEIGHT, WIDTH, 3)


@pytest.fixture
def self_signed_phone(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=phone -keyout k -out c"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "c", tmp_path / "k")
    with closing(PhoneApp(tls)) as phone:
        yield phone


def test_a_phones_own_certificate_is_accepted_at_home_and_named_elsewhere(self_signed_phone, monkeypatch):
    with closing(open_source(self_signed_phone.address("https"), None)) as source:
        assert source.read().image.shape == (HEIGHT, WIDTH, 3)
    assert "OPENCV_FFMPEG_CAPTURE_OPTIONS" not in os.environ
    with pytest.raises(HardwareError, match="name and password"):
        open_source(self_signed_phone.address("https", "ann:wrong"), None)
    monkeypatch.setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "tls_verify;1")  # FFmpeg's default from version 9
    monkeypatch.setattr(network, "_is_at_home", lambda host: False)
    with pytest.raises(HardwareError, match="certificate is not trusted"):
        open_source(self_signed_phone.address("https"), None)


@pytest.mark.parametrize(
    ("found", "at_home"), [(["192.168.1.20", "fd00::1"], True), (["10.0.0.2", "1.2.3.4"], False)]
)
def test_a_name_is_at_home_if_all_its_addresses_are_private(monkeypatch, found, at_home):
    monkeypatch.setattr("socket.getaddrinfo", lambda *_: [(0, 0, 0, "", (each, 0)) for each in found])
    assert network._is_at_home("phone.local") is at_home


def test_an_opencv_without_ffmpeg_is_named_as_the_cause(phone, tmp_path, monkeypatch):
    write_film(tmp_path / "film.mkv", 3)
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda backend: backend != cv2.CAP_FFMPEG)
    for name in (phone.address("http"), str(tmp_path / "film.mkv")):
        with pytest.raises(HardwareError, match="no FFmpeg"):
            open_source(name, None)


def test_raw_h264_has_no_times_and_is_not_taken_to_lag(phone, monkeypatch):
    monkeypatch.setattr(network, "MOST_LAG_SECONDS", 0.05)

    def film():
        yield from (raw_h264(50 + number % 2) for number in range(200))
        for number in range(100):
            time.sleep(0.005)
            yield raw_h264(200 + number % 2)
        yield from (raw_h264(100 + number % 2) for number, _ in enumerate(phone.jpegs()))

    phone.film = film()
    with closing(open_source(phone.address("http", path="live"), None)) as source:
        wait_for(lambda: 90 < source.read().image.mean() < 110)


@pytest.mark.parametrize("content", [jpeg(9), b"<html>The app's own page</html>"], ids=["photo", "page"])
def test_an_address_that_is_not_the_video_is_refused(phone, content):
    phone.film = [content]
    with pytest.raises(HardwareError, match="address for video"):
        open_source(phone.address("http", path="other"), None)


def test_a_finished_film_is_refused_since_it_would_be_played_again_and_again(phone, tmp_path):
    phone.film = [write_film(tmp_path / "film.mkv", 10)]
    with pytest.raises(HardwareError, match="not a live stream"):
        open_source(phone.address("http", path="film.mkv"), None)


def test_video_that_falls_behind_is_dropped_for_a_fresh_connection(phone, tmp_path, monkeypatch):
    film, opened = write_film(tmp_path / "film.ts", 300), []
    # Once the stream is open, a minute passes at a stroke.
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 60 * len(opened), sleep=time.sleep)
    monkeypatch.setattr(network, "time", clock)

    def late():
        yield film[: len(film) * 9 // 10]
        wait_for(lambda: opened)
        yield film[len(film) * 9 // 10 :]

    phone.film = late()
    with closing(open_source(phone.address("http", path="live"), None)) as source:
        opened.append(source.read())
        with pytest.raises(HardwareError, match="fallen behind"):
            list(iter(source.read, None))

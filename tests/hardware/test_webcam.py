import struct
import sys
from contextlib import closing
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest
from cv2_enumerate_cameras import CameraInfo, enumerate_cameras

from hardware import service
from hardware.checkup import check_attached_cameras
from hardware.errors import HardwareError
from hardware.sources import list_cameras, open_source, picamera, webcam

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="device files")
CARD = (0.25, 0.25, 0.25, 0.25)
AUTOMATIC = 3


class Device:
    """A 30 fps webcam under OpenCV's V4L2 backend. While automatic, it reports a stale exposure."""

    def __init__(self):
        self.settings = {cv2.CAP_PROP_AUTO_EXPOSURE: AUTOMATIC, cv2.CAP_PROP_EXPOSURE: 333}
        self.sensitivity, self.shortest = 1 / 80, 1
        self.get = lambda name: self.settings.get(name, 1)
        self.table, self.time, self.plugged_in, self.opened = np.full((48, 64, 3), 0.05), 0.0, True, []

    def isOpened(self):  # noqa: N802
        return self.plugged_in

    def set(self, name, value):
        self.settings[name] = max(value, self.shortest) if name == cv2.CAP_PROP_EXPOSURE else value
        return True

    def grab(self):
        self.time += 1 / 30
        return self.plugged_in

    def retrieve(self):
        automatic = self.get(cv2.CAP_PROP_AUTO_EXPOSURE) == AUTOMATIC
        gain = (
            0.18 / np.median(self.table) if automatic else self.get(cv2.CAP_PROP_EXPOSURE) * self.sensitivity
        )
        picture = (255 * np.clip(self.table * gain, 0, 1) ** 0.45).astype(np.uint8)
        # A C270 leaves stray bytes before the last marker.
        jpeg = np.frombuffer(
            cv2.imencode(".jpg", picture)[1].tobytes()[:-2] + b"\1" * 40 + b"\xff\xd9", np.uint8
        )
        return True, cv2.imdecode(jpeg, cv2.IMREAD_COLOR) if self.get(cv2.CAP_PROP_CONVERT_RGB) else jpeg[
            None
        ]

    def release(self):
        pass


class DirectShowDevice(Device):
    """As OpenCV's cap_dshow.cpp: only `retrieve` waits, and a new size or rate drops the pixel format."""

    grabs = 0

    def set(self, name, value):
        if name in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS):
            self.settings.pop(cv2.CAP_PROP_FOURCC, None)
        return super().set(name, value)

    def grab(self):
        self.grabs += 1
        self.time += 1e-5
        return True

    def retrieve(self):
        self.time += 1 / 30
        return super().retrieve()


@pytest.fixture(autouse=True)
def attached(tmp_path, monkeypatch):
    """A Pi with no module, and a codec of its own on /dev/video0."""
    attached = [CameraInfo(0, "bcm2835-codec-decode", "", None, None, cv2.CAP_V4L2)]
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda backend: list(attached))
    monkeypatch.setattr(service, "is_raspberry_pi", lambda: True)
    monkeypatch.setattr(webcam, "DEVICES", tmp_path)
    monkeypatch.setattr(picamera, "DEVICES", tmp_path)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    return attached


@pytest.fixture
def device(request, attached, tmp_path, monkeypatch):
    attached.append(CameraInfo(8, "HD Webcam", "", 0x46D, 0x825, cv2.CAP_V4L2))
    (tmp_path / "video8").touch()
    device = getattr(request, "param", Device)()
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, *_: device.opened.append(number) or device)
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: device.time))
    return device


def play(source, device, seconds):
    end, frames = device.time + seconds, []
    while device.time < end:
        frames.append(source.read())
    return frames


def test_with_no_camera_at_all_both_causes_are_given():
    with pytest.raises(HardwareError, match=r"python3-picamera2.*no webcam is plugged in"):
        open_source("camera", None)


def test_the_usb_device_is_chosen_and_unplugging_it_is_reported(device):
    source = open_source("camera", None)
    assert (device.opened, source.read().image.shape) == ([8], (48, 64, 3))
    device.plugged_in = False
    with pytest.raises(HardwareError, match="webcam sends no pictures"):
        source.read()


def test_webcams_are_counted_without_their_second_nodes(device, tmp_path, monkeypatch):
    """The real lister, on four nodes of which the odd ones carry only metadata."""

    def query(node, request, capability):
        if not isinstance(capability, bytes):
            odd = int(node.name[-1]) % 2
            capability.device_caps = (
                videodev2.V4L2_CAP_META_CAPTURE if odd else videodev2.V4L2_CAP_VIDEO_CAPTURE
            )

    videodev2, nodes = pytest.importorskip("videodev2"), [tmp_path / f"video{n}" for n in (93, 92, 91, 90)]
    for node in nodes:
        node.touch()
    monkeypatch.setattr(service, "is_raspberry_pi", lambda: False)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", enumerate_cameras)
    monkeypatch.setattr("glob.glob", lambda pattern: list(map(str, nodes)))
    monkeypatch.setattr("fcntl.ioctl", query)
    open_source("webcam:1", None)
    assert device.opened == [92]
    with pytest.raises(HardwareError, match="that webcam is not plugged in"):
        open_source("webcam:2", None)


def test_a_webcam_is_found_by_its_label_wherever_it_is_plugged_in(device, attached, tmp_path):
    attached.append(CameraInfo(9, "HD Webcam", "", 1, 1, cv2.CAP_V4L2))
    assert list(list_cameras()) == ["webcam:HD Webcam", "webcam:HD Webcam (2)"]
    attached[1:] = [CameraInfo(index, name, "", 1, 1, 0) for index, name in [(2, "Other"), (4, "HD Webcam")]]
    (tmp_path / "video4").touch()
    open_source("webcam:HD Webcam", None)
    assert device.opened == [4]
    assert [each.text for each in check_attached_cameras()] == ["webcam:0 is Other", "webcam:1 is HD Webcam"]


@pytest.mark.parametrize("mains_hz", [50, 60])
def test_the_webcams_own_anti_flicker_follows_the_mains(device, monkeypatch, mains_hz):
    videodev2, calls = pytest.importorskip("videodev2"), []
    monkeypatch.setattr("fcntl.ioctl", lambda node, *call: calls.append(call))
    open_source("webcam", None, mains_hz)
    value = getattr(videodev2, f"V4L2_CID_POWER_LINE_FREQUENCY_{mains_hz}HZ")
    control = struct.pack("Ii", videodev2.V4L2_CID_POWER_LINE_FREQUENCY, value)
    assert calls == [(videodev2.VIDIOC_S_CTRL % 2**32, control)]


@pytest.mark.parametrize("device", [DirectShowDevice], indirect=True)
def test_5847_directshow_keeps_mjpg_and_is_not_spun_on(device, monkeypatch):
    monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform="win32"))
    assert len(play(open_source("webcam", None), device, 3)) == pytest.approx(60, abs=2)
    assert (device.get(cv2.CAP_PROP_FOURCC), device.grabs < 100) == (cv2.VideoWriter.fourcc(*"MJPG"), True)


@pytest.mark.parametrize(
    ("sensitivity", "shortest", "mended"), [(1 / 4, 1, True), (1 / 400, 1, True), (1, 100, False)]
)
def test_5516_a_false_exposure_never_whites_the_picture_out(device, sensitivity, shortest, mended):
    device.sensitivity, device.shortest = sensitivity, shortest
    device.table[12:24, 16:32] = 0.7
    source = open_source("webcam", None)
    source.steer([CARD], 10)
    frames = play(source, device, 12)
    table = [int(frame.image[2, 2, 0]) for frame in frames]
    assert 0.4 * table[0] < min(table) <= max(table) <= 1.05 * table[0]
    assert (frames[-1].image[18, 24, 0] < 250, device.get(cv2.CAP_PROP_AUTO_EXPOSURE) != AUTOMATIC) == (
        mended,
    ) * 2
    assert np.diff([frame.time for frame in frames]).max() < 4


def test_9477_padded_jpegs_are_read_in_silence(device, capfd):
    device.retrieve()
    assert "Corrupt JPEG" in capfd.readouterr().err
    device.table[:, :8, 2] = 1
    assert open_source("webcam", None).read().image[20, 2].argmax() == 2
    assert capfd.readouterr().err == ""


def test_a_mac_that_is_still_asking_says_so(device, monkeypatch):
    monkeypatch.setattr(webcam, "sys", SimpleNamespace(platform="darwin"))
    device.plugged_in = False
    with pytest.raises(HardwareError, match="allow the camera when macOS asks"):
        open_source("webcam", None)


@pytest.mark.parametrize("rate", [20, 10])
def test_frames_come_at_the_rate_asked_for(device, rate):
    source = open_source("webcam", None)
    source.steer([], rate)
    assert len(play(source, device, 3)) == pytest.approx(3 * rate, abs=2)


@pytest.mark.parametrize("cards", [[CARD], []])
def test_burnt_cards_are_exposed_for_until_the_lamp_changes_or_it_is_closed(device, cards):
    with closing(open_source("webcam", None)) as source:
        source.steer(cards, 10)
        play(source, device, 4)
        assert device.get(cv2.CAP_PROP_AUTO_EXPOSURE) == AUTOMATIC
        device.table[12:24, 16:32] = 0.7
        frames = play(source, device, 6)
        assert (frames[0].image[18, 24, 0], 190 < frames[-1].image[18, 24, 0] < 250) == (255, True)
        assert device.get(cv2.CAP_PROP_EXPOSURE) == 100  # One flash of the lamp.
        device.table[:] = 0.005
        assert play(source, device, 4)[-1].image.mean() > 100
        device.table[12:24, 16:32] = 0.7
        play(source, device, 1)
        assert device.get(cv2.CAP_PROP_AUTO_EXPOSURE) != AUTOMATIC
    assert device.get(cv2.CAP_PROP_AUTO_EXPOSURE) == AUTOMATIC

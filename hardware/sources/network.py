"""A stream over http or rtsp, as a phone's camera app gives.

Any part of its address may be a password, so no message repeats it.
"""

import os
import socket
import ssl
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from math import inf
from urllib.parse import SplitResult, quote, urlsplit

import cv2

from hardware.errors import HardwareError
from hardware.frames import FULL_RATE, Frame, Image, Region
from hardware.sources.opencv import decoded, open_capture, sends_jpeg

SCHEMES = ("http", "https", "rtsp", "rtsps")
LONGEST_ADDRESS = 1000  # FFmpeg cuts a longer one short.
_TLS_PORTS = {"https": 443, "rtsps": 322}
_FFMPEG_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
# Opening includes waiting for a key frame. Silence is noticed before the feed's own limit.
OPEN_SECONDS, SILENT_SECONDS = 10.0, 4.0
MOST_LAG_SECONDS = 2.0
MOST_PIXELS = 4096 * 3072
_MOST_BAD_FRAMES = 30
_STOPPED = "the stream has stopped: keep the camera app open, and the phone awake and on the Wi-Fi"


class NetworkCamera:
    """A thread takes frames off the network as they come, so that they never queue up there."""

    live = True
    model = "the stream"

    def __init__(self, address: str) -> None:
        self._capture = _connect(address)
        # JPEGs can be skipped unread. Any other video has to be decoded whole.
        self._skippable = sends_jpeg(self._capture) and self._capture.set(cv2.CAP_PROP_FORMAT, -1)
        if not (self._capture.grab() and self._capture.grab()):
            self._capture.release()
            raise HardwareError("that address gives no moving picture: use the app's address for video")
        self._arrival = threading.Condition()
        self._newest: tuple[float, Image] | None = None
        self._ended: str | None = None
        self._index, self._rate, self._read_at = -1, FULL_RATE, -inf
        self._thread = threading.Thread(target=self._receive, name="stream", daemon=True)
        self._thread.start()

    def steer(self, cards: Sequence[Region], rate: int) -> None:
        self._rate = rate

    def read(self) -> Frame:
        time.sleep(max(0.0, self._read_at + 1 / self._rate - time.monotonic()))
        self._read_at = time.monotonic()
        for _ in range(_MOST_BAD_FRAMES):
            with self._arrival:
                self._arrival.wait_for(lambda: self._newest or self._ended)
                newest, self._newest = self._newest, None
            if not newest:
                raise HardwareError(self._ended)
            if (image := decoded(newest[1])) is not None:
                self._index += 1
                return Frame(self._index, newest[0], image)
        raise HardwareError("the stream's pictures are damaged: choose a lower quality in the camera app")

    def close(self) -> None:
        self._ended = _STOPPED
        self._thread.join()

    def _receive(self) -> None:
        least_delay, last_stamp = inf, 0.0
        try:
            while not self._ended:
                found, picture = self._capture.read()
                if not found:
                    return
                now, stamp = time.monotonic(), self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                # Raw H.264 carries no times. A clock that stands or goes back says nothing of the lag.
                least_delay = min(least_delay, now - stamp) if stamp > last_stamp else inf
                last_stamp = stamp
                if not self._skippable and now - stamp - least_delay > MOST_LAG_SECONDS:
                    self._ended = (
                        "the stream has fallen behind: choose MJPEG or a smaller size in the camera app"
                    )
                    return
                with self._arrival:
                    self._newest = now, picture
                    self._arrival.notify()
        finally:
            self._capture.release()
            with self._arrival:
                self._ended = self._ended or _STOPPED
                self._arrival.notify()


def with_login(address: str, user: str, password: str) -> str:
    """The address, checked, with a name and password that may hold any character. Raises HardwareError."""
    parts = _split(address)
    if user or password:
        login = f"{quote(user, safe='') or parts.username or ''}:{quote(password, safe='')}"
        parts = parts._replace(netloc=f"{login}@{parts.netloc.rpartition('@')[2]}")
    return _split(parts.geturl()).geturl()


def _split(address: str) -> SplitResult:
    """The scheme comes back in lower case, since phones capitalise what is typed."""
    if len(address) > LONGEST_ADDRESS:
        raise HardwareError(f"a stream's address is over the limit of {LONGEST_ADDRESS} characters")
    with suppress(ValueError):  # Its message would quote the address.
        parts = urlsplit(address.strip())
        if parts.scheme in SCHEMES and parts.hostname and parts.port != 0 and address.strip().isprintable():
            return parts
    raise HardwareError(
        "a stream's address starts with http://, https:// or rtsp://, as in http://192.168.1.20:8080/video"
    )


def _is_at_home(host: str | None) -> bool:
    """Whether every address of the host is a private one."""
    with suppress(OSError, ValueError):
        return not any(ip_address(found[4][0]).is_global for found in socket.getaddrinfo(host, None))
    return False


def _open(parts: SplitResult, any_certificate: bool) -> cv2.VideoCapture:
    """OpenCV takes FFmpeg's options from the environment, in place of its own preference for TCP."""
    before = os.environ.get(_FFMPEG_OPTIONS)
    if any_certificate:
        os.environ[_FFMPEG_OPTIONS] = f"{before or 'rtsp_flags;prefer_tcp'}|tls_verify;0"
    try:
        return open_capture(
            parts.geturl(),
            cv2.CAP_FFMPEG,
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(OPEN_SECONDS * 1000)),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(SILENT_SECONDS * 1000)),
        )
    finally:
        os.environ.pop(_FFMPEG_OPTIONS, None)
        os.environ.update({_FFMPEG_OPTIONS: before} if before else {})


def _has_bad_certificate(parts: SplitResult) -> bool:
    """FFmpeg does not say why it failed, so ask the server again."""
    place = parts.hostname, parts.port or _TLS_PORTS[parts.scheme]
    try:
        with socket.create_connection(place, SILENT_SECONDS) as connection:
            ssl.create_default_context().wrap_socket(connection, server_hostname=parts.hostname).close()
    except (OSError, ValueError) as error:
        return isinstance(error, ssl.SSLCertVerificationError)
    return False


def _connect(address: str) -> cv2.VideoCapture:
    parts = _split(address)
    # Phone apps sign their own certificates. At home that is no worse than plain http, which is accepted.
    trusted = parts.scheme in _TLS_PORTS and _is_at_home(parts.hostname)
    capture = _open(parts, any_certificate=trusted)
    if not capture.isOpened():
        if parts.scheme in _TLS_PORTS and not trusted and _has_bad_certificate(parts):
            raise HardwareError(
                "the stream's certificate is not trusted, and its address is outside the home network: "
                "put the phone on this Wi-Fi, and use the address that it has there"
            )
        raise HardwareError(
            "the stream cannot be opened: check that the camera app is running, "
            "its address for video (which often ends in /video), and any name and password"
        )
    problem = None
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_PIXELS:
        problem = "the stream is over the limit of 12 megapixels: choose 1920 x 1080 in the camera app"
    elif parts.scheme.startswith("http") and capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1:
        problem = "that address gives a finished film, not a live stream: save it, and name the file"
    if problem:
        capture.release()
        raise HardwareError(problem)
    return capture

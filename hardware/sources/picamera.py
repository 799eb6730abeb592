"""A Raspberry Pi camera module, through picamera2."""

import time

from hardware import service
from hardware.errors import HardwareError
from hardware.frames import Frame


class NoModuleError(HardwareError):
    """There is no camera module to use, so a webcam is worth trying."""

    @property
    def expected(self) -> bool:
        return service.is_raspberry_pi()


class PiCamera:
    live = True

    def __init__(self, mains_hz: int) -> None:
        try:
            from picamera2 import Picamera2
        except ImportError as error:
            raise NoModuleError(f"picamera2 cannot be loaded: {error}") from error
        if not Picamera2.global_camera_info():
            raise NoModuleError("no camera module found")
        self._camera = Picamera2()
        self._camera.configure(self._camera.create_video_configuration({"format": "RGB888"}))
        self._camera.start()
        self._index = -1

    def read(self) -> Frame:
        self._index += 1
        return Frame(self._index, time.monotonic(), self._camera.capture_array("main", wait=2.0))

    def close(self) -> None:
        self._camera.cancel_all_and_flush()
        self._camera.close()

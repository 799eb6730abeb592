import importlib
import importlib.util
import os
import sys
from unittest.mock import MagicMock

import pytest

from hardware.sources import picamera
from tests.hardware import sensor

# What picamera2 imports for previews, encoders and file formats, none of which is used.
_UNUSED = ("av", "kms", "piexif", "pidng", "pidng.camdefs", "pidng.core", "prctl", "simplejpeg")


@pytest.fixture(scope="session")
def _picamera2_modules():
    if importlib.util.find_spec("picamera2") is None:
        if os.environ.get("CI"):
            pytest.fail("the camera tests need picamera2: pip install --no-deps picamera2 videodev2")
        pytest.skip("the camera tests need picamera2: pip install --no-deps picamera2 videodev2")
    manager = sensor.Manager()
    modules = {"libcamera": sensor.libcamera_module(manager)} | {name: MagicMock() for name in _UNUSED}
    with pytest.MonkeyPatch.context() as patch:
        for name, module in modules.items():
            patch.setitem(sys.modules, name, module)
        importlib.import_module("picamera2")
    ours = [name for name in sys.modules if name.split(".")[0] == "picamera2"]
    return manager, modules | {name: sys.modules.pop(name) for name in ours}


@pytest.fixture
def plug_in(_picamera2_modules, monkeypatch, tmp_path):
    """Makes the real picamera2 importable. Call it with a sensor's name to attach that camera."""
    manager, modules = _picamera2_modules
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    core = modules["picamera2.picamera2"]
    get_result = core.Job.get_result

    def make_frame_then_wait(job, timeout=None):
        manager.make_frame()
        return get_result(job, timeout)

    monkeypatch.setattr(core.Job, "get_result", make_frame_then_wait)
    monkeypatch.setattr(core, "DmaAllocator", sensor.Allocator)
    monkeypatch.setattr(picamera, "_modes", {})
    monkeypatch.setattr(picamera, "DEVICES", tmp_path)
    manager.cameras.clear()

    def attach(model="imx708"):
        manager.cameras.append(sensor.Camera(model))
        return manager.cameras[-1]

    return attach

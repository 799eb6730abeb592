"""Choosing the camera through the API, with a phone's app on loopback."""

import io
import json
import shutil
from contextlib import closing
from pathlib import Path

import PIL.Image
import pytest

from companion.store.camera import load_camera
from companion.table import camera_choice
from companion.table.camera_choice import CameraChoice
from tests.hardware.phone import PhoneApp
from tests.waiting import wait_for
from tests.web.party import Party


@pytest.fixture(autouse=True)
def _one_webcam(monkeypatch):
    monkeypatch.setattr(camera_choice, "list_cameras", lambda: {"webcam:Desk": "Desk"})


@pytest.fixture
def party(home):
    with closing(Party(home, CameraChoice(home, "none"))) as party:
        yield party


def stream_of(app, password="hunter2"):
    address = app.address("http").replace("ann:hunter2@", "")
    return {"camera": "stream", "address": address, "user": "ann", "password": password}


def level_seen(owner):
    picture = owner.get("/api/camera/picture.jpg")
    return picture.status_code == 200 and PIL.Image.open(io.BytesIO(picture.data)).getpixel((5, 5))[0]


def test_the_camera_changes_with_no_restart_and_is_kept_but_never_shown(party, home, caplog):
    owner = party.phone("owner", adult=True)
    with closing(PhoneApp()) as first, closing(PhoneApp()) as second:
        second.level = 200
        told = [owner.post("/api/camera", stream_of(first, "hunter3")).json]
        wait_for(lambda: "name and password" in owner.view["camera"]["message"])
        for app in (first, second):
            told += owner.view, owner.post("/api/camera", stream_of(app)).json
            wait_for(lambda app=app: abs(level_seen(owner) - app.level) < 5)
        assert told[-1] == {
            "cameras": [{"name": "webcam:Desk", "label": "Desk"}],
            "chosen": "stream",
            "given": True,
        }
        assert [secret for secret in ("hunter", "127.0.0.1") if secret in f"{told} {caplog.text}"] == []
        assert (home / "camera.json").stat().st_mode & 0o077 == 0
        with closing(CameraChoice(home).opener()) as after_restart:
            assert after_restart.read().image.mean() > 190

        connections = second.connections
        owner.send("change_settings", mains_hz=60)
        wait_for(lambda: second.connections > connections)
        owner.post("/api/camera", {"camera": "none"})
        wait_for(lambda: owner.view["camera"]["state"] == "none")
    assert (level_seen(owner), CameraChoice(home).opener) == (False, None)


def test_a_page_can_name_no_file_and_a_refusal_repeats_nothing(party, home, tmp_path):
    owner, film = party.phone("owner"), tmp_path / "secret.mp4"
    film.touch()
    addresses = [str(film), film.as_uri(), f"concat:{film}", "rtsp:/secret", "http://a:secret/", "http://", 7]
    addresses += ["http://127.0.0.1/secret\r\nHost: x", "http://127.0.0.1/" + "secret" * 200]
    for wanted in [{"camera": str(film)}, {}, *({"camera": "stream", "address": each} for each in addresses)]:
        answer = owner.post("/api/camera", wanted)
        assert (answer.status_code in (400, 404), "secret" in answer.text) == (True, False), wanted
    assert not (home / "camera.json").exists()


def test_only_the_owner_chooses_and_only_as_an_adult_sees(party):
    player, owner = party.phone(adult=True), party.phone("owner")
    refused = [player.get("/api/camera"), player.post("/api/camera", {"camera": "none"})]
    refused += [owner.get("/api/camera/picture.jpg"), owner.get("/api/camera/aim")]
    refused += [owner.post("/api/camera/bundle"), owner.post("/api/lesson/batches?camera")]
    assert [answer.status_code for answer in refused] == [403] * 6


@pytest.mark.parametrize(
    "text", ['{"camera": "rtsp://a:secret', json.dumps({"format": 2, "camera": "secret"})]
)
def test_a_choice_that_cannot_be_read_is_reported_and_opens_no_other_camera(home, text):
    home.mkdir()
    (home / "camera.json").write_text(text)
    with closing(Party(home, CameraChoice(home))) as party:
        message = wait_for(lambda: party.view["camera"]["message"])
    assert message == "camera.json is damaged, or from a newer release: choose the camera again"


def test_version_1_of_the_choice_opens(home):
    shutil.copytree(Path(__file__).parents[1] / "formats/camera-1", home)
    assert load_camera(home) == "webcam:HD Pro Webcam C920"

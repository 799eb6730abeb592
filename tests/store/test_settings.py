import os
from contextlib import closing

import pytest

from companion.errors import BadInputError
from companion.store.settings import Settings, change_settings, load_settings, settings_file
from companion.table import camera_choice
from tests.table.rig import Rig


def write(home, content):
    home.mkdir(exist_ok=True)
    settings_file(home).write_bytes(content)


def test_changes_are_kept_with_a_version(home):
    assert load_settings(home) == Settings()
    change_settings(home, sounds="fouls")
    change_settings(home, foul_delay=2)
    assert load_settings(home) == Settings(sounds="fouls", foul_delay=2)
    assert settings_file(home).read_text().startswith("format = 1\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_typed_on_windows_reads_like_a_clean_one(home, encoding):
    write(home, 'format = "1"\r\nSounds =\u00a0"Off "\r\nfoul-delay = 0.5\r\n'.encode(encoding))
    assert load_settings(home) == Settings(sounds="off", foul_delay=0.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2", "format 2"),
        ("sounds = 3", "sounds must be"),
        ("sound = 1", "no setting"),
        ("=", "line 1"),
        ("sounds = 'off'\nSounds = 'all'", "given twice"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep lists"),
        pytest.param("sounds" + ".a" * 20_000 + " = 1", "nested too deeply", id="deep keys"),
    ],
)
def test_a_bad_file_is_named_and_never_overwritten(home, text, cause):
    write(home, text.encode())
    with pytest.raises(BadInputError, match=rf"settings\.toml: .*{cause}"):
        change_settings(home, sounds="off")
    assert settings_file(home).read_text() == text


def test_the_table_notices_two_changes_within_one_tick_of_the_clock(home):
    with closing(Rig(home)) as rig:
        for delay in (2, 3):
            change_settings(home, foul_delay=delay)
            os.utime(settings_file(home), (1, 1))
            rig.step(None)
            assert rig.room.settings.foul_delay == delay


def test_the_camera_keeps_the_last_good_mains_frequency(home, monkeypatch):
    change_settings(home, mains_hz=60)
    write(home, b"=")
    monkeypatch.setattr(camera_choice, "open_camera", lambda name, read_picture, mains_hz: mains_hz)
    assert camera_choice.CameraChoice(home).opener() == 60


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_change_keeps_the_owners_comments_and_spelling(home, encoding):
    typed = "# For the café\nSounds = 'all'  # the baby sleeps\n\nfoul-delay = 2 # Gran is slow\n# The end"
    write(home, typed.replace("\n", "\r\n").encode(encoding))
    change_settings(home, sounds="off", mains_hz=60)
    assert settings_file(home).read_text("utf-8").startswith(typed.replace("all", "off") + "\n")
    assert load_settings(home) == Settings(sounds="off", foul_delay=2, mains_hz=60)


@pytest.mark.parametrize("running", [True, False])
def test_the_pages_changes_outlast_the_mending_of_a_typo(home, running):
    mended = "# Mine\nhide_adult_games = false\nsounds = 'fouls'\nfoul_delay = 3\n"
    with closing(Rig(home)) as rig:
        rig.send("change_settings", foul_delay=2)
        write(home, mended.replace("= 3", "3").encode())
        rig.step(None)
        rig.send("change_settings", hide_adult_games=True)
        rig.send("change_settings", mains_hz=60)
        write(home, mended.encode())
        rig.step(None) if running else rig.restart()
        assert rig.room.settings == Settings(sounds="fouls", foul_delay=3, hide_adult_games=True, mains_hz=60)
        assert settings_file(home).read_text().startswith(mended.replace("false", "true"))

        write(home, mended.encode())
        rig.step(None)
        assert "shows the adult game again" in rig.view["notices"][-1]["text"]

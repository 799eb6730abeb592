"""The "this was wrong" bundle."""

import io
import json
import zipfile

import numpy as np

from companion.games.nobs.watching import WatchedGame
from companion.simulator.tabletop import Tabletop
from companion.table import bundle
from companion.table.bundle import FrameRing
from hardware.sources import open_source
from tests.field.tables import CARDS, END, ROW, SIZE, WRONG, conditions, deck
from vision.observer import Observer
from vision.pictures import read_picture


def record(ring, picture_at, frames):
    observer = Observer()  # watching for nothing: the bundle does not depend on cards
    for frame in frames:
        observer.observe(picture := picture_at(frame / 10), frame / 10)
        ring.add(picture, frame / 10, observer.changed_at)
        ring._compressor.submit(int).result()  # a real camera leaves time for this between frames


def listing(ring):
    return json.loads(zipfile.ZipFile(io.BytesIO(ring.bundle())).read("bundle.json"))["frames"]


def test_a_bundle_replays_the_board_and_the_foul(tmp_path):
    scene, ring = Tabletop(deck().pictures, conditions(), size=SIZE), FrameRing()
    for column, card in enumerate(ROW[:3]):
        scene.put(card, (column, 0), 0)
    scene.rest_hand((1, 0), 0)
    record(ring, scene.frame, range(20))
    scene.lay(WRONG, END, 0)
    record(ring, scene.frame, range(20, 40))
    scene.lift(END)
    record(ring, scene.frame, range(40, 52))
    (tmp_path / "wrong.zip").write_bytes(ring.bundle())

    source, events = open_source(str(tmp_path / "wrong.zip"), read_picture), []
    game = WatchedGame(CARDS, deck().references())
    for frame in iter(source.read, None):
        events += [(report.fields["id"], report.fields.get("legal")) for report in game.see(frame)]
    source.close()
    assert events == [*((card, True) for card in ROW[:3]), (WRONG, False), (WRONG, None)]


def test_a_still_table_is_kept_once():
    scene, ring = Tabletop({}, conditions("noisy"), size=SIZE), FrameRing()
    record(ring, scene.frame, range(200))
    assert len({frame["file"] for frame in listing(ring)}) == 2  # the first frame, and the latest


def test_a_restless_table_stays_within_the_limits(monkeypatch):
    cloth, ring = np.random.default_rng(0).integers(0, 128, (90, 160, 3), np.uint8), FrameRing()

    def restless(time):
        picture, left = cloth.copy(), 30 * (round(time) % 5)
        picture[30:60, left : left + 30] = 255
        return picture

    record(ring, restless, range(0, 2000, 10))
    assert bundle.KEPT_SECONDS <= listing(ring)[-1]["time"] < bundle.KEPT_SECONDS + 3
    monkeypatch.setattr(bundle, "KEPT_BYTES", 100_000)
    record(ring, restless, range(2000, 2020, 10))
    assert len(ring.bundle()) < 150_000


def test_times_never_run_backwards_when_the_source_starts_again():
    scene, ring = Tabletop({}, conditions(), size=SIZE), FrameRing()
    record(ring, scene.frame, [*range(50, 60), *range(10)])
    times = [frame["time"] for frame in listing(ring)]
    assert times == sorted(times)

"""`companion hands`: follow the arms in a recording or under a camera, with no deck."""

from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from companion.cli.options import echo_json, json_option
from companion.errors import BadInputError
from companion.games.nobjects.pictures import SIDE, Picture, within_limits
from companion.games.nobjects.sketch import RoundSketch
from hardware.frames import Frame
from hardware.sources import open_source
from vision import weights
from vision.hand_events import HandEvents, annotated
from vision.pictures import read_picture

CODECS = {".mp4": "mp4v", ".avi": "MJPG"}
MARGIN = 60  # pixels round a drawing
FILM_RATE = 10  # frames a second, for a source that has no second frame to time


@click.command("hands")
@click.argument("source")
@click.option(
    "--annotate",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILM",
    help="Write an .mp4 or .avi with each hand marked.",
)
@click.option(
    "--drawing",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PNG",
    help="Write what a round of Nobjects would replay.",
)
@json_option
def command(source: str, annotate: Path | None, drawing: Path | None, as_json: bool) -> None:
    """Report fingertips, and where each arm came from and paused.

    SOURCE is camera, webcam:N, a video, or a folder of stills.
    """
    if annotate and annotate.suffix.lower() not in CODECS:
        raise BadInputError(f"{annotate}: the annotated film must be an .mp4 or an .avi")
    if annotate and annotate.resolve() == Path(source).resolve():
        raise BadInputError(f"{annotate}: the annotated film would replace the recording")
    if drawing and drawing.suffix.lower() != ".png":
        raise BadInputError(f"{drawing}: the drawing must be a .png")
    sketch = RoundSketch()
    events = HandEvents(sketch.see)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        frames = iter(stack.enter_context(closing(open_source(source, read_picture))).read, None)
        film = stack.enter_context(closing(_AnnotatedFilm(annotate))) if annotate else None
        weights.provide()
        for frame in frames:
            found = events.see(frame.image, frame.index, frame.time, frame.small)
            _echo(found, as_json)
            if film:
                film.add(Frame(frame.index, frame.time, annotated(frame.image, events.hands)))
    _echo(events.finish(), as_json)
    if drawing:
        _write_drawing(drawing, within_limits(sketch.pictures()))


def _write_drawing(path: Path, pictures: list[Picture]) -> None:
    if not pictures:
        click.echo(f"No drawing was seen, so {path} was not written.", err=True)
        return
    sheets = [np.full((SIDE + 2 * MARGIN,) * 2, 255, np.uint8) for _ in pictures]
    for sheet, picture in zip(sheets, pictures, strict=True):
        for stroke in sorted(picture, key=lambda each: each["strength"]):
            points, ink = np.array(stroke["points"], np.int32) + MARGIN, 255 * (1 - stroke["strength"])
            cv2.polylines(sheet, [points], False, (ink,), MARGIN // 4, cv2.LINE_AA)
    path.write_bytes(cv2.imencode(".png", np.hstack(sheets))[1].tobytes())


def _echo(events: list[dict[str, Any]], as_json: bool) -> None:
    for event in events:
        if as_json:
            echo_json(event)
        elif event["event"] == "reach":
            first, last = event["frames"]
            pauses = ", ".join(map(str, event["pauses"]))
            click.echo(
                f"frames {first:5} to {last:5}  from the {event['side']}{pauses and f', pausing at {pauses}'}"
            )


class _AnnotatedFilm:
    """Holds back the first frame, since the second gives the rate."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._first: Frame | None = None
        self._writer: cv2.VideoWriter | None = None

    def add(self, frame: Frame) -> None:
        if self._first is None:
            self._first = frame
            return
        gap = frame.time - self._first.time
        self._writer = self._writer or self._open(self._first, 1 / gap if gap > 0 else FILM_RATE)
        self._writer.write(cv2.resize(frame.image, self._first.image.shape[1::-1]))

    def close(self) -> None:
        if self._first:
            (self._writer or self._open(self._first, FILM_RATE)).release()

    def _open(self, first: Frame, rate: float) -> cv2.VideoWriter:
        self._path.write_bytes(b"")  # OpenCV would not say why it cannot
        codec = cv2.VideoWriter.fourcc(*CODECS[self._path.suffix.lower()])
        writer = cv2.VideoWriter(str(self._path), codec, round(rate, 2), first.image.shape[1::-1])
        if not writer.isOpened():
            raise BadInputError(f"{self._path}: this OpenCV cannot write that kind of film")
        writer.write(first.image)
        return writer

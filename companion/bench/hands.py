"""Scores labelled films of hands: `companion bench DIR`."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from time import thread_time
from typing import Any

import cv2
import numpy as np

from companion.bench.drawing import found_in
from companion.decks.references import load_references
from companion.errors import BadInputError
from companion.simulator.decks import make_deck
from hardware.frames import Frame
from hardware.sources import open_source
from vision.hand_events import Event, HandEvents
from vision.observer import Observer, WatchedDeck, Watchlist
from vision.pictures import read_picture
from vision.scene.thumbnails import Mask, grown, thumbnail
from vision.sightings import PileVisit, View

TRUTH, TAKES = "truth.json", "draws.json"
TAKE_SECONDS = 0.4  # between a take and its label
SKIN = np.array([40, 133, 85]), np.array([255, 165, 130])  # Y, Cr, Cb
FINGER_PIXELS = 5  # of a thumbnail: anything thinner is a die's edge

Labels = dict[str, Any]
Films = dict[Path, Labels]


def holds(folder: Path) -> bool:
    return bool(_read(folder)) or (folder / TAKES).exists()


def report(folder: Path) -> Iterator[str]:
    for score, films in _read(folder):
        yield from score(films)
        yield found_in(films)
    for film in sorted(folder.glob("*.mp4")) if (folder / TAKES).exists() else ():
        yield _takes(film)


def _read(folder: Path) -> list[tuple[Callable[[Films], Iterator[str]], Films]]:
    kinds = {"reaches": _reaches, "tips": _fingertips, "no_hand": _never_clear}
    try:
        films = {folder / name: labels for name, labels in json.loads((folder / TRUTH).read_bytes()).items()}
        return [
            (score, films)
            for key, score in kinds.items()
            if films and all(key in each for each in films.values())
        ]
    except (OSError, ValueError, AttributeError, TypeError):
        return []


def _frames(path: Path) -> Iterator[Frame]:
    with closing(open_source(str(path), read_picture)) as source:
        yield from iter(source.read, None)


def _follow(path: Path, counts: Counter[str]) -> tuple[list[Event], list[Event]]:
    """A film's hands, and its reaches."""
    follower, events = HandEvents(), []
    for frame in _frames(path):
        started = thread_time()
        events += follower.see(frame.image, frame.index, frame.time)
        counts.update(frames=1, microseconds=round(1e6 * (thread_time() - started)))
    events += follower.finish()
    return [each for each in events if each["event"] == "hand"], [
        each for each in events if each["event"] == "reach"
    ]


def _cost(counts: Counter[str]) -> str:
    return f"  all but decoding: {counts['microseconds'] / 1000 / counts['frames']:.1f} ms a frame"


def _reaches(films: Films) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for path, labels in films.items():
        hands, reaches = _follow(path, counts)
        unpaired = [each for each in reaches if each["frames"][1] >= labels.get("score_from_frame", 0)]
        counts["pointing"] += sum(each["pose"] == "point" for each in hands)
        for true in labels["reaches"]:
            counts["true"] += 1
            seen = max(unpaired, key=lambda each: _overlap(each, true), default=None)
            if seen and _overlap(seen, true) > 0:
                unpaired.remove(seen)
                counts.update(found=1, side=seen["side"] == true["seat"])
                for spot in (true[key] for key in ("picks_up_at", "puts_down_at") if key in true):
                    near = any(math.dist(spot, pause) <= labels["square"] for pause in seen["pauses"])
                    counts.update(spots=1, paused=near)
        counts["false"] += len(unpaired)
    yield "Reaches: {side} of {true} with the right side, {found} found, {false} false".format_map(counts)
    yield f"  pauses within a square of where a piece was moved: {counts['paused']} of {counts['spots']}"
    yield f"  frames in which a hand was said to point: {counts['pointing']}"
    yield _cost(counts)


def _overlap(one: Labels, other: Labels) -> int:
    return int(min(one["frames"][1], other["frames"][1]) - max(one["frames"][0], other["frames"][0]))


def _fingertips(films: Films) -> Iterator[str]:
    counts: Counter[str] = Counter()
    each_film = []
    for path, labels in films.items():
        hands, right = _follow(path, counts)[0], 0
        for frame, tip in labels["tips"].items():
            seen = [each for each in hands if each["frame"] == int(frame)]
            near = [each for each in seen if math.dist(each["tip"], tip) <= labels["finger_width"]]
            right += bool(near)
            counts.update(
                others=len(seen) - len(near), pointing=any(each["pose"] == "point" for each in near)
            )
        counts.update(right=right, tips=len(labels["tips"]))
        each_film.append(f"{path.stem} {right}/{len(labels['tips'])}")
    yield f"Fingertips: {counts['right']} of {counts['tips']} within a finger's width"
    yield f"  {', '.join(each_film)}"
    yield f"  {counts['pointing']} were said to point; {counts['others']} tips elsewhere in those frames"
    yield _cost(counts)


def _takes(film: Path) -> str:
    """Visits to the pile that were more likely draws than not, against the frames in which a card left it."""
    try:
        frames = list(map(int, json.loads(film.with_name(TAKES).read_bytes())["takes_at_frames"]))
    except (ValueError, KeyError, TypeError) as error:
        raise BadInputError(f"{film.with_name(TAKES)}: it needs a list of takes_at_frames") from error
    observer, seen, true = Observer(), [], []
    observer.watch(
        Watchlist(WatchedDeck(film, 0, partial(load_references, film.parent / "deck")), hands=True)
    )
    for frame in _frames(film):
        true += [frame.time] * (frame.index in frames)
        visits = (each for each in observer.observe(frame.image, frame.time) if isinstance(each, PileVisit))
        seen += [each.time for each in visits if each.took > 1 / 2]
    found = sum(any(abs(time - each) < TAKE_SECONDS for each in seen) for time in true)
    return f"Takes from the pile in {film}: {found} of {len(frames)}, {len(seen) - found} false"


def _never_clear(films: Films) -> Iterator[str]:
    """Whether a hand is ever taken for still, clear table. Only this score uses skin colour."""
    counts: Counter[str] = Counter()
    deck = WatchedDeck("made up", 0, make_deck().references)
    for path, labels in films.items():
        counts.update(_clear_frames(path, labels, deck))
    yield f"Hands: part of the hand judged still and clear in {counts['wrong']} of {counts['hand']} frames"
    yield f"  ({counts['not located']} more frames have too little hand in them to locate)"
    yield f"  spells without a hand in which the table came clear: {counts['cleared']} of {counts['spells']}"
    yield f"  frames in which a card was reported: {counts['phantom']}"


def _clear_frames(path: Path, labels: Labels, deck: WatchedDeck) -> Counter[str]:
    counts: Counter[str] = Counter()
    observer, seen = Observer(), []
    observer.watch(Watchlist(deck))
    for frame in _frames(path):
        found = observer.observe(frame.image, frame.time)
        counts["phantom"] += any(isinstance(each, View) and each.cards for each in found)
        skin = cv2.inRange(cv2.cvtColor(thumbnail(frame.image), cv2.COLOR_BGR2YCrCb), *SKIN) // 255
        assert observer.scene
        seen.append(
            (skin, grown(observer.scene.visibility.covered, 2) | 1 - observer.scene.motion.still_for(0.1, 2))
        )
    empty = [index for first, last in labels["no_hand"] for index in range(first, last + 1)]
    furniture = grown(np.max([seen[index][0] for index in empty], axis=0), 2)
    for skin, blocked in (each for first, last in labels["hand"] for each in seen[first : last + 1]):
        hand = _hand(skin, furniture)
        counts["hand" if hand.any() else "not located"] += 1
        counts["wrong"] += bool((hand > blocked).any())
    # Dice roll on after the hand has gone, so a spell counts only if it lasts.
    for first, last in (spell for spell in labels["no_hand"] if spell[1] - spell[0] >= 15):
        counts["spells"] += 1
        counts["cleared"] += any(blocked.mean() < 0.05 for _, blocked in seen[first : last + 1])
    return counts


def _hand(skin: Mask, furniture: Mask) -> Mask:
    return cv2.morphologyEx(skin & (1 - furniture), cv2.MORPH_OPEN, np.ones((FINGER_PIXELS,) * 2))

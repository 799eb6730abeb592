"""Scores `companion watch` on labelled films: `companion bench DIR`."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from time import thread_time
from typing import Any, NamedTuple

from companion.bench.baseline import beside_sift, sift_pass
from companion.decks.deck import Deck, load_deck
from companion.decks.references import references_of
from companion.errors import BadInputError
from companion.games.nobs.reports import report_summary
from companion.games.nobs.watching import WatchedGame
from hardware.sources import open_source
from vision.pictures import read_picture

DECK = "deck"  # without this folder, the films are of the built-in deck
ABOUT_CARDS = ("placed", "removed", "unsure")
WINDOW_SECONDS = 1.0  # a verdict further than this from the hand leaving is not that event's

Event = dict[str, Any]
Gist = tuple[object, ...]


class _Truth(NamedTuple):
    events: list[tuple[int, Gist]]  # what happened to cards, by frame
    players: list[str]
    summary: Event


def holds(folder: Path) -> bool:
    return bool(_films(folder))


def report(folder: Path) -> Iterator[str]:
    deck = load_deck(folder / DECK if (folder / DECK).exists() else None)
    for film in _films(folder):
        truth = _read_truth(film.with_suffix(".json"), deck)
        yield from _score(film, deck, truth)
        if truth.players:  # as on a Pi that cannot keep up
            yield from _score(film, deck, truth, step=2)


def _films(folder: Path) -> list[Path]:
    return [film for film in sorted(folder.glob("*.mp4")) if film.with_suffix(".json").exists()]


def _score(film: Path, deck: Deck, truth: _Truth, step: int = 1) -> Iterator[str]:
    references = references_of(deck)
    game = WatchedGame(deck.cards, references, truth.players)
    events: list[tuple[int, Event]] = []
    times, costs = [], {}
    with closing(open_source(str(film), read_picture)) as source:
        for frame in iter(source.read, None):
            times.append(frame.time)
            if frame.index % step == 0:
                started = thread_time()
                events += [(frame.index, report.fields) for report in game.see(frame)]
                costs[frame.index] = thread_time() - started
    seen = [(index, _gist(event, deck)) for index, event in events if event["event"] in ABOUT_CARDS]
    delays = _pair_off(truth.events, seen, times)
    others = len(seen) - len(delays)
    name = film.stem.capitalize() + ", every other frame" * (step > 1)
    yield f"{name}: {len(delays)}/{len(truth.events)} events right, {others} others"
    if truth.summary:
        summary = report_summary(game.host.match).fields
        wrong = [field for field, value in truth.summary.items() if summary.get(field) != value]
        questions = sum(event["event"] == "asked" for _, event in events)
        yield f"  wrong in the summary: {', '.join(wrong) or 'nothing'}; questions: {questions}"
    if warnings := [
        f"{event['why']} at frame {index}" for index, event in events if event["event"] == "blind"
    ]:
        yield f"  warnings: {', '.join(warnings)}"
    if delays:
        usual, latest = 1000 * median(delays), 1000 * max(delays)
        yield f"  verdict after the hand has left the picture: median {usual:.0f} ms, latest {latest:.0f} ms"
        sift, total = sift_pass(references, frame.image), sum(costs.values())
        yield f"  all but decoding, an event: {beside_sift(total / len(delays), sift)}"
        slowest = max((cost for index, cost in costs.items() if index > seen[0][0]), default=0)
        mean = f"{1000 * total / len(costs):.1f} ms, 1/{sift * len(costs) / total:.0f} of a pass"
        yield f"  a frame: {mean}; the slowest after the first card, {slowest / sift:.2f} of a pass"


def _read_truth(path: Path, deck: Deck) -> _Truth:
    try:
        truth = json.loads(path.read_bytes())
        truth = truth if isinstance(truth, dict) else {"events": truth}
        of_cards = [each for each in truth["events"] if each["event"] in ABOUT_CARDS]
        events = [(int(each["frame"]), _gist(each, deck)) for each in of_cards]
        return _Truth(events, list(truth.get("players", ())), dict(truth.get("summary", ())))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BadInputError(f"{path}: not a list of this deck's events ({error})") from error


def _gist(event: Event, deck: Deck) -> Gist:
    """What must match: cards that mean the same are interchangeable."""
    cards = {card.id: card for card in deck.cards}
    if event["event"] == "placed":
        meaning = cards[event["id"]].meaning(event["rotation"])
        reasons = [sorted(event["reasons"])] if "reasons" in event else []  # not every label has them
        return tuple(event["cell"]), meaning, event["legal"], *reasons
    return tuple(event["cell"]), event["event"], event["id"] and cards[event["id"]].family


def _pair_off(truth: list[tuple[int, Gist]], seen: list[tuple[int, Gist]], times: list[float]) -> list[float]:
    """The delay of each true event that was reported."""
    delays, unpaired = [], list(seen)
    for true_frame, gist in truth:
        for frame, other in unpaired:
            delay = times[frame] - times[min(true_frame, len(times) - 1)]
            if other[: len(gist)] == gist and abs(delay) <= WINDOW_SECONDS:
                delays.append(delay)
                unpaired.remove((frame, other))
                break
    return delays

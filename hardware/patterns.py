"""How each state, event, die face and seat number looks and sounds."""

from dataclasses import dataclass
from itertools import cycle, islice
from math import inf

from hardware.signals import TUMBLE_SECONDS, Cue, Light

GREEN, AMBER, RED = "green", "amber", "red"
LAMPS = (GREEN, AMBER, RED)
PIPS = ("top_left", "top_right", "middle_left", "centre", "middle_right", "bottom_left", "bottom_right")


@dataclass(frozen=True)
class Step:
    seconds: float
    lit: tuple[str, ...] = ()
    hertz: int = 0  # 0 is silence.


Pattern = tuple[Step, ...]

# Piezo discs are loudest between 1 and 4 kHz, so tunes sit high.
_BUZZ, _C6, _E6, _G6, _C7, _E7, _G7 = 620, 1047, 1319, 1568, 2093, 2637, 3136
_CLICK_SECONDS = 0.008
_GAP_SECONDS = 0.05


def _blink(on: float, off: float, *lit: str) -> Pattern:
    return Step(on, lit), Step(off)


def _tune(lamps: list[tuple[str, ...]], *notes: tuple[int, float]) -> Pattern:
    """The gaps keep a tune's rhythm on an active buzzer, which has only one pitch."""
    steps: list[Step] = []
    for lit, (hertz, seconds) in zip(cycle(lamps), notes):
        steps += [Step(seconds, lit, hertz), Step(_GAP_SECONDS)]
    return tuple(steps)


# Each repeats until the state changes.
LIGHTS: dict[Light, Pattern] = {
    Light.OFF: (Step(inf),),
    Light.BOOTING: _blink(0.25, 0.25, AMBER),
    Light.READY: _blink(0.3, 3.7, GREEN),
    Light.LEGAL: (Step(inf, (GREEN,)),),
    Light.FOUL: (Step(inf, (RED,)),),
    Light.UNSURE: (Step(inf, (AMBER,)),),
    Light.ASKING: (Step(0.5, (AMBER, GREEN)), Step(0.5, (AMBER,))),
    Light.BLIND: (*_blink(0.12, 0.12, AMBER), *_blink(0.12, 0.5, AMBER)),
    Light.PAUSED: _blink(1.0, 2.0, AMBER),
    Light.CAMERA_FAULT: (Step(0.75, (AMBER,)), Step(0.75, (RED,))),
    Light.SHUTTING_DOWN: (Step(inf, LAMPS),),
}

_BOTH = (GREEN, AMBER)
CUES: dict[Cue, Pattern] = {
    Cue.PRESS: (Step(_CLICK_SECONDS / 2, (AMBER,), _G7), Step(0.1, (AMBER,))),
    Cue.LEGAL: (Step(_CLICK_SECONDS, (), _E7), Step(0.08), Step(0.2, (GREEN,))),
    Cue.FOUL: (Step(0.6, (RED,), _BUZZ),),
    Cue.UNSURE: _tune([(AMBER,)], (_C6, 0.05), (_E6, 0.12)),
    Cue.ASK: _tune([(AMBER,), (AMBER,), _BOTH], (_E6, 0.06), (_E6, 0.06), (_C7, 0.3)),
    Cue.UNDO: _tune([(AMBER,), (GREEN,)], (_G6, 0.12), (_C6, 0.05)),
    Cue.SKIP: (Step(0.06, (GREEN,), _G6), Step(0.35), Step(0.06, (GREEN,), _G7), Step(_GAP_SECONDS)),
    Cue.REVERSE: _tune([(GREEN,), (AMBER,)], (_C6, 0.15), (_G6, 0.04), (_C7, 0.04), (_G6, 0.04), (_C6, 0.15)),
    Cue.ALL_DRAW: _tune([_BOTH], *((hertz, 0.03) for hertz in (_G7, _E7, _C7, _G6, _E6, _C6))),
    Cue.EDGE: _tune([(AMBER,)], (_E7, 0.2), (_C7, 0.2), (_E7, 0.2), (_C7, 0.2)),
    Cue.WARNING: _tune([(AMBER,)], (_C7, 0.06), (_C7, 0.06), (_C7, 0.06)),
    Cue.FANFARE: _tune([(GREEN,)], (_C6, 0.06), (_E6, 0.06), (_G6, 0.06), (_C7, 0.25)),
    Cue.TROMBONE: _tune([(AMBER,), _BOTH], (_G6, 0.18), (_E6, 0.18), (_C6, 0.35)),
    Cue.POINT: _tune([(GREEN,)], (_G6, 0.06), (_E7, 0.25)),
    Cue.WIN: _tune(
        [(GREEN,), (AMBER,), _BOTH],
        *((hertz, 0.1) for hertz in (_C6, _E6, _G6)),
        (_C7, 0.25),
        (_G6, 0.1),
        (_C7, 0.5),
    ),
    Cue.TICK: (Step(0.025, (AMBER,), _C7), Step(0.05, (AMBER,))),
    Cue.TIME_UP: _tune([(RED, AMBER)], (_C7, 0.3), (_C7, 0.3), (_C7, 0.7)),
    Cue.ADMITTED: _tune([_BOTH], (_C6, 0.25), (_G6, 0.06), (_C7, 0.06)),
    Cue.REFUSED: _tune([(RED,)], (_BUZZ, 0.07), (_BUZZ, 0.07)),
}

# These cut in, since a late one would point at the wrong card or second.
URGENT = frozenset({Cue.FOUL, Cue.TIME_UP})
AUDIBLE: dict[str, frozenset[Cue]] = {
    "all": frozenset(Cue),
    "fouls": frozenset({Cue.FOUL, Cue.TICK, Cue.TIME_UP}),
    "off": frozenset(),
}

# While a button is held towards shutting down or admitting an owner.
HOLDING = _blink(0.2, 0.2, *LAMPS)

_CORNERS = ("top_left", "top_right", "bottom_left", "bottom_right")
FACES: dict[int, tuple[str, ...]] = {
    1: ("centre",),
    2: ("top_right", "bottom_left"),
    3: ("top_right", "centre", "bottom_left"),
    4: _CORNERS,
    5: (*_CORNERS, "centre"),
    6: (*_CORNERS, "middle_left", "middle_right"),
}
# Eight is seven, and the centre once more.
SEATS: dict[int, Pattern] = {
    **{face: (Step(inf, pips),) for face, pips in FACES.items()},
    7: (Step(inf, PIPS),),
    8: (Step(0.3, PIPS), Step(0.3, FACES[6])),
}
# What a menu can show too: nothing, and seven with two or three pips blinking for nine or ten.
NUMBERS: dict[int, Pattern] = {
    0: (Step(inf),),
    **SEATS,
    9: (Step(0.3, PIPS), Step(0.3, FACES[5])),
    10: (Step(0.3, PIPS), Step(0.3, FACES[4])),
}
_TUMBLE_ORDER = (3, 6, 2, 4, 1, 5)
_TUMBLE_SHARES = (2, 2, 3, 3, 4, 5, 7, 10)  # A die slows as it rolls.


def die_pattern(face: int | None, tumble: bool) -> Pattern:
    if face is None:
        return (Step(inf),)
    if not tumble:
        return (Step(inf, FACES[face]),)
    steps: list[Step] = []
    others = islice(cycle(other for other in _TUMBLE_ORDER if other != face), len(_TUMBLE_SHARES))
    for other, share in zip(others, _TUMBLE_SHARES, strict=True):
        seconds = TUMBLE_SECONDS * share / sum(_TUMBLE_SHARES)
        steps += [Step(_CLICK_SECONDS, FACES[other], _G6), Step(seconds - _CLICK_SECONDS, FACES[other])]
    return (*steps, Step(2 * _CLICK_SECONDS, FACES[face], _G7), Step(inf, FACES[face]))

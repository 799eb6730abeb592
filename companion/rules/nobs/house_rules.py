"""The options of a game of Nobs, all off by default."""

from dataclasses import dataclass

from companion.rules import log

LONGEST_TURN_SECONDS = 3600
_SWITCHES = ("balls-may-join", "draw-until-head", "play-out-the-pile", "blue-balls", "penalty-card")
OPTIONS = (*_SWITCHES, "turn-seconds")


@dataclass(frozen=True)
class HouseRules:
    balls_may_join: bool = False
    draw_until_head: bool = False
    play_out_the_pile: bool = False
    blue_balls: bool = False
    penalty_card: bool = False
    turn_seconds: int = 0  # only sounds the buzzer

    @classmethod
    def from_header(cls, header: log.Line) -> "HouseRules":
        options = log.read_options(header, OPTIONS)
        return cls(
            **{name.replace("-", "_"): log.read_flag(options, name) for name in _SWITCHES},
            turn_seconds=log.read_number(options, "turn-seconds", 0, LONGEST_TURN_SECONDS, default=0),
        )

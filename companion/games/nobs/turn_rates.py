"""How often things happen at a table, as the turn filter supposes.

The defaults are first guesses. `python -m devtools.fit_turns` writes the fitted rates to a file.
"""

import json
from dataclasses import dataclass
from pathlib import Path

FITTED_FILE = Path(__file__).with_name("turn_rates.json")


@dataclass(frozen=True)
class Rates:
    # The chance that one card of a hand fits nowhere
    misfit: float = 0.7
    misfit_after_pass: float = 0.78  # where somebody else has just been unable to play
    # The chance that the player in turn cannot play
    passes_again: float = 0.7  # on the same board as their last pass
    passes_on_last_card: float = 0.8
    finishes: float = 0.1  # of cards that are not a player's last: they finish a nob
    # What happens at the pile. The first three are where a table starts, and are then learnt from it.
    missed_draw: float = 0.1  # of draws, with the pile in view
    idle_visit: float = 0.15  # of all that is seen: a visit that takes no card
    handed_over: float = 0.1  # of draws: somebody else's arm takes the card
    hesitates: float = 0.3  # of idle visits: by the player in turn
    draws_late: float = 0.15  # of cards owed: play goes on first
    took_trust: float = 0.8  # the share of a visit's log odds that is believed
    stray_arm: float = 0.04  # of reaches: they point anywhere


FITTED = Rates(**json.loads(FITTED_FILE.read_bytes()))

"""Turns the measurements of a fit into "is this a card?" and a confidence in its name.

Two things must hold for a card to be sure: it looks like its picture at every spot, and it does not look
like its nearest rival where the two differ. Beating the rivals is not enough, as the deck may lack the card.
"""

import math

import numpy as np

from vision.cards.comparison import Fit
from vision.cards.lighting import Lighting

Evidence = dict[str, float]

NAMED = 0.5  # the confidence from which a card is more likely right than not
SURE = 0.9  # the confidence from which a foul may be called on it

# Floral and checked cloths reach a score of 0.8 against simple art, but their line work stays under 0.55.
CARD_DETAIL = 0.62
CARD_CONTRAST = 0.3  # below it is a ghost: wood grain, or print showing through paper
# The lamp's reflection fades a card but keeps its lines, so where those fit exactly, less contrast will do.
EXACT_DETAIL, GLARED_CONTRAST = 0.9, 0.2

LEAST_SCORE, FAIR_SCORE = 0.6, 0.72  # under the first lies bare table; a card under a pawn lies between
IN_PICTURE = (0.7, 0.94)  # the share of a card for a name, and for certainty: the rest may hold a connector
SURE_LEAN = 0.4  # an even blend of two colours leans by up to 0.36
STRANGE = 3.6  # times what the cards around fall short by: glare or a token stays under it
DEEP_BLUR = 0.5  # of the finest detail lost, as by a blur of a twentieth of a side: small marks go with it

# Three judges must all pass a card. Each weighs some of the evidence into log odds.
# Fitted by `python -m devtools.card_weights`.
WEIGHTS = {
    "drawing": {
        "line": -5.8,
        "usual line": 2.8,
        "alone": -7.5,
        "blur": -3.6,
        "lead": 0.8,
        "spacing": 4.4,
        "constant": 12.7,
    },
    "marks": {"mark": -4.9, "usual mark": 1.9, "alone": -3.2, "blur": -2.7, "constant": 6.5},
    "colours": {
        "hue": -2.4,
        "usual hue": 2.6,
        "shortfall": -5.0,
        "usual shortfall": 4.5,
        "unlit": 2.6,
        "unlit spacing": 12.5,
        "constant": 8.2,
    },
}


def is_card(fit: Fit) -> bool:
    """Whether the art alone proves that a card lies here."""
    least_contrast = GLARED_CONTRAST if fit.detail >= EXACT_DETAIL else CARD_CONTRAST
    return fit.detail >= CARD_DETAIL and fit.score >= LEAST_SCORE and fit.contrast >= least_contrast


def strangeness(score: float, lighting: Lighting) -> float:
    """How many times further from a perfect score this is than the cards around are."""
    return (1.02 - score) / (1.02 - lighting.usual_score)


def evidence_of(fit: Fit, lighting: Lighting, lead: float, spacing: float) -> Evidence:
    """`lead` is the score's over the nearest rival's, and `spacing` is the deck's. A poor fit has none."""
    if fit.score < LEAST_SCORE:
        return {}
    return {
        **fit.flaws._asdict(),
        **{f"usual {name}": flaw for name, flaw in lighting.usual_flaws._asdict().items()},
        "alone": not lighting.known,
        "unlit": not lighting.knows_colours,
        "lead": math.log(min(max(lead, 0), 0.3) + 0.02),
        "spacing": math.log(spacing),
        "unlit spacing": math.log(spacing) * (not lighting.knows_colours),
        "constant": 1,
    }


def likeness(fit: Fit, lighting: Lighting, evidence: Evidence) -> float:
    """The confidence that the cell shows this picture, and not one that the deck lacks."""
    if not evidence:
        return 0
    odds = (sum(weight * evidence[term] for term, weight in judge.items()) for judge in WEIGHTS.values())
    drawing, marks, colours = map(_chance, odds)
    # A card that otherwise fits as its neighbours do keeps its name: the spot may be a thumb. But a thumb
    # spoils the lines too, so the same drawing in another colour is another card.
    recoloured = lighting.knows_colours and colours < NAMED < drawing
    ordinary = not recoloured and is_card(fit) and strangeness(fit.score, lighting) < STRANGE
    like = max(drawing * marks * colours, NAMED if ordinary else 0)
    blur = evidence["usual blur" if lighting.known else "blur"]
    half_seen = blur > DEEP_BLUR or (fit.score < FAIR_SCORE and not fit.plain)
    return NAMED if like > NAMED and (half_seen or fit.mirrored) else like


def certainty(like: float, lean: float, in_picture: float, only_turn_in_doubt: bool) -> float:
    """The weakest of the kinds of evidence."""
    decided = _chance(math.log(SURE / (1 - SURE)) * lean * abs(lean) / SURE_LEAN**2)
    seen = float(np.interp(in_picture, (0, *IN_PICTURE, 1), (0, NAMED, SURE, 1)))
    return min(like, max(decided, NAMED if only_turn_in_doubt else 0), seen)


def _chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2

"""Turns the measurements of a fit into "is this a card?" and a confidence in its name."""

from vision.cards.comparison import Fit
from vision.cards.lighting import Lighting

NAMED = 0.5  # the confidence from which a card is more likely right than not
SURE = 0.9  # the confidence from which a foul may be called on it

# Floral and checked cloths reach a score of 0.8 against simple art, but their line work stays under 0.55.
CARD_DETAIL, CARD_SCORE = 0.62, 0.6
CARD_CONTRAST = 0.3  # below it is a ghost: wood grain, or print showing through paper

# Each pair is where a measurement allows a name, and where it allows certainty.
SCORE = (0.6, 0.78)
# What is left unexplained, against the cards around. A card that is not in the deck leaves over four
# times as much; glare or a shadow's edge up to three.
STRANGENESS = (3.6, 2.5)
STAIN_AGAINST_USUAL = (8.0, 6.0)
# A card this far ahead of every rival is itself, however damaged. An unknown one has no clear favourite.
LEAD = (2.5, 3.3)
RUNAWAY_LEAD = (4.0, 6.0)  # so far ahead that it does not matter where the rival differs
LEAN = (0.03, 0.5)
EDGE = (0.002, 0.3)  # (lead - 1) x lean: a small difference, such as an icon, must be seen the more cleanly
STAIN = 0.55  # another colour on a connector stains by 0.7 or more
IN_PICTURE = (0.6, 0.94)  # the share of the card; the rest may hold the connector that matters


def is_card(fit: Fit) -> bool:
    """Whether the art alone proves that a card lies here."""
    return fit.detail >= CARD_DETAIL and fit.score >= CARD_SCORE and fit.contrast >= CARD_CONTRAST


def strangeness(score: float, lighting: Lighting) -> float:
    return (1.02 - score) / (1.02 - lighting.usual_score)


def confidence(fit: Fit, lighting: Lighting, in_picture: float, only_turn_in_doubt: bool) -> float:
    """The weakest of several kinds of evidence, each graded on the scale of NAMED and SURE."""
    ordinary = min(
        _grade(strangeness(fit.score, lighting), STRANGENESS),
        max(
            _grade(fit.stain / (lighting.usual_stain + 0.05), STAIN_AGAINST_USUAL), 0 if lighting.known else 1
        ),
    )
    unrivalled = min(_grade(fit.lead, LEAD), _grade(fit.lean, (0.5, 0.55)))
    decided = min(_grade(fit.lean, LEAN), _grade((fit.lead - 1) * fit.lean, EDGE))
    decided = max(decided, _grade(fit.lead, RUNAWAY_LEAD))
    stain = max(STAIN * (2 if fit.lead > RUNAWAY_LEAD[1] else 1), 2 * lighting.usual_stain)
    return min(
        _grade(fit.score, SCORE),
        max(ordinary, unrivalled),
        max(decided, NAMED) if only_turn_in_doubt else decided,
        max(_grade(fit.stain, (3 * stain, stain)), NAMED),  # a token or a thumb leaves a card its name
        max(_grade(fit.detail, (0, CARD_DETAIL)), NAMED),
        _grade(in_picture, IN_PICTURE) if in_picture < 1 else 1,
    )


def _grade(value: float, marks: tuple[float, float]) -> float:
    """NAMED at the first mark and SURE at the second, tending to 1 beyond and to 0 before."""
    progress = (value - marks[0]) / (marks[1] - marks[0])
    if progress > 1:
        return 1 - (1 - SURE) / progress**4
    return max(NAMED + progress * (SURE - NAMED), 0)

"""Concept cards and their three decks."""

from dataclasses import dataclass
from enum import StrEnum

CONCEPTS_PER_CARD = 6


class Level(StrEnum):
    EASY = "easy"
    HARD = "hard"
    CHALLENGING = "challenging"


@dataclass(frozen=True)
class ConceptCard:
    id: str
    level: Level
    concepts: tuple[str, ...]  # one for each face of the die

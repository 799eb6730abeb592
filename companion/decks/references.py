"""A deck's pictures, as vision wants them."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from companion.decks.deck import BUILT_IN_FOLDER, PICTURE_SUFFIXES, Deck, find_manifest, load_deck
from companion.decks.manifest import MAX_CARDS
from companion.errors import BadInputError
from vision.errors import PictureError
from vision.pictures import read_picture
from vision.sightings import Image, Reference

BACK_ID = "(back)"
MAX_SIDE = 256  # pixels kept of a picture: twice what a camera sees of a card, and 500 still fit a Pi
MIN_SIDE = 16
MAX_ASPECT = 1.25  # a sloppy crop is squared up; anything longer is not one card


def load_references(folder: Path | None) -> list[Reference]:
    """The pictures of a deck folder, of a bare folder of pictures, or of the built-in deck for None."""
    folder = folder or BUILT_IN_FOLDER
    if find_manifest(folder):
        return references_of(load_deck(folder))
    return list(_bare_references(folder))


def references_of(deck: Deck) -> list[Reference]:
    references = []
    for card in deck.cards:
        meanings = card.meaning(0), card.meaning(90), card.meaning(180), card.meaning(270)
        for path in deck.pictures[card.id]:
            references.append(Reference(card.id, read_card_picture(path, f"card {card.id}"), meanings))
    if deck.back:
        references.append(Reference(BACK_ID, read_card_picture(deck.back, "the back"), ignored=True))
    return references


def read_card_picture(path: Path, label: str) -> Image:
    """The square picture of a card. `label` says which card in errors."""
    try:
        image = read_picture(path)
    except PictureError as error:
        raise BadInputError(f"{error} ({label})") from error
    return squared(image, f"{path} ({label})")


def squared(image: Image, source: str) -> Image:
    height, width = image.shape[:2]
    short, long = sorted((height, width))
    if short < MIN_SIDE or long > MAX_ASPECT * short:
        raise BadInputError(
            f"{source}: {width} x {height} pixels, but a card's picture is square and at least {MIN_SIDE} wide"
        )
    side = min(short, MAX_SIDE)
    return image if long == side else cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)


def _bare_references(folder: Path) -> Iterator[Reference]:
    paths = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")
    )
    if not paths:
        raise BadInputError(f"{folder}: no deck.toml and no pictures of cards in this folder")
    if len(paths) > MAX_CARDS:
        raise BadInputError(f"{folder}: {len(paths)} pictures, but the limit is {MAX_CARDS}")
    for path in paths:
        yield Reference(path.stem, read_card_picture(path, f"card {path.stem}"))

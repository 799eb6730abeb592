"""A deck's pictures, as vision wants them."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from companion.decks.deck import BUILT_IN_FOLDER, PICTURE_SUFFIXES, Deck, find_manifest, load_deck
from companion.decks.manifest import MAX_CARDS, DeckError
from companion.errors import BadInputError
from companion.rules.nobs.cards import Card
from vision.errors import PictureError
from vision.pictures import decode_picture, read_picture
from vision.sightings import Image, Reference

BACK_ID = "(back)"
MAX_SIDE = 256  # pixels kept of a picture: twice what a camera sees of a card
MIN_SIDE = 16
MAX_ASPECT = 1.25  # a sloppy crop is squared up; anything longer is not one card
_STORED_SIDE = 1024
_STORED_BYTES = 600_000


def load_references(folder: Path | None) -> list[Reference]:
    """The pictures of a deck folder, of a bare folder of pictures, or of the built-in deck for None."""
    folder = folder or BUILT_IN_FOLDER
    if find_manifest(folder):
        return references_of(load_deck(folder))
    return list(_bare_references(folder))


def references_of(deck: Deck) -> list[Reference]:
    """Raises DeckError, with every picture that cannot be read."""
    references, problems = [], []
    pictures = [(card, path) for card in deck.cards for path in deck.pictures[card.id]]
    for card, path in [*pictures, *([(None, deck.back)] if deck.back else [])]:
        try:
            references.append(_reference(card, path))
        except BadInputError as error:
            problems.append(str(error))
    if problems:
        raise DeckError(problems)
    return references


def read_card_picture(path: Path, label: str, largest: int = MAX_SIDE) -> Image:
    """The square picture of a card. `label` says which card in errors."""
    return _shrunk(_read(path, label), largest)


def storable_file(path: Path, label: str) -> bytes:
    """A card's picture, checked, as a PNG or JPEG small enough to send to phones."""
    image = _read(path, label)
    return _storable(path.read_bytes() if path.stat().st_size <= _STORED_BYTES else b"", image)


def storable_picture(data: bytes, name: str) -> bytes:
    """As `storable_file`, for a picture that is not in a file."""
    try:
        return _storable(data, _square(decode_picture(data, name, _STORED_SIDE), name))
    except PictureError as error:
        raise BadInputError(str(error)) from error


def _storable(original: bytes, image: Image) -> bytes:
    """The original if it will do, so that exporting and importing a deck changes nothing."""
    is_small = len(original) <= _STORED_BYTES and max(image.shape) < _STORED_SIDE
    if is_small and original.startswith((b"\x89PNG", b"\xff\xd8")):
        return original
    return cv2.imencode(".jpg", _shrunk(image, 2 * MAX_SIDE), [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


def _reference(card: Card | None, path: Path) -> Reference:
    if card is None:
        return Reference(BACK_ID, read_card_picture(path, "the back"), ignored=True)
    meanings = card.meaning(0), card.meaning(90), card.meaning(180), card.meaning(270)
    return Reference(card.id, read_card_picture(path, f"card {card.id}"), meanings)


def _shrunk(image: Image, largest: int) -> Image:
    side = min(*image.shape[:2], largest)
    return cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)


def _read(path: Path, label: str) -> Image:
    try:
        return _square(read_picture(path, _STORED_SIDE), str(path))
    except PictureError as error:
        raise BadInputError(f"{error} ({label})") from error


def _square(image: Image, name: str) -> Image:
    short, long = sorted(image.shape[:2])
    if long > MAX_ASPECT * short:
        raise PictureError(f"{name}: the picture is not square")
    if short < MIN_SIDE:
        raise PictureError(f"{name}: the picture is under {MIN_SIDE} pixels wide")
    return image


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

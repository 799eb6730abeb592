"""Redraw the built-in deck from the card list."""

from companion.decks.art.pictures import save_built_in_deck
from companion.decks.deck import BUILT_IN_FOLDER

save_built_in_deck(BUILT_IN_FOLDER)
print(f"Drew the built-in deck in {BUILT_IN_FOLDER}")

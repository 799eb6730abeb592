"""Redraw the built-in deck from the card list."""

from companion.decks.deck import BUILT_IN_FOLDER
from devtools.art.pictures import save_built_in_deck

save_built_in_deck(BUILT_IN_FOLDER)
print(f"Drew the built-in deck in {BUILT_IN_FOLDER}")

"""The built-in deck's card list and the code that draws it. `python -m devtools.art` redraws it."""

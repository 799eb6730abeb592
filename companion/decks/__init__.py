"""Nobs decks as folders of pictures."""

"""Cameras, pins, and patterns of light and sound. No games."""

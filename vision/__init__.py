"""Pixels: hands, grid, identity, rotation and dice. No rules."""

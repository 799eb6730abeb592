"""The rules of Nobjects."""

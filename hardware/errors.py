"""Kept free of the device libraries, so that catching these costs no start-up time."""


class HardwareError(Exception):
    """A device, or its description, that cannot be used. The message names it and the cause."""

"""The error that the command line and the page show as one plain sentence."""


class BadInputError(ValueError):
    """A file or value that cannot be used. The message names it and the cause."""

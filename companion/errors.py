"""The error that the command line and the page show as one plain sentence."""


class BadInputError(ValueError):
    """A file or value that cannot be used. The message names it and the cause."""

    def __init__(self, message: object, **details: object) -> None:
        """`details` are for a page that can offer a way on."""
        super().__init__(message)
        self.details = details

class InputError(Exception):
    """Something the user can mend. The message names the file, the place and the remedy."""

    def __init__(self, message: str, usage: str = "") -> None:
        super().__init__(message)
        self.usage = usage  # the command-line options for the remedy, which mean nothing in the window

    @property
    def with_usage(self) -> str:
        return f"{self} {self.usage}".rstrip()


class Cancelled(Exception):
    """The caller asked a long job to stop."""

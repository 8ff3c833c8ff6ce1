class InputError(Exception):
    """Something the user can mend. The message names the file, the place and the remedy."""


class Cancelled(Exception):
    """The caller asked a long job to stop."""

"""Writing a file so that a crash or a full disk leaves it whole, or as it was."""

import os
import secrets
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    if path.is_char_device() or path.is_fifo():
        path.write_bytes(content)  # renaming would put a plain file in the place of /dev/stdout
        return
    target = Path(os.path.realpath(path))
    unfinished = target.parent / f".{secrets.token_hex(6)}.part"
    try:
        with unfinished.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # the name that the user knows
    finally:
        unfinished.unlink(missing_ok=True)


def remove_unfinished(folder: Path) -> None:
    """What a kill in mid-write left behind. Only for a folder that is fluxhop's own, while nothing writes to it."""
    for unfinished in folder.glob(".*.part"):
        unfinished.unlink(missing_ok=True)

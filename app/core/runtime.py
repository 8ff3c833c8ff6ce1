"""Settings for the numerical libraries, which read them from the environment as they load."""

import os

SETTINGS = {
    # Threads that spin while they wait make an analysis ten times slower whenever another program is busy.
    "GOMP_SPINCOUNT": "2000",
    "OPENBLAS_NUM_THREADS": "1",
    # oneDNN keeps code for each of the last 1,024 shapes that it met: 200 MB for a record that keeps growing.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32",
}


def tune_libraries() -> None:
    """Before numpy and torch are imported. The user's own settings stand."""
    for name, value in SETTINGS.items():
        os.environ.setdefault(name, value)

import os
from pathlib import Path

import pytest

from app.core.runtime import tune_libraries

tune_libraries()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def shared():
    """Other people's records and logger exports, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "records").is_dir():
        pytest.skip("the third-party records are not beside this checkout")
    return folder


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    """Tests never touch the user's own settings, logs or surveys."""
    from app.core.paths import USER

    home = tmp_path_factory.mktemp("user")
    for kind in ("config", "data", "log", "cache"):
        monkeypatch.setattr(type(USER), f"user_{kind}_dir", str(home))
        monkeypatch.setenv(f"XDG_{'STATE' if kind == 'log' else kind.upper()}_HOME", str(home))

"""Where bundled files and the user's own files live."""

from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
# A wheel carries both folders inside the package; a checkout has them beside it.
_BUNDLE = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
MODELS = _BUNDLE / "models"
RESOURCES = _BUNDLE / "resources"

USER = platformdirs.PlatformDirs("fluxhop", appauthor=False, ensure_exists=True)

"""Run fluxhop from a clone, with only Python installed.

python packaging/launch.py --demo    any arguments go to `fluxhop`
python packaging/launch.py --test    the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
STAMP = ENVIRONMENT / "fluxhop-installed"
SIZE_NOTICE = """Installing fluxhop into .venv, once. It takes about 2 GB.
On Linux, pip's usual torch adds several GB of CUDA that fluxhop does not need: the README says how to avoid it."""


def install() -> None:
    """Again whenever the requirements change or the clone moves."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    print(SIZE_NOTICE, file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", ENVIRONMENT], stdout=sys.stderr):
        sys.exit("Python could not make .venv. On Debian or Ubuntu, install the package python3-venv.")
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # Relative paths, since pip reads brackets and spaces in an absolute one as part of the requirement.
    if subprocess.call([*pip, "-c", CONSTRAINTS.relative_to(ROOT), "-e", ".[test]"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed: see pip's message above. It needs a network connection and disk space.")
    STAMP.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before anything checks the version)
        sys.exit(f"fluxhop needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install()
    if arguments[:1] == ["--test"]:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    # -P: a folder named app in the user's working folder must not stand in for ours.
    return subprocess.call([PYTHON, "-P", "-m", "app", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

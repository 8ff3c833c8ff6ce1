"""The PyInstaller recipe: one folder, so that Qt stays replaceable and nothing is unpacked at each start."""

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent
ICON = None if sys.platform == "linux" else str(ROOT / "resources" / "icon.png")
NEVER_RUN = ("torch/bin/protoc", "torch/bin/test_", "torch/test/", "torch/include/")

found = Analysis(
    [str(HERE / "frozen.py")],
    pathex=[str(ROOT)],
    # These are imported by name: the commands and models, pandas' workbook reader, and reportlab's accelerator.
    hiddenimports=[*collect_submodules("app"), "python_calamine", "_rl_accel"],
    # The metadata hold the versions that a result records, and each package's licence.
    datas=[
        *((str(ROOT / name), name) for name in ("models", "resources")),
        *copy_metadata("fluxhop", recursive=True),
    ],
    excludes=["dask", "distributed", "mypy", "pytest", "tkinter"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
)
files = [file for file in found.binaries + found.datas if not Path(file[0]).as_posix().startswith(NEVER_RUN)]
modules = PYZ(found.pure)
# On Windows and macOS a program has either a console or none, so there are two.
consoles = {"fluxhop": True} if sys.platform == "linux" else {"fluxhop-window": False, "fluxhop": True}
programs = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=ICON)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, files, name="fluxhop")

shutil.copytree(HERE / "licences", Path(folder.name, "licences"))
shutil.copy(ROOT / "LICENSE", Path(folder.name, "licences"))
if sys.platform == "linux":
    shutil.copytree(HERE / "linux", folder.name, dirs_exist_ok=True)

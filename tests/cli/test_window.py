import os
import subprocess
import sys

import pytest

from app.cli.main import main
from app.cli.window import missing_libraries


def test_help_imports_nothing_heavy():
    code = "import sys, app.cli.main, app.cli.window; print({'numpy', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_without_a_display_there_is_one_message_and_no_abort():
    unset = ("DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in unset} | {"QT_QPA_PLATFORM": "xcb"}
    done = subprocess.run([sys.executable, "-m", "app"], env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert done.stderr.startswith("fluxhop: There is no display") and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("complaint", "packages"),
    [
        ("libEGL.so.1: cannot open shared object file: No such file or directory", "libegl1"),
        ("libglib-2.0.so.0: cannot open shared object file", "libglib2.0-0"),
        ("libdbus-1.so.3: cannot open shared object file", "libdbus-1-3"),
        (
            "libxcb-cursor.so.0 => not found\nlibc.so.6 => /lib/libc.so.6\nlibxkbcommon-x11.so.0 => not found",
            "libxcb-cursor0 libxkbcommon-x11-0",
        ),
    ],
)
def test_a_missing_library_names_its_package(complaint, packages):
    assert f"apt install {packages}." in missing_libraries(complaint)


def test_a_missing_file_is_refused_before_the_window_opens(tmp_path, capsys):
    assert main([str(tmp_path / "absent.csv")]) == 2
    assert "absent.csv" in capsys.readouterr().err

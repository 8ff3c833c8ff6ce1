import subprocess
import sys

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from app.ui.menus import MENUS
from app.ui.theme import DARK


def test_the_frame_needs_none_of_the_heavy_libraries():
    code = "import sys, app.ui.application; print({'numpy', 'pandas', 'pyqtgraph', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_menu_item_has_one_command_and_a_shortcut_of_its_own(user):
    for item in (item for groups in MENUS.values() for group in groups for item in group):
        assert sum(hasattr(group, item.name) for group in user.window.desk.groups) == 1, item.name
    keys = [
        key.toString()
        for action in user.window.menus.actions.values()
        for key in action.shortcuts()
        if not key.isEmpty()
    ]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.csv", b""),
        ("photo.csv", bytes(range(256)) * 8),
        ("untimed.csv", b"a,b\nx,y\n"),
        ("bad.fluxhop", b"text"),
    ],
)
def test_a_file_that_cannot_be_read_gets_a_message_that_names_it(user, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    user.drop(tmp_path / name)
    assert name in user.dismiss_message()
    assert user.window.welcome.isVisible()
    assert (tmp_path / name).read_bytes() == content


def test_two_plausible_flux_columns_are_asked_about(user, site):
    path = site.download(30)
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    path.write_text(
        "\n".join([f"{header},Heat flux 2 (W/m²)", *(f"{row},{row.split(',')[1]}1" for row in rows)]), "utf-8"
    )
    user.drop(path)
    assert not user.dialog.import_button.isEnabled()
    user.dialog.reject()
    assert not user.session.is_open


def test_another_loggers_file_becomes_the_position_that_the_user_says(user, site):
    user.drop(site.download(30))
    other = site.download(54, "other.csv")
    other.write_text(other.read_text(encoding="utf-8").replace("Heat flux", "Flux"), encoding="utf-8")
    user.drop(other)
    user.click(user.dialog.ok)
    user.click(user.dialog.import_button)
    assert [(e.verdict, e.detail) for e in user.workspace.positions.entries[1:]] == [
        ("wait", "Plate 1"),
        ("move", "Plate 2"),
    ]
    user.choose("remove_position")
    assert len(user.workspace.positions.entries) == 2
    user.click(user.workspace.notice.button)
    assert user.banner.title.text() == "The plate can move"


def test_units_and_colours_apply_at_once_and_are_remembered(user, site):
    user.drop(site.download(54))
    user.choose("imperial")
    user.choose("dark")
    assert user.banner.unit.text() == "Btu/(h·ft²·°F)"
    assert float(user.banner.u.text().removeprefix("U = ")) == pytest.approx(site.U[0] / 5.678, rel=0.1)
    assert user.window.minimumSizeHint().width() < 1366 and user.window.minimumSizeHint().height() < 700
    user.quit()
    user.start()
    assert user.window.look == DARK and user.window.menus.actions["imperial"].isChecked()


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("export_workbook", "out.xlsx", b"PK"),
        ("export_table", "out.csv", b"\xef\xbb\xbf"),
        ("export_json", "out.json", b"{"),
        ("export_trace", "out.csv", b"time,t_in"),
        ("export_plots", "out.png", b"\x89PNG"),
    ],
)
def test_exports(user, site, tmp_path, command, name, start):
    user.drop(site.download(30))
    user.will_pick(tmp_path / name)
    user.choose(command)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert user.workspace.notice.text.text().startswith("Wrote")


@pytest.mark.parametrize("unit", [" (W/m²)", ""])
def test_a_loggers_second_plate_is_offered_a_position(user, site, unit):
    path = site.download(54)
    table = pd.read_csv(path).rename(columns={"Heat flux (W/m²)": f"HF1{unit}"})
    table.assign(**{f"HF2{unit}": table[f"HF1{unit}"] / 2, "Solar (W/m²)": 0.5}).to_csv(path, index=False)
    user.drop(path)
    user.dialog.banner.findChild(QComboBox).activated.emit(0)
    user.click(user.dialog.import_button)
    assert "HF2" in user.workspace.notice.text.text()
    user.click(user.workspace.notice.button)
    indoor = user.dialog.fields.probes.columns["t_in"]
    indoor.setCurrentIndex(indoor.findText("Indoor", Qt.MatchFlag.MatchStartsWith))
    user.click(user.dialog.ok)
    first, second = (result.analysis.record.q for result in user.session.results.values())
    assert second == pytest.approx(first / 2)
    user.drop(path)
    assert user.workspace.notice.text.text() == "There are no new readings in logger.csv."


def test_a_position_without_its_indoor_probe_says_so_in_the_windows_words(user, site):
    user.drop(site.download(54))
    user.choose("move_plate")
    user.click(user.dialog.ok)
    assert user.banner.reason.text().startswith("It has no indoor temperature yet.")
    user.click(user.banner.buttons.shown[1])
    assert user.dialog.probes.columns["t_in"].isVisible()
    user.dialog.reject()

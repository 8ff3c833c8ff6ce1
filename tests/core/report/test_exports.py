import errno
import os
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from PIL import Image

from app.core.errors import InputError
from app.core.report import exports
from app.core.report.output import file_stem
from tests.reports import AWKWARD, with_position
from tests.walls import BRICK_U, brick_wall

NAMES = (AWKWARD, "=1+1", "{=1+1}", "<r><t>x</t></r>", "@SUM(A1);=2")


def renamed(survey, names=NAMES):
    for number, name in enumerate(names):
        survey = with_position(survey, number, name=name)
    return survey


def test_csv_keeps_the_kinds_of_u_in_columns_of_their_own(survey, results, tmp_path):
    exports.write_csv(survey, results, tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv", index_col="position")
    filled = table[["u_measured", "u_model_assisted", "u_provisional"]].stack().dropna()
    assert list(filled.index) == [("Whole", "u_measured"), ("Hopped", "u_model_assisted"), ("Begun", "u_provisional")]
    assert filled.iloc[0] == pytest.approx(BRICK_U, rel=0.05)
    assert table.loc["Hopped", ["measured_hours", "virtual_hours"]].tolist() == [48, 48]


def test_csv_holds_no_formula(survey, results, tmp_path):
    exports.write_csv(renamed(survey), results, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert pd.read_csv(tmp_path / "out.csv").position.tolist() == [AWKWARD, "'=1+1", *NAMES[2:4], "'@SUM(A1);=2"]


def test_xlsx_holds_text_as_text_and_numbers_in_the_chosen_units(survey, results, tmp_path):
    exports.write_xlsx(renamed(survey), results, tmp_path / "out.xlsx", "imperial")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [cell.value.strip() for cell in book["Positions"]["A"][2:]] == list(NAMES)
    assert not [cell for sheet in book for row in sheet.rows for cell in row if cell.data_type == "f"]
    assert book["Positions"]["E3"].value == pytest.approx(BRICK_U / 5.678, rel=0.05)
    hopped, wall = book.worksheets[3], brick_wall(4)
    time, t_in, _, measured, virtual, *_ = (cell.value for cell in hopped[3])
    assert (time, virtual) == (wall.start, None)
    assert (t_in, measured) == pytest.approx((wall.t_in[0] * 1.8 + 32, wall.q[0] / 3.1546), rel=1e-4)
    measured, virtual = hopped[hopped.max_row][3:5]
    assert measured.value is None and virtual.value > 0 and virtual.font.italic and not hopped["D3"].font.italic


def test_plots_name_the_position_and_its_standing(survey, results, tmp_path):
    survey, hopped = with_position(survey, 1, name=AWKWARD), survey.positions[1].id
    for name in ("plot.svg", "plot.PNG"):
        exports.write_plot(survey, results, hopped, tmp_path / name)
    words = [text.strip() for text in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()]
    assert AWKWARD in words and any("not an ISO 9869-1 measurement" in text for text in words)
    with Image.open(tmp_path / "plot.PNG") as picture:
        colours = {colour for _, colour in picture.convert("RGB").getcolors(10**6)}
    assert {(0x10, 0x29, 0x4A), (0xE0, 0x7B, 0x12)} <= colours
    with pytest.raises(InputError, match="PNG or SVG"):
        exports.write_plot(survey, results, hopped, tmp_path / "plot.jpg")


def test_names_become_safe_and_distinct_file_names(survey, results, tmp_path):
    survey = renamed(survey, ("../../up", "CON", "con", "墙" * 300, "/\\:*"))
    paths = exports.write_each(survey, results, tmp_path / "traces", "csv")
    assert [path.name for path in paths] == ["01-up.csv", "02-CON.csv", "03-con.csv", f"04-{'墙' * 40}.csv"]
    assert sorted((tmp_path / "traces").iterdir()) == paths
    assert file_stem(survey, survey.positions[4].id) == "05"


def test_a_logger_file_is_never_overwritten_even_if_renamed_and_grown(survey, results, tmp_path):
    grown = survey.loggers[0].downloads[0].content + b"more"
    for name, content in (("Whole.csv", b"a new download"), ("renamed.csv", grown)):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match="logger files"):
            exports.write_csv(survey, results, tmp_path / name)
        assert (tmp_path / name).read_bytes() == content


def test_a_full_disk_leaves_the_earlier_export(survey, results, tmp_path, monkeypatch):
    path = tmp_path / "out.json"
    exports.write_json(survey, results, path)
    before = path.read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"out\.json cannot be written: No space"):
        exports.write_json(replace(survey, title="Other"), results, path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before

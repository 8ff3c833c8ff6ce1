import hashlib
import io
import re
from dataclasses import replace

import pandas as pd
import pypdfium2
import pytest
from PIL import Image

from app.core.errors import Cancelled, InputError
from app.core.progress import Progress
from app.core.quality.edits import Edits, Exclusion
from app.core.record import Span
from app.core.report.pdf import write_pdf
from app.core.settings import Settings
from app.core.survey import editing
from app.core.survey.model import Photo, Survey
from app.core.survey.results import analyse_survey
from tests.reports import AWKWARD, pages_of, with_position
from tests.walls import BRICK_U


@pytest.fixture(scope="module")
def pages(survey, results, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.pdf"
    write_pdf(survey, results, path)
    return pages_of(path)


@pytest.fixture
def single(survey):
    for position in survey.positions[1:]:
        survey = editing.remove(survey, position.id)
    return survey


@pytest.fixture
def report(results, tmp_path):
    def pages(survey, units="si"):
        write_pdf(survey, analyse_survey(survey, results), tmp_path / "report.pdf", units)
        return pages_of(tmp_path / "report.pdf")

    return pages


def chapter(pages, name):
    return " ".join(page for page in pages if f"Mill House {name} Written" in page)


def test_the_first_page_gives_each_u_with_its_interval_and_standing(pages):
    rows = re.findall(r"(\w+) North wall · air temperatures (\(?)([\d.]+)\)? ([\d.]+) to ([\d.]+) ([\w-]+)", pages[0])
    standings = [(name, bracket, standing) for name, bracket, *_, standing in rows]
    assert standings == [("Whole", "", "Measured"), ("Hopped", "", "Model-assisted"), ("Begun", "(", "Provisional")]
    for _, _, u, low, high, _ in rows[:2]:
        assert float(low) < BRICK_U < float(high) and float(u) == pytest.approx(BRICK_U, rel=0.05)
    assert pages[0].count("No result") == 2
    mean = re.search(
        r"North wall ([\d.]+) .* 1 measured to ISO 9869-1, 1 model-assisted", pages[0].split("Elements")[1]
    )
    assert float(mean[1]) == pytest.approx((float(rows[0][2]) + float(rows[1][2])) / 2, abs=0.01)
    assert "Siân Ŵyn Surveyor Signature Date" in pages[0]


def test_only_a_complete_measurement_is_called_one(pages):
    assert "Measured to ISO 9869-1" in chapter(pages, "Whole")
    for name in ("Hopped", "Begun"):
        assert "Measured to ISO" not in chapter(pages, name)
        assert "every figure here is provisional" in chapter(pages, name)
    assert "not an ISO 9869-1 measurement" in chapter(pages, "Hopped")
    assert "certified" not in " ".join(pages).lower() and "simulated" not in " ".join(pages).lower()


def test_a_faulty_position_shows_no_u_anywhere(pages):
    assert "No U-value" in chapter(pages, "Reversed")
    assert "W/(m²·K)" not in chapter(pages, "Reversed")


def test_hours_and_the_origins_of_the_uncertainty_are_apart(pages):
    hopped = chapter(pages, "Hopped")
    assert "48.0 h measured; 48.0 h virtual" in hopped
    assert re.search(r"The model alone [\d.]+ to [\d.]+ .* The instruments alone .* ±\d+ % Both together", hopped)


def test_every_method_and_check_is_there(pages, results, survey):
    analysis = results[survey.positions[0].id].analysis
    checks = [*analysis.iso.checks, *(check for method in analysis.iso.methods for check in method.checks)]
    for part in (*analysis.iso.methods, *checks, *analysis.calibration.checks):
        assert part.title in chapter(pages, "Whole")


def test_page_numbers_and_hashes(pages, survey):
    for number, page in enumerate(pages, start=1):
        assert re.search(rf"Page {number} of {len(pages)}\b", page)
    listed = int(re.search(r"Hopped .*? 48 48 (\d+)", pages[0])[1])
    assert "Hopped North wall U =" in pages[listed - 1]
    for logger in survey.loggers:
        assert hashlib.sha256(logger.downloads[0].content).hexdigest() in pages[-1]


def test_exclusions_a_searched_window_and_simulation_are_disclosed(single, report):
    door = Exclusion(Span(pd.Timestamp("2026-01-06 10:00"), pd.Timestamp("2026-01-06 12:00")), AWKWARD)
    single = editing.set_settings(single, single.positions[0].id, Settings(edits=Edits((door,)), best_window=True))
    pages = report(replace(single, simulated=True))
    assert all("SIMULATED DATA" in page for page in pages)
    assert f"6 Jan 2026, 10:00 to 6 Jan 2026, 12:00 Excluded: flux {AWKWARD}" in " ".join(pages)
    assert "Left out 2.0 h" in pages[1]
    assert "The best window was searched for" in " ".join(pages)


def test_users_text_stays_text_and_none_of_it_is_lost(single, report):
    image = "<img src='missing.png'/>"
    single = with_position(single, 0, name=AWKWARD, fixing="tape " * 2000, notes=f"{image} 墙 \x07 {'z' * 900}")
    pages = report(replace(single, title=AWKWARD, client="long " * 400))
    whole = " ".join(pages)
    assert pages[0].count(AWKWARD) >= 1 and f"{AWKWARD} North wall" in whole
    assert f"{image} [U+5899] [U+0007]" in whole
    assert len(re.findall(r"\btape\b", whole)) == 2000
    assert sum(map(len, re.findall(r"\bz+\b", whole))) == 900


def test_photos_are_upright_and_a_damaged_one_is_named(single, report, tmp_path):
    turned, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6  # taken with the camera on its side
    Image.new("RGB", (400, 200), "red").save(turned, "JPEG", exif=exif)
    pages = report(replace(single, photos=(Photo("a.jpg", turned.getvalue(), "The gable"), Photo("b.jpg", b"junk"))))
    assert "The gable" in pages[0] and "b.jpg cannot be shown" in pages[0]
    with pypdfium2.PdfDocument(tmp_path / "report.pdf") as document:
        images = [item for page in document for item in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
        assert [image.get_px_size() for image in images] == [(200, 400)]  # the plots are not pictures


def test_imperial_units(single, report):
    u = re.search(r"U = ([\d.]+) Btu/\(h·ft²·°F\)", report(single, "imperial")[1])
    assert float(u[1]) == pytest.approx(BRICK_U / 5.678, rel=0.05)


def test_a_refused_or_cancelled_report_leaves_the_old_one(survey, results, tmp_path):
    path = tmp_path / "report.pdf"
    path.write_bytes(b"signed")
    with pytest.raises(InputError, match=r"changed since it was last analysed \(Whole\)"):
        write_pdf(with_position(survey, 0, temperatures="surface"), results, path)
    with pytest.raises(InputError, match="no positions"):
        write_pdf(Survey(), {}, path)
    with pytest.raises(Cancelled):
        write_pdf(survey, results, path, progress=Progress(cancelled=lambda: True))
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("report.pdf", b"signed")]

import pandas as pd
import pytest

from app.core.record import Record
from app.core.standards.assessment import assess
from app.core.standards.element import Element
from app.core.standards.layers import MassFactors
from app.core.standards.nights import NightHours, Site
from app.core.standards.response import fit_response, fittable_steps
from app.core.standards.storage import stored_heat_check


def record_of(path, temperatures="air", columns=("t_in", "t_out", "q"), **options):
    table = pd.read_csv(path, index_col=0, parse_dates=True, **options)[list(columns)]
    table = table.resample("10min", origin="start").mean()
    return Record(table.index[0], *table.to_numpy().T, temperatures)


@pytest.fixture
def solid_wall(shared):
    return record_of(shared / "records/ucl_owall_surface.csv", "surface")


def test_solid_wall_passes_the_usual_checks_but_stores_heat(solid_wall):
    iso = assess(solid_wall, Element())
    assert round(iso.average.r, 3) == 0.372
    assert [check.status for check in iso.checks] == ["passed", "passed", "passed", "failed"]
    assert not iso.passed
    assert round(stored_heat_check(solid_wall, MassFactors(147.5e3, 48.1e3)).value, 1) == 5.2


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("hours", [12, 24, 48])
def test_solid_wall_by_annex_b(solid_wall, hours, count):
    fit = fit_response(solid_wall, fittable_steps(solid_wall, 6 * hours), 6 * hours, count)
    assert 0.40 <= 1 / fit.response.steady <= 0.42


def test_u_value_kit(shared):
    record = record_of(shared / "loggers/heat_flux/u_value_kit.csv", columns=("T1", "T2", "Heat Flux"), sep=";")
    assert round(assess(record, Element()).average.u, 4) == 0.6026


@pytest.mark.parametrize("nights", [{"night": NightHours("21:00", "05:00")}, {"site": Site(47.87, 11.73, 1)}])
def test_sunlit_window(shared, nights):
    record = record_of(shared / "records/twin_exp2_living_south_window.csv")
    assert 1.1 < assess(record, Element(mass="light", **nights)).basis.u < 1.3
    assert assess(record, Element()).average.u is None

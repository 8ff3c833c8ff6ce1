from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app.core.errors import InputError
from app.core.standards.element import Element, SensorErrors
from app.core.standards.layers import Layer
from app.core.standards.materials import AIR_GAP, find_material, materials
from app.core.standards.nights import NightHours, Site

CONCRETE = Layer(0.135, 2.0, 2.2e6)


@pytest.mark.parametrize(
    ("layers", "u", "fi", "fe"),
    [
        ([(0.015, 0.5, 1.3e6), (0.22, 0.77, 1.45e6)], 2.059, 64.0, 69.8),
        ([(0.18, 1.8, 2.2e6), (0.12, 0.035, 3e4), (0.01, 0.8, 1.5e6)], 0.269, 359.6, 19.1),
        ([(0.0125, 0.25, 9e5), (0.08, 0.035, 3e4), (0.22, 0.77, 1.45e6)], 0.358, 12.5, 20.3),
        ([(0.02, 0.7, 1.4e6), (0.6, 1.4, 2.0e6)], 1.595, 260.6, 247.5),
    ],
)
def test_design_value_and_mass_factors(layers, u, fi, fe):
    element = Element(layers=tuple(Layer(*layer) for layer in layers))
    factors = element.mass_factors("air")
    assert element.design_u == pytest.approx(u, abs=5e-4)
    assert (factors.inner / 1e3, factors.outer / 1e3) == pytest.approx((fi, fe), abs=0.05)


def test_a_bare_slab_stores_a_third_and_a_sixth():
    factors = Element(layers=(CONCRETE,)).mass_factors("surface")
    assert (factors.inner, factors.outer) == pytest.approx((CONCRETE.capacity / 3, CONCRETE.capacity / 6))


def test_design_values_of_the_laboratory_walls():
    assert round(Element(layers=(CONCRETE,)).design_u, 2) == 4.21
    assert round(Element(layers=(CONCRETE, Layer(0.16, 0.035, 3e4))).design_u, 2) == 0.21
    assert Element(layers=(CONCRETE,), typed_design_u=3).design_u == 3


@pytest.mark.parametrize(
    ("element", "films"),
    [
        (Element(), 0.17),
        (Element(flow="upward"), 0.14),
        (Element(flow="downward"), 0.21),
        (Element(partition=True), 0.26),
    ],
)
def test_films_are_added_to_surface_temperatures_only(element, films):
    assert element.u_from_ratio(2.0, "surface") == pytest.approx(1 / (0.5 + films))
    assert element.u_from_ratio(2.0, "air") == 2.0


@pytest.mark.parametrize("ratio", [0.0, -1.0, np.nan, np.inf])
def test_no_u_from_an_impossible_ratio(ratio):
    assert Element().u_from_ratio(ratio, "surface") is None


def test_heavy_or_light():
    pane = (Layer(0.004, 1.0, 1.9e6),)
    assert Element(layers=pane).is_light
    assert not any(e.is_light for e in (Element(), Element(layers=(CONCRETE,)), Element(mass="heavy", layers=pane)))


def test_air_gap_resistance_follows_the_flow():
    gap = find_material(AIR_GAP)
    assert [gap.layer(0.05, flow).resistance for flow in ("horizontal", "downward")] == pytest.approx([0.18, 0.21])


def test_every_material_is_valid_and_names_its_source():
    assert Element(layers=tuple(material.layer(0.1, "upward") for material in materials())).design_u > 0
    assert all("recalled" in material.source for material in materials())


def test_typed_night_hours(by_day):
    record = by_day([1] * 3)
    hour = record.times.hour
    assert Element().night_steps(record) is None
    assert (Element(night=NightHours("21:00", "05:00")).night_steps(record) == ((hour >= 21) | (hour < 5))).all()
    assert (Element(night=NightHours("0:00", "06:00")).night_steps(record) == (hour < 6)).all()


@pytest.mark.parametrize(
    ("site", "noon", "first", "last"),
    [
        # Almanac sunset and sunrise: London 15:53 and 08:04, Sydney 20:05 and 05:41.
        (Site(51.51, -0.13, 0), "2025-12-21 12:00", "17:00", "07:50"),
        (Site(-33.87, 151.21, 11), "2025-12-21 12:00", "21:10", "05:30"),
        (Site(-33.87, 151.21, 0), "2025-12-21 12:00+11:00", "21:10", "05:30"),
    ],
)
def test_night_runs_from_an_hour_after_sunset_to_sunrise(by_day, site, noon, first, last):
    record = replace(by_day([1]), start=pd.Timestamp(noon))
    night = record.times[Element(site=site).night_steps(record)]
    assert (f"{night[0]:%H:%M}", f"{night[-1]:%H:%M}") == (first, last)


def test_polar_night_and_midnight_sun(by_day):
    record = by_day([1] * 3)
    assert Element(site=Site(80, 15, 1)).night_steps(record).mean() > 0.9
    assert not Element(site=Site(-80, 15, 1)).night_steps(record).any()


@pytest.mark.parametrize(
    "make",
    [
        lambda: NightHours("25:00", "05:00"),
        lambda: NightHours("05:00", "21:00"),
        lambda: NightHours("21:00", "21:00"),
        lambda: Site(91, 0),
        lambda: SensorErrors(np.nan),
        lambda: Element(typed_design_u=0),
        lambda: Element(layers=(Layer(0.1, 0, 1e6),)),
    ],
)
def test_impossible_values_are_refused(make):
    with pytest.raises(InputError):
        make()

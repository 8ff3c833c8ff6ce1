import argparse

import pytest

from app.cli.element import add_arguments, element_from
from app.core.errors import InputError
from app.core.standards.element import Element, SensorErrors
from app.core.standards.nights import NightHours, Site


def parse(*words):
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    assert "--night" in parser.format_help()
    return element_from(parser.parse_args(words))


def test_options_make_the_element():
    assert parse() == Element()
    assert parse("--night", "21:00-05:00") == Element(mass="light", night=NightHours("21:00", "05:00"))
    assert parse("--position", "-33.9", "-70.7", "-4", "--flow", "upward", "--flux-error", "3") == Element(
        mass="light", flow="upward", site=Site(-33.9, -70.7, -4), errors=SensorErrors(3)
    )
    assert parse("--design-u", "0.1", "--units", "imperial").design_u == pytest.approx(0.5678, abs=1e-4)


def test_layers_decide_heavy_or_light(tmp_path):
    (tmp_path / "wall.csv").write_text("material,thickness_mm\nGranite,500\n")
    assert not parse("--layers", str(tmp_path / "wall.csv"), "--night", "21:00-05:00").is_light


@pytest.mark.parametrize("night", ["", "21:00", "9pm-5am", "21:00-05:60"])
def test_a_mistyped_night_shows_the_form(night):
    with pytest.raises(InputError, match="21:00-05:00"):
        parse("--night", night)

import pytest

from app.core.units import format_value, from_si, to_si


@pytest.mark.parametrize(
    ("quantity", "si", "imperial"),
    [
        ("u", 5.678263, 1),
        ("r", 0.1761102, 1),
        ("q", 3.154591, 1),
        ("temperature", 20, 68),
        ("delta_t", 10, 18),
        ("thickness", 0.0254, 1),
        ("conductivity", 0.1442279, 1),
        ("heat_capacity", 67066.1, 1),
        ("capacity", 20441.7, 1),
    ],
)
def test_conversion(quantity, si, imperial):
    assert from_si(si, quantity, "imperial") == pytest.approx(imperial, rel=1e-5)
    assert to_si(imperial, quantity, "imperial") == pytest.approx(si, rel=1e-5)


def test_formatting():
    assert format_value(1.3934, "u") == "1.39 W/(m²·K)"
    assert format_value(-20.0, "temperature", "imperial") == "−4.0 °F"
    assert format_value(-0.01, "q") == "0.0 W/m²"
    assert format_value(None, "r") == "–"

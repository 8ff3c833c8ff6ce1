import numpy as np
import pytest

from app.core.simulation.conduction import Conduction, slice_layers
from app.core.simulation.elements import KINDS, draw_element
from app.core.standards.layers import RSE, RSI
from tests.walls import BRICK, DAY


def transfer_matrix(layers, period_s):
    """ISO 13786: temperature and flux on the far side, from those on the room's side."""
    matrix = np.array([[1, -RSI], [0, 1]], dtype=complex)
    for layer in layers:
        k = np.sqrt(2j * np.pi / period_s * layer.heat_capacity / layer.conductivity)
        cosh, sinh = np.cosh(k * layer.thickness), np.sinh(k * layer.thickness)
        matrix = np.array([[cosh, -sinh / (layer.conductivity * k)], [-layer.conductivity * k * sinh, cosh]]) @ matrix
    return np.array([[1, -RSE], [0, 1]]) @ matrix


def test_a_step_outdoors_settles_at_the_steady_u():
    t_out = np.where(np.arange(20 * DAY) < 10, 20.0, 0.0)
    inner, outer = Conduction(slice_layers(BRICK, RSI, RSE), 600, len(t_out)).fluxes(np.full(len(t_out), 20.0), t_out)
    assert inner[:10] == pytest.approx(0, abs=1e-9)
    assert inner[12] < 0.01 * inner[-1]
    assert [inner[-1] / 20, outer[-1] / 20] == pytest.approx([2.059, 2.059], abs=1e-3)


def test_warming_both_sides_stores_the_heat_capacity():
    warming = np.where(np.arange(20 * DAY) < 10, 0.0, 1.0)
    inner, outer = Conduction(slice_layers(BRICK, RSI, RSE), 600, len(warming)).fluxes(warming, warming)
    assert 600 * (inner - outer).sum() == pytest.approx(0.015 * 1.3e6 + 0.22 * 1.45e6, rel=1e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_the_daily_response_is_that_of_iso_13786(kind, seed):
    layers = draw_element(np.random.default_rng(seed), kind)[1]
    turn = np.exp(2j * np.pi * np.arange(60 * DAY) / DAY)
    conduction, still = Conduction(slice_layers(layers, RSI, RSE), 600, len(turn)), np.zeros(len(turn))
    (z11, z12), _ = transfer_matrix(layers, 86400)

    def amplitude(t_in, t_out):
        return 2j * np.mean((conduction.fluxes(t_in, t_out)[0] / turn)[-DAY:])

    assert amplitude(turn.imag, still) == pytest.approx(-z11 / z12, rel=0.01)
    assert amplitude(still, turn.imag) == pytest.approx(1 / z12, rel=0.03, abs=2e-4)

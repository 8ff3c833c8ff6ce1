"""Heat conduction through a chain of resistances and capacities, solved through its modes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import fft, linalg

from app.core.record import Floats
from app.core.standards.layers import Layer

# Cells this fast follow everything that a 10 min record can show.
CELL_TIME_CONSTANT_S = 400.0


@dataclass(frozen=True, eq=False)
class Chain:
    """Capacities from the room outward, with a resistance before, between and after them."""

    resistances: Floats
    capacities: Floats

    @property
    def u(self) -> float:
        return float(1 / self.resistances.sum())


def slice_layers(layers: Sequence[Layer], rsi: float, rse: float) -> Chain:
    counts = [int(np.ceil(np.sqrt(layer.resistance * layer.capacity / CELL_TIME_CONSTANT_S))) for layer in layers]
    halves = np.repeat([layer.resistance / n / 2 for layer, n in zip(layers, counts, strict=True)], counts)
    capacities = np.repeat([layer.capacity / n for layer, n in zip(layers, counts, strict=True)], counts)
    return Chain(np.array([a + b for a, b in pairwise([rsi, *halves, rse])]), capacities)


class Conduction:
    """The chain's answer to temperatures that run straight between steps, from a steady start."""

    def __init__(self, chain: Chain, step_s: float, steps: int) -> None:
        conductances, root = 1 / chain.resistances, np.sqrt(chain.capacities)
        rates, modes = linalg.eigh_tridiagonal(
            (conductances[:-1] + conductances[1:]) / chain.capacities, -conductances[1:-1] / (root[:-1] * root[1:])
        )
        inner, outer = modes[0] * conductances[0] / root[0], modes[-1] * conductances[-1] / root[-1]
        decay = rates * step_s
        # What each mode holds after a ramp of 1 K over one step; it then decays by exp(−decay) a step.
        held = np.stack([inner * inner, inner * outer, outer * outer]) * -np.expm1(-decay) / decay / rates
        # Step n = side·i + j, so two small tables of exponentials give them all.
        side = np.arange(int(np.sqrt(steps)) + 1)
        coarse, fine = (np.exp(-np.minimum(np.outer(decay, ages), 50)) for ages in (len(side) * side, side))
        responses = ((held[:, None] * coarse.T) @ fine).reshape(3, -1)[:, :steps]
        self._u, self._steps, self._size = chain.u, steps, fft.next_fast_len(2 * steps, real=True)
        self._inner, self._across, self._outer = fft.rfft(responses, self._size)

    def fluxes(self, t_in: Floats, t_out: Floats) -> tuple[Floats, Floats]:
        """Outward flux at the room's face and at the outer face."""
        rise_in, rise_out = fft.rfft([np.diff(t, prepend=t[0]) for t in (t_in, t_out)], self._size)
        stored = [self._inner * rise_in + self._across * rise_out, -self._across * rise_in - self._outer * rise_out]
        q_inner, q_outer = self._u * (t_in - t_out) + fft.irfft(stored, self._size)[:, : self._steps]
        return q_inner, q_outer

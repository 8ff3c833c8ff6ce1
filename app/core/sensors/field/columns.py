"""The physical columns: filters of the two temperatures whose weighted sum can be any layered element's flux."""

import math
from functools import lru_cache

import torch
from torch import Tensor

from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR

INDOOR_LAGS_H = (0.08, 0.2, 0.5, 1.5, 4, 10, 24, 60, 150)
OUTDOOR_LAGS_H = (0.15, 0.6, 2, 6, 24, 60)
OUTDOOR_DOUBLE_LAGS_H = (1, 2.5, 6, 15, 35)
SUN_DOUBLE_LAGS_H = (0.5, 3)
START_DECAYS_H = (0.5, 2, 8, 24, 60)

DELTA_T = 0
INDOOR = slice(1, 1 + len(INDOOR_LAGS_H))
OUTDOOR = slice(INDOOR.stop, INDOOR.stop + len(OUTDOOR_LAGS_H) + len(OUTDOOR_DOUBLE_LAGS_H) + len(SUN_DOUBLE_LAGS_H))
# The columns up to here are in K; the rest have no unit.
KELVIN = OUTDOOR.stop
DECAYS = slice(KELVIN, KELVIN + len(START_DECAYS_H))
COUNT = DECAYS.stop + 5  # the 24 h and 12 h waves, and a constant


def physical_columns(t_in: Tensor, t_out: Tensor) -> Tensor:
    """(case, step) to (case, step, column). Causal from the end of the first day on."""
    steps = torch.arange(t_in.shape[1], dtype=t_in.dtype)
    indoor = t_in[:, None] - _lags(t_in[:, None], INDOOR_LAGS_H)
    outdoor = _lags(t_out[:, None], OUTDOOR_LAGS_H + OUTDOOR_DOUBLE_LAGS_H)
    single, halfway = outdoor.split([len(OUTDOOR_LAGS_H), len(OUTDOOR_DOUBLE_LAGS_H)], dim=1)
    outdoor = t_out[:, None] - torch.cat([single, _lags(halfway, OUTDOOR_DOUBLE_LAGS_H)], dim=1)
    # A rise above the last hours' level is the only trace that sun on the wall leaves in an air temperature.
    warming = outdoor[:, OUTDOOR_LAGS_H.index(6), None].relu()
    sun = _lags(_lags(warming, SUN_DOUBLE_LAGS_H), SUN_DOUBLE_LAGS_H)
    decays = torch.exp(-steps / (STEPS_PER_HOUR * t_in.new_tensor(START_DECAYS_H)[:, None]))
    phases = 2 * math.pi / STEPS_PER_DAY * torch.stack([steps, 2 * steps])
    clock = torch.cat([decays, phases.sin(), phases.cos(), torch.ones_like(steps)[None]]).expand(len(t_in), -1, -1)
    return torch.cat([(t_in - t_out)[:, None], indoor, outdoor, sun, clock], dim=1).mT.contiguous()


def _lags(signal: Tensor, lags_h: tuple[float, ...]) -> Tensor:
    """First-order lags of (case, 1 or lag, step), started as if the first day had always been repeating."""
    past, within, carried, entering = _lag_tables(lags_h, signal.dtype)
    day = signal[..., :STEPS_PER_DAY]
    joined = day - (day[..., -1:] - day[..., :1]) * torch.linspace(0, 1, day.shape[-1], dtype=day.dtype)
    past = past[:, -day.shape[-1] :]
    state = (joined * past).sum(-1, keepdim=True) / past.sum(-1, keepdim=True)

    # A matrix product filters each block of steps; only the state between blocks needs a loop.
    block = within.shape[-1]
    blocks = torch.nn.functional.pad(signal, (0, -signal.shape[-1] % block)).unflatten(-1, (-1, block)) @ within
    states = []
    for last in blocks[..., -1:].unbind(2):
        states.append(state)
        state = last + carried * state
    return torch.addcmul(blocks, torch.stack(states, dim=2), entering).flatten(-2)[..., : signal.shape[-1]]


@lru_cache
def _lag_tables(lags_h: tuple[float, ...], dtype: torch.dtype, block: int = 48) -> tuple[Tensor, ...]:
    rate = 1 / (STEPS_PER_HOUR * torch.tensor(lags_h, dtype=dtype))[:, None, None]

    def left_after(steps: Tensor) -> Tensor:
        # Cut off before the numbers turn subnormal, which processors multiply very slowly.
        return torch.exp(-rate * steps) * (rate * steps < 30)

    index = torch.arange(block)
    within = -torch.expm1(-rate) * left_after((index - index[:, None]).abs()).triu()
    entering = left_after(index + 1)
    return left_after(torch.arange(STEPS_PER_DAY).flip(0))[:, 0], within, entering[..., -1], entering

"""Six simulated records, for a benchmark without a corpus: three in the field, and the LSTM paper's three walls."""

from dataclasses import replace

import numpy as np
import pandas as pd

from app.core.benchmark.corpus import Corpus, Site
from app.core.record import STEP_S, STEPS_PER_DAY, STEPS_PER_HOUR, Record
from app.core.simulation.cases import RUN_IN_DAYS, simulate_case
from app.core.simulation.conduction import Conduction, slice_layers
from app.core.simulation.signals import daily_wave, wander
from app.core.standards.layers import RSE, RSI, Layer

DAYS = 7
FIELD_KINDS = ("solid masonry", "insulated outside", "timber frame")
_CONCRETE, _WOOL, _EPS = Layer(0.135, 2.0, 2.3e6), Layer(0.16, 0.035, 0.05e6), Layer(0.16, 0.035, 0.025e6)
# The layers from the laboratory outward, and the mean and the daily swing of ΔT: one record in each stratum.
CHAMBER = {
    "S1 winter": ((_CONCRETE,), 12.0, 4.0),
    "S2 transition": ((_CONCRETE, _WOOL), 2.0, 7.0),
    "S3 transition": ((_EPS, _CONCRETE), -1.2, 2.5),
}


def simulated_corpus() -> Corpus:
    sites = [_in_the_field(kind) for kind in FIELD_KINDS] + [_in_the_chamber(case) for case in CHAMBER]
    return Corpus({site.name: site for site in sites})


def _in_the_field(kind: str) -> Site:
    case = simulate_case(1, DAYS, kind)
    return _site(kind, case.record, case.u, "simulated")


def _in_the_chamber(case: str) -> Site:
    layers, mean, swing = CHAMBER[case]
    rng = np.random.default_rng(list(CHAMBER).index(case))
    hours = np.arange(-RUN_IN_DAYS * STEPS_PER_DAY, DAYS * STEPS_PER_DAY) / STEPS_PER_HOUR
    t_in = 21 + 0.1 * wander(rng, len(hours), STEPS_PER_DAY)
    t_out = 21 - mean + swing * daily_wave(hours, 15)
    chain = slice_layers(layers, RSI, RSE)
    q = Conduction(chain, STEP_S, len(hours)).fluxes(t_in, t_out)[0]
    readings = np.array([t_in, t_out, q]) + rng.normal(0, [[0.02], [0.05], [0.15]], (3, len(hours)))
    record = Record(pd.Timestamp(2026, 1, 12), *readings[:, hours >= 0])
    return _site(case, record, chain.u, f"simulated, after LSTM paper {case}")


def _site(title: str, record: Record, u: float, note: str) -> Site:
    # As a logger would round them. The last bits vary with the processor, and would make finished fits look stale.
    record = replace(record, t_in=record.t_in.round(3), t_out=record.t_out.round(3), q=record.q.round(3))
    return Site("simulated_" + title.lower().replace(" ", "_"), record, u_design=round(u, 3), note=note)

from dataclasses import replace

import numpy as np
import pytest

from app.core.analysis import analyse
from app.core.quality.edits import Edits, Exclusion
from app.core.settings import Settings
from app.core.simulation.cases import simulate_case
from app.core.standards.element import Element


@pytest.fixture(scope="package")
def record():
    """Simulated: a spike at step 200, the plate gone after 500, and no outdoor reading from 700 to 800."""
    whole = simulate_case(3, 7).record
    q, t_out = whole.q.copy(), whole.t_out.copy()
    q[200], q[500:], t_out[700:800] = 300, np.nan, np.nan
    return replace(whole, q=q, t_out=t_out)


@pytest.fixture(scope="package")
def analysis(record):
    edits = Edits((Exclusion(record.span(450, 480), "<i>Window</i> open"),))
    return analyse(record, Settings(hours=72, overlays=("ratio",), element=Element(typed_design_u=1.5), edits=edits))

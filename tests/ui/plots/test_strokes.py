import numpy as np
import pytest

from app.ui.plots.strokes import thinned


@pytest.mark.parametrize("seed", range(20))
def test_thinning_keeps_peaks_and_real_gaps_and_makes_no_new_gaps(seed):
    rng = np.random.default_rng(seed)
    values, size = rng.normal(size=3000), int(rng.integers(3, 30))
    values[::97] = np.nan
    values[1000:1200] = np.nan
    steps, kept = thinned(values, 0, 3000, size)
    assert len(kept) <= 2 * (3000 // size + 1)
    assert (np.nanmin(kept), np.nanmax(kept)) == (np.nanmin(values), np.nanmax(values))
    assert np.isnan(kept[(steps > 1000 + size) & (steps < 1200 - size)]).all()
    assert np.isfinite(kept[(steps < 1000 - size) | (steps > 1200 + size)]).all()

"""The test behind `defer`: is the temperature difference large enough for a U-value?"""

import numpy as np

from app.core.record import MIN_GRADIENT_K, Floats


def mean_gradient(delta_t: Floats) -> float | None:
    """The mean ΔT in K, with its sign, or None where there is no reading."""
    known = delta_t[np.isfinite(delta_t)]
    return float(known.mean()) if len(known) else None


def low_gradient_reason(delta_t: Floats) -> str | None:
    """Why no U-value can be formed on this ΔT. None if one can, or if there is no reading to judge."""
    mean, size = mean_gradient(delta_t), mean_gradient(np.abs(delta_t))
    if mean is None or size is None or abs(mean) >= MIN_GRADIENT_K:
        return None
    needed = f"a U-value needs at least {MIN_GRADIENT_K:g} K"
    if size < MIN_GRADIENT_K:
        return f"Indoors and outdoors differ by only {_below_limit(size)} K on average; {needed}."
    return (
        f"The temperature difference changes sign: it is {size:.1f} K in size but averages only "
        f"{_below_limit(abs(mean))} K; {needed}."
    )


def _below_limit(kelvin: float) -> str:
    """2.97 K must not read as 'only 3.0 K'."""
    return f"{min(kelvin, MIN_GRADIENT_K - 0.1):.1f}"

import numpy as np
import pytest

from app.core.quality.gradient import low_gradient_reason, mean_gradient


def test_the_mean_ignores_gaps():
    assert mean_gradient(np.array([4, np.nan, -10])) == -3
    assert mean_gradient(np.array([np.nan])) is None


@pytest.mark.parametrize("delta_t", [[3, 3], [-8, -2], [np.nan], []])
def test_a_usable_or_unknown_gradient_has_no_reason(delta_t):
    assert low_gradient_reason(np.array(delta_t, dtype=float)) is None


@pytest.mark.parametrize(
    ("delta_t", "words"), [([1, 2, np.nan], "only 1.5 K"), ([2.98], "only 2.9 K"), ([8, -6], "7.0 K in size")]
)
def test_the_reason_gives_the_figures(delta_t, words):
    assert words in low_gradient_reason(np.array(delta_t))

import numpy as np
import pytest

from app.core.simulation import paper_corpus
from app.core.simulation.cases import simulate_case
from app.core.simulation.elements import KINDS


def test_a_seed_gives_the_same_case_and_another_seed_another():
    first, again, other = (simulate_case(seed, 2).record for seed in (1, 1, 2))
    assert np.array_equal(first.q, again.q)
    assert not np.allclose(first.q, other.q)
    assert len(first) == 288
    assert "Simulated" in first.notes[0]


@pytest.mark.parametrize("temperatures", ["air", "surface"])
@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_with_perfect_sensors_the_long_average_is_the_true_value(seed, kind, temperatures):
    case = simulate_case(seed, 120, kind, perfect_sensors=True, temperatures=temperatures)
    # What is left is stored heat: 500 kJ/(m²·K) warmed by 6 K is 0.3 W/m² over 120 days.
    assert case.record.q.mean() == pytest.approx(case.steady_ratio * case.record.delta_t.mean(), rel=0.01, abs=0.3)


def test_the_papers_corpus_keeps_to_its_ranges():
    corpus = [paper_corpus.simulate_series(number) for number in range(60)]
    minutes = [(series.readings.index[1] - series.readings.index[0]).seconds // 60 for series in corpus]
    assert set(minutes) == {5, 10, 15}
    assert all(144 <= len(series.readings) * step / 60 <= 288 for series, step in zip(corpus, minutes, strict=True))
    assert all(0.123 <= series.u <= 2.436 for series in corpus)
    assert len({series.archetype for series in corpus}) == 6
    assert len({series.weather for series in corpus}) == 5
    assert all(3 <= len(stack) <= 5 for stack in paper_corpus.ARCHETYPES.values())
    assert all(series.on_grid().measured.all() for series in corpus)

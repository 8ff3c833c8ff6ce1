import numpy as np
import pandas as pd
import pytest
import torch

from app.core.benchmark.plain_tcn import PlainTrainer, plain_copy
from app.core.errors import Cancelled, InputError
from app.core.progress import SILENT, Progress
from app.core.record import Record
from app.core.sensors.layers import dropout_mask
from app.core.sensors.published import protocol
from app.core.sensors.published.features import Scaling, cut_windows, features
from app.core.sensors.published.pretraining import pretrain
from app.core.sensors.published.site import PublishedTcn
from app.core.sensors.weights import load_weights, save_weights
from app.core.simulation.cases import simulate_case

RECORD = simulate_case(3, 4, "solid masonry").record
SCALING = Scaling.fitted_to([RECORD])


def test_the_network_has_the_papers_size_and_field():
    network = protocol.new_network().double().eval()
    assert sum(weights.numel() for weights in network.parameters()) == 140_737
    inputs = torch.randn(100, 1, 7, dtype=torch.double, requires_grad=True)
    network(inputs)[80].sum().backward()
    assert inputs.grad.abs().sum((1, 2)).nonzero().flatten().tolist() == list(range(80 - 62, 81))


@pytest.mark.parametrize("steps", [5, 20, 72])
def test_it_computes_what_conv1d_does(steps):
    network, inputs = protocol.new_network().eval(), torch.randn(steps, 3, 7)
    torch.testing.assert_close(network(inputs), plain_copy(network).eval()(inputs.transpose(0, 1)).transpose(0, 1))


def test_without_dropout_it_trains_as_the_plain_loop_does(monkeypatch):
    monkeypatch.setattr(protocol, "DROPOUT", 0.0)
    torch.manual_seed(0)
    network, windows = protocol.new_network(), cut_windows([RECORD[:120]], SCALING)
    before = network(windows.inputs).detach()
    plain, fast = PlainTrainer(plain_copy(network), windows), protocol.Trainer(network, protocol.CALIBRATION)
    for _ in range(10):
        plain.epoch()
        fast.epoch(windows)
    after = network(windows.inputs)
    assert (after - before).abs().mean() > 0.02
    torch.testing.assert_close(after, plain.network(plain.inputs).transpose(0, 1), atol=2e-4, rtol=0)


def test_dropout_drops_its_share_afresh_each_time():
    torch.manual_seed(0)
    first, second = (dropout_mask(torch.empty(72, 19, 96), 0.08) for _ in range(2))
    assert (first == 0).float().mean() == pytest.approx(0.08, abs=0.003)
    assert first.mean() == pytest.approx(1, abs=0.004)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.08**2, abs=0.001)


def test_features_of_two_ramps():
    hours = np.arange(200) / 6
    rows = features(Record(pd.Timestamp("2026-01-01"), 20 + 0.5 * hours, 5 - hours, hours))
    # At 12 h; the trailing mean of 36 steps lies 17.5 steps back.
    assert rows[72] == pytest.approx([33, 1.5, 0.5, -1, 1.5 * 17.5 / 6, 0, -1])


@pytest.mark.parametrize(("hours", "count"), [(48, 19), (72, 31)])
def test_the_number_of_windows(hours, count):
    assert len(cut_windows([RECORD[: hours * 6]], SCALING)) == count


def test_the_loss_is_equation_2():
    record = RECORD[:96]
    windows, predicted = cut_windows([record], SCALING), 2 * torch.randn(72, 3)

    def huber(error):
        return np.where(abs(error) < 1, error**2 / 2, abs(error) - 0.5).mean()

    q, delta_t = (np.stack([x[start : start + 72] for start in (0, 12, 24)], 1) for x in (record.q, record.delta_t))
    z, q_hat = predicted.numpy(), predicted.numpy() * RECORD.q.std() + RECORD.q.mean()
    expected = huber((q_hat - q) / RECORD.q.std()) + 0.01 * huber((q_hat.sum(0) - q.sum(0)) / delta_t.sum(0))
    expected += 0.02 * (np.diff(z, axis=0) ** 2).mean()
    assert protocol.loss(predicted, windows, protocol.PRETRAINING).item() == pytest.approx(expected, rel=1e-5)


def test_calibration_learns_across_a_gap_and_previews_do_not_change_it():
    model, gappy = PublishedTcn(pretrained=False, epochs=40), RECORD[:144].with_flux_only(np.arange(144) % 50 > 5)
    previews = []
    watched = model.calibrate(gappy, 42, Progress(on_preview=lambda s: previews.append(model.predict(s, gappy).q)))
    fitted = model.predict(model.calibrate(gappy, 42, SILENT), gappy).q
    assert np.array_equal(fitted, model.predict(watched, gappy).q)
    assert np.nanstd(fitted - gappy.q) < 0.7 * np.nanstd(previews[0] - gappy.q)


def test_calibration_can_be_cancelled():
    with pytest.raises(Cancelled):
        PublishedTcn(pretrained=True).calibrate(RECORD[:288], 42, Progress(cancelled=lambda: True))


def test_interrupted_pretraining_resumes_to_the_same_weights(tmp_path, tmp_path_factory):
    whole = pretrain(1, tmp_path_factory.mktemp("whole"), epochs=2, series=6)
    shares = []
    with pytest.raises(Cancelled):
        pretrain(1, tmp_path, Progress(lambda share, _: shares.append(share), lambda: bool(shares)), epochs=2, series=6)
    resumed = pretrain(1, tmp_path, Progress(lambda share, _: shares.append(share)), epochs=2, series=6)
    assert shares == [0, 0.5]
    assert resumed.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("seed", [42, 43, 44])
def test_the_bundled_weights_load_and_name_their_command(seed):
    weights, entry = load_weights(f"tcn-{seed}")
    assert sum(tensor.numel() for tensor in weights.values()) == 140_737
    assert f"--seed {seed}" in entry["command"]


def test_altered_weights_are_refused(tmp_path):
    path = save_weights("some", {"w": torch.ones(3)}, {}, tmp_path)
    path.write_bytes(path.read_bytes()[:-1] + b"x")
    with pytest.raises(InputError, match="do not match"):
        load_weights("some", tmp_path)

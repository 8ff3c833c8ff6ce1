import pytest
import torch

from app.core.sensors import other_networks
from app.core.sensors.other_networks import EncoderLayer, Transformer, gru, lstm


@pytest.mark.parametrize(("build", "first_seen"), [(lstm, 0), (gru, 0), (Transformer, 70 - 62)])
def test_each_is_causal_and_of_the_tcns_size(build, first_seen):
    network = build().double().eval()
    assert sum(weights.numel() for weights in network.parameters()) == pytest.approx(140_737, rel=0.01)
    inputs = torch.randn(80, 2, 7, dtype=torch.double, requires_grad=True)
    network(inputs)[70, 0].sum().backward()
    assert inputs.grad[:, 0].abs().sum(1).nonzero().flatten().tolist() == list(range(first_seen, 71))
    assert not inputs.grad[:, 1].any()


@torch.no_grad()
def test_the_transformer_gives_the_same_in_pieces(monkeypatch):
    network, inputs = Transformer().eval(), torch.randn(200, 1, 7)
    whole = network(inputs)
    monkeypatch.setattr(other_networks, "_STEPS_AT_ONCE", 45)
    torch.testing.assert_close(network(inputs), whole)


def test_the_encoder_layer_gives_what_torchs_does():
    torch.manual_seed(0)
    layer, inputs = EncoderLayer().eval(), torch.randn(10, 3, 96)
    bias = torch.randn(4, 10, 10) + torch.nn.Transformer.generate_square_subsequent_mask(10)
    torch.testing.assert_close(layer.encode(inputs, bias), layer(inputs, bias.repeat(3, 1, 1)))

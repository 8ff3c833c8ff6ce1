"""Causal building blocks on (time, batch, channel) tensors.

With time outermost, a dilated tap is a contiguous run of rows. A convolution is then three matrix
products into one output, with no padding, transposing or copying.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

TAPS = 3


class _CausalProduct(torch.autograd.Function):
    """Written out because autograd would copy the whole tensor for every slice."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, taps: Tensor, bias: Tensor, shift: int) -> Tensor:
        ctx.save_for_backward(rows, taps)
        ctx.shifts = list(enumerate(range(shift, min(TAPS * shift, len(rows)), shift), start=1))
        out = torch.addmm(bias, rows, taps[0])
        for tap, back in ctx.shifts:
            out[back:].addmm_(rows[:-back], taps[tap])
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        rows, taps = ctx.saved_tensors
        grad_rows, grad_taps = grad @ taps[0].T, torch.zeros_like(taps)
        grad_taps[0].addmm_(rows.T, grad)
        for tap, back in ctx.shifts:
            grad_rows[:-back].addmm_(grad[back:], taps[tap].T)
            grad_taps[tap].addmm_(rows[:-back].T, grad[back:])
        return grad_rows, grad_taps, grad.sum(0), None


class CausalConv(nn.Module):
    """Conv1d of kernel 3 with zeros before the start. `taps[k]` weighs the input k dilations ago."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        bound = (TAPS * width) ** -0.5  # as nn.Conv1d starts
        self.taps = nn.Parameter(torch.empty(TAPS, width, width).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(width).uniform_(-bound, bound))
        self.dilation = dilation

    def forward(self, x: Tensor, mixing: Tensor | None = None) -> Tensor:
        """Convolve x, or `x @ mixing` without forming it: far less work when x is narrow."""
        taps = self.taps if mixing is None else mixing @ self.taps
        out = _CausalProduct.apply(x.flatten(0, 1), taps, self.bias, self.dilation * x.shape[1])
        return out.unflatten(0, x.shape[:2])


@cache
def _dropout_pool(rate: float, device: torch.device) -> Tensor:
    keep = torch.rand(2**21, generator=torch.Generator().manual_seed(0)) >= rate
    return (keep / (1 - rate)).to(device)


def dropout_mask(like: Tensor, rate: float) -> Tensor:
    """A random stretch of one long Bernoulli sequence. Drawing each mask afresh costs as much as its convolution."""
    pool = _dropout_pool(rate, like.device)
    start = int(torch.randint(len(pool) - like.numel(), ()))
    return pool[start : start + like.numel()].view_as(like)


class Block(nn.Module):
    """Convolution, GELU, dropout, residual sum, LayerNorm."""

    def __init__(self, width: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.conv = CausalConv(width, dilation)
        self.norm = nn.LayerNorm(width)
        self.dropout = dropout

    def forward(self, x: Tensor, mixing: Tensor | None = None) -> Tensor:
        update = functional.gelu(self.conv(x, mixing))
        x = x if mixing is None else x @ mixing
        if self.training and self.dropout:
            return self.norm(torch.addcmul(x, update, dropout_mask(update, self.dropout)))
        return self.norm(x + update)


class Tcn(nn.Module):
    """A linear projection, causal residual blocks, LayerNorm and a linear read-out."""

    def __init__(self, inputs: int, width: int, outputs: int, dilations: tuple[int, ...], dropout: float) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, width)
        self.blocks = nn.ModuleList(Block(width, dilation, dropout) for dilation in dilations)
        self.norm = nn.LayerNorm(width)
        self.read_out = nn.Linear(width, outputs)

    def forward(self, x: Tensor) -> Tensor:
        first, *rest = self.blocks
        # Nothing non-linear lies between the projection and the first convolution, so they multiply out.
        mixing = torch.cat([self.project.weight.T, self.project.bias[None]])
        x = first(functional.pad(x, (0, 1), value=1.0), mixing)
        for block in rest:
            x = block(x)
        return self.read_out(self.norm(x))

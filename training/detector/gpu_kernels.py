"""Convolves on a GPU without storing the gathered neighbours."""

import torch
import triton
import triton.language as tl

_ROWS, _CHANNELS = 128, 32  # of a block. Every layer's width is a multiple of `_CHANNELS`


def convolve(values, neighbours, weight):
    count, (inputs, outputs) = len(values), weight.shape[1:]
    result = values.new_empty(count, outputs)
    grid = (triton.cdiv(count, _ROWS),)
    _convolve[grid](
        values, neighbours, weight, result, count, inputs, outputs, triton.next_power_of_2(outputs), _ROWS, _CHANNELS
    )
    return result


def weight_gradient(values, neighbours, gradient):
    count, inputs, outputs = len(values), values.shape[1], gradient.shape[1]
    result = torch.zeros(27, inputs, outputs, device=values.device)
    share = 4096 if count > 80_000 else 1024
    padded = triton.next_power_of_2(inputs), triton.next_power_of_2(outputs)
    _weight_gradient[27, triton.cdiv(count, share)](
        values, neighbours, gradient, result, count, share, inputs, outputs, *padded
    )
    return result


@triton.jit(do_not_specialize=["count"])
def _convolve(
    values, neighbours, weight, result, count,
    INPUTS: tl.constexpr, OUTPUTS: tl.constexpr, PADDED: tl.constexpr, ROWS: tl.constexpr, CHANNELS: tl.constexpr,
):  # fmt: skip
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    channels, columns = tl.arange(0, CHANNELS), tl.arange(0, PADDED)
    total = tl.zeros((ROWS, PADDED), tl.float32)
    for block in range(27 * (INPUTS // CHANNELS)):
        offset, start = block // (INPUTS // CHANNELS), block % (INPUTS // CHANNELS) * CHANNELS
        source = tl.load(neighbours + offset * count + rows, rows < count, -1)
        gathered = tl.load(values + source[:, None] * INPUTS + (start + channels)[None], source[:, None] >= 0, 0.0)
        taps = weight + (block * CHANNELS + channels)[:, None] * OUTPUTS + columns[None]
        total = tl.dot(gathered, tl.load(taps, columns[None] < OUTPUTS, 0.0), total)
    is_real = (rows[:, None] < count) & (columns[None] < OUTPUTS)
    tl.store(result + rows[:, None] * OUTPUTS + columns[None], total.to(result.dtype.element_ty), is_real)


@triton.jit(do_not_specialize=["count", "share"])
def _weight_gradient(
    values, neighbours, gradient, result, count, share,
    INPUTS: tl.constexpr, OUTPUTS: tl.constexpr, PADDED_IN: tl.constexpr, PADDED_OUT: tl.constexpr,
):  # fmt: skip
    offset, first = tl.program_id(0), tl.program_id(1) * share
    channels, columns = tl.arange(0, PADDED_IN), tl.arange(0, PADDED_OUT)
    total = tl.zeros((PADDED_IN, PADDED_OUT), tl.float32)
    for start in range(0, share, 64):
        rows = first + start + tl.arange(0, 64)
        source = tl.load(neighbours + offset * count + rows, rows < count, -1)
        is_there = source[:, None] >= 0
        gathered = tl.load(
            values + source[:, None] * INPUTS + channels[None], is_there & (channels[None] < INPUTS), 0.0
        )
        is_real = (rows[:, None] < count) & (columns[None] < OUTPUTS)
        total = tl.dot(
            tl.trans(gathered), tl.load(gradient + rows[:, None] * OUTPUTS + columns[None], is_real, 0.0), total
        )
    target = result + (offset * INPUTS + channels)[:, None] * OUTPUTS + columns[None]
    tl.atomic_add(target, total, (channels[:, None] < INPUTS) & (columns[None] < OUTPUTS), sem="relaxed")

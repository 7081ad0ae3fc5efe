"""Convolves on a CPU. Most of a voxel's 27 neighbours are missing, so only those that are there are multiplied."""

import numpy as np
import torch

from training.detector.noise import compiled, inlined

_BLOCK = 512  # rows at a time, which stay in the cache


def convolve(values, neighbours, weight):
    return torch.from_numpy(_convolve(values.detach().numpy(), neighbours.numpy(), weight.detach().numpy()))


def weight_gradient(values, neighbours, gradient):
    return torch.from_numpy(_weight_gradient(values.detach().numpy(), neighbours.numpy(), gradient.numpy()))


@inlined
def _pairs(neighbours, start, targets, sources):
    count = 0
    for row in range(start, min(start + _BLOCK, len(neighbours))):
        targets[count], sources[count] = row, neighbours[row]
        count += neighbours[row] >= 0
    return count


@inlined
def _gather(values, rows, count, gathered):
    for number in range(count):
        row = np.uint32(rows[number])
        for column in range(values.shape[1]):
            gathered[number, column] = values[row, column]
    return gathered[:count]


@compiled
def _convolve(values, neighbours, weight):
    result = np.zeros((len(values), weight.shape[2]), np.float32)
    targets, sources = np.empty(_BLOCK, np.int32), np.empty(_BLOCK, np.int32)
    gathered, products = (
        np.empty((_BLOCK, weight.shape[1]), np.float32),
        np.empty((_BLOCK, weight.shape[2]), np.float32),
    )
    for start in range(0, len(values), _BLOCK):
        for direction in range(27):
            count = _pairs(neighbours[direction], start, targets, sources)
            if count:
                np.dot(_gather(values, sources, count, gathered), weight[direction], products[:count])
            for number in range(count):
                row = np.uint32(targets[number])
                for column in range(result.shape[1]):
                    result[row, column] += products[number, column]
    return result


@compiled
def _weight_gradient(values, neighbours, gradient):
    result = np.zeros((27, values.shape[1], gradient.shape[1]), np.float32)
    targets, sources = np.empty(_BLOCK, np.int32), np.empty(_BLOCK, np.int32)
    left, right = np.empty((_BLOCK, values.shape[1]), np.float32), np.empty((_BLOCK, gradient.shape[1]), np.float32)
    for start in range(0, len(values), _BLOCK):
        for direction in range(27):
            count = _pairs(neighbours[direction], start, targets, sources)
            if count:
                result[direction] += _gather(values, sources, count, left).T @ _gather(gradient, targets, count, right)
    return result

"""A small neural network from a read's evidence to the chance that each level is right.

It is written out here, since a library's would cost more to import than most samples take to
classify, could not skip unknown labels, and would round differently in batches of other sizes.
"""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roughmaw.compute.kernels import borrowing_kernel

_HIDDEN = (64, 32)
_EPOCHS, _BATCH = 12, 256
_LEARNING_RATE, _WARM_UP_STEPS = 6e-3, 50
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.99  # Adam's two betas
USUAL_DECAY = 0.3
_OUTLIER = 6.0  # standard deviations; evidence beyond what training saw is not extrapolated

Matrix = NDArray[np.float32]


class Network(NamedTuple):
    """The last row of a layer is its bias."""

    centre: Matrix
    scale: Matrix
    first: Matrix
    second: Matrix
    last: Matrix

    @classmethod
    def fit(
        cls, features: Matrix, labels: Matrix, rng: np.random.Generator, decay: float = USUAL_DECAY
    ) -> Self:
        """Minimise the log loss with AdamW. A label is 0, 1, or NaN if unknown."""
        from threadpoolctl import threadpool_limits

        spread = features.std(axis=0)
        centre, scale = features.mean(axis=0), (spread > 1e-4) / spread.clip(min=1e-4)
        inputs = _standardise(features, centre, scale)
        sizes = (inputs.shape[1], *_HIDDEN, labels.shape[1])
        layers = [
            rng.standard_normal((rows + 1, columns), np.float32) * rows**-0.5
            for rows, columns in pairwise(sizes)
        ]
        means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
        order = np.concatenate([rng.permutation(len(inputs)) for _ in range(_EPOCHS)])
        batches = np.array_split(order, -(-len(order) // _BATCH))
        with threadpool_limits(1):  # the sums of a threaded BLAS depend on the number of threads
            for step, batch in enumerate(batches, start=1):
                rate = _LEARNING_RATE * min(step / _WARM_UP_STEPS, 1 - step / len(batches))
                gradients = _gradients(layers, inputs[batch], labels[batch])
                for layer, gradient, mean, square in zip(
                    layers, gradients, means, squares, strict=True
                ):
                    mean += (1 - _MOMENTUM) * (gradient - mean)
                    square += (1 - _SQUARES_MOMENTUM) * (gradient * gradient + 1e-16 - square)
                    layer[:-1] *= 1 - rate * decay
                    layer -= rate * (1 - _SQUARES_MOMENTUM**step) ** 0.5 * mean / np.sqrt(square)
        return cls(centre, scale, *layers)

    def averaged_with(self, other: Self) -> Self:
        """One network that gives the mean of the two's log-odds."""
        return self._blend(other, np.full(self.last.shape[1], 0.5, np.float32))

    def with_last_output_of(self, other: Self) -> Self:
        return self._blend(other, np.eye(self.last.shape[1], dtype=np.float32)[-1])

    def _blend(self, other: Self, shares: Matrix) -> Self:
        """The two side by side, with the other's share in each output.

        Inputs that vary for both must be scaled alike.
        """
        first = self.first.copy()
        first[:-1][self.scale == 0] = 0  # inputs that only the other was shown
        ours, theirs = self.second.shape[1], other.second.shape[1]
        second = _stacked(
            np.pad(self.second, [(0, 0), (0, theirs)]), np.pad(other.second, [(0, 0), (ours, 0)])
        )
        last = _stacked(self.last * (1 - shares), other.last * shares)
        return type(self)(other.centre, other.scale, np.hstack([first, other.first]), second, last)

    def predict(self, features: Matrix) -> Matrix:
        values = _standardise(features, self.centre, self.scale)
        for layer in (self.first, self.second):
            values = _apply(layer, values).clip(min=0)
        return _logistic(_apply(self.last, values))


def _stacked(one: Matrix, other: Matrix) -> Matrix:
    """A layer that takes the inputs of both, and adds up their outputs."""
    return np.vstack([one[:-1], other[:-1], one[-1] + other[-1]])


def _standardise(features: Matrix, centre: Matrix, scale: Matrix) -> Matrix:
    return ((features - centre) * scale).clip(-_OUTLIER, _OUTLIER)


def _logistic(values: Matrix) -> Matrix:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _gradients(layers: list[Matrix], inputs: Matrix, labels: Matrix) -> list[Matrix]:
    values = [inputs]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    error = _logistic(values[-1] @ layers[-1][:-1] + layers[-1][-1]) - labels
    error[np.isnan(labels)] = 0
    gradients = []
    for layer, value in zip(layers[::-1], values[::-1], strict=True):
        gradients.append(np.vstack([value.T @ error, error.sum(axis=0)]))
        if value is not inputs:
            error = error @ layer[:-1].T * (value > 0)
    return gradients[::-1]


def _apply(layer: Matrix, values: Matrix) -> Matrix:
    out = np.tile(layer[-1], (len(values), 1))
    _add_products(values, layer.copy(), out)
    return out


@borrowing_kernel
def _add_products(values: Matrix, weights: Matrix, out: Matrix) -> None:
    """A matrix product whose rows, unlike those of BLAS, do not depend on the other rows."""
    for row in range(len(values)):
        for inner in range(values.shape[1]):
            value = values[row, inner]
            for column in range(out.shape[1]):
                out[row, column] += value * weights[inner, column]

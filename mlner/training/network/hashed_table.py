"""The table of hashed features while it is trained. A step touches only the rows that its batch uses."""

import numpy as np
from scipy import sparse

from mlner.model.decoding import Floats
from mlner.model.network.word_forms import SURFACE_FEATURES


class TrainableTable:
    def __init__(self, rows: Floats) -> None:
        self.rows = rows
        # Adagrad, one sum for each row: rare features take long steps and common ones short.
        self.squared_gradients = np.zeros(len(rows), dtype=np.float32)

    def read(self, buckets: np.ndarray, dropout: float = 0.0) -> Floats:
        """[words, features] to the sum of each word's rows, made up for the share that was dropped."""
        words, features = np.nonzero(buckets)
        self._used, columns = np.unique(buckets[words, features], return_inverse=True)
        weights = np.where(features < SURFACE_FEATURES, 1, 1 / (1 - dropout)).astype(np.float32)
        starts = np.append(0, np.count_nonzero(buckets, axis=1).cumsum())
        self._uses = sparse.csr_array((weights, columns, starts), shape=(len(buckets), len(self._used)))
        self._read = self.rows.take(self._used, axis=0)
        return self._uses @ self._read

    def update(self, gradient: Floats, rate: float) -> None:
        """Step the rows of the last `read`, given the gradient of its result."""
        steps = self._uses.T @ gradient
        self.squared_gradients[self._used] += np.einsum("ij,ij->i", steps, steps) / steps.shape[1]
        # The constant keeps a word that is already right from taking a full step.
        steps *= (rate / (np.sqrt(self.squared_gradients[self._used]) + 1e-3))[:, None]
        self._read -= steps
        self.rows[self._used] = self._read

"""A network beside a copy of itself, so that the copy learns new types and the original forgets nothing."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from mlner.training.network.keras_model import Weights
from mlner.training.network.stored_network import TRANSITIONS, StoredNetwork

_GATES = 4
# The share of the learning rate at which the user's labels correct a type that the network has.
_CORRECTION_PACE = 0.1


def with_side_network(
    network: StoredNetwork, new: Collection[str], corrected: Collection[str]
) -> tuple[StoredNetwork, Weights]:
    """The network at twice its width with the same answers, and each weight's share of the learning rate.

    Only the copied units learn, and only the tags of the `new` and `corrected` labels read them.
    """
    old = network.featurizer.architecture
    shape = replace(
        old,
        encoder_widths=tuple(2 * width for width in old.encoder_widths),
        word_filters=2 * old.word_filters,
        lstm_units=2 * old.lstm_units,
    )
    weights, paces = dict(network.weights), {}
    for name, values in network.weights.items():
        paces[name] = np.zeros_like(values)
        if name.startswith(("encoder", "word_cnn", "lstm")):
            gates = np.split(values, _GATES if name.startswith("lstm") else 1, axis=-1)
            own_inputs = values.ndim > 1 and name != "encoder_0.kernel"
            halves = [half for gate in gates for half in _halves(gate, own_inputs=own_inputs)]
            weights[name] = np.concatenate(halves, axis=-1)
            paces[name] = np.concatenate(
                [np.full_like(half, index % 2) for index, half in enumerate(halves)], axis=-1
            )

    is_new, is_corrected = (
        np.array([0, *(label in labels for label in network.labels for _ in "BI")], np.float32)
        for labels in (new, corrected)
    )
    tag_paces = is_new + _CORRECTION_PACE * is_corrected
    kernel = network.weights["scorer.kernel"]
    # A new tag's score is that of O in the original, and its lead over O in the copy.
    of_copy = (kernel - kernel[:, :1]) * is_new
    edges = old.encoder_widths[-1] + old.lstm_units * np.arange(old.directions)
    parts = zip(np.split(kernel - of_copy, edges), np.split(of_copy, edges), strict=True)
    weights["scorer.kernel"] = np.concatenate([half for part in parts for half in part])
    paces |= {
        "scorer.kernel": np.broadcast_to(tag_paces, weights["scorer.kernel"].shape),
        "scorer.bias": tag_paces,
        TRANSITIONS: np.maximum.outer(tag_paces, tag_paces),
    }
    if not old.crf:
        del paces[TRANSITIONS]
    featurizer = replace(network.featurizer, architecture=shape)
    return replace(network, featurizer=featurizer, weights=weights), paces


def _halves(values: np.ndarray, *, own_inputs: bool) -> tuple[np.ndarray, np.ndarray]:
    """The weights into the original units and into their copies. Each may read only its own half."""
    if not own_inputs:
        return values, values
    nothing = np.zeros_like(values)
    return np.concatenate([values, nothing], axis=-2), np.concatenate([nothing, values], axis=-2)

"""The network as a functional Keras model of stock layers and a CRF, which users can inspect and save.

Training uses `keras_model.Network`, which has the same weights and is faster, but cannot be saved.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlner.model.decoding import IMPOSSIBLE, allowed_transitions
from mlner.training.network.backend import keras, tf
from mlner.training.network.stored_network import StoredNetwork, transitions_of

layers, ops = keras.layers, keras.ops
# Keras says that an LSTM does not pass its mask on. No later layer here needs it.
warnings.filterwarnings("ignore", r"Layer '\w*lstm' .* was passed an input with a mask", UserWarning)
_LSTM_WEIGHTS = ("kernel", "recurrent_kernel", "bias")


@keras.saving.register_keras_serializable("mlner")
class CRF(keras.layers.Layer):
    """A linear-chain CRF over BIO tags: the probability of each tag at each word, by forward-backward.

    It takes tag scores [batch, time, tags] and which words are real [batch, time]. Padding comes out as O.
    """

    def build(self, scores_shape: tuple[Any, ...]) -> None:
        self.transitions = self.add_weight((scores_shape[-1],) * 2, "zeros", name="transitions")

    def compute_output_shape(self, scores_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return scores_shape

    def call(self, scores: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
        count = scores.shape[-1]
        steps = tf.where(allowed_transitions(count), self.transitions, IMPOSSIBLE)
        outside = tf.one_hot(0, count, 0.0, IMPOSSIBLE)
        by_time = tf.transpose(tf.where(tf.cast(real, tf.bool)[:, :, None], scores, outside), [1, 0, 2])
        edge = tf.broadcast_to(outside, tf.shape(by_time[0]))

        def sweep(table: tf.Tensor, *, reverse: bool) -> tf.Tensor:
            def advance(before: tf.Tensor, here: tf.Tensor) -> tf.Tensor:
                return tf.nn.log_softmax(tf.reduce_logsumexp(before[:, :, None] + table, axis=1) + here)

            return tf.scan(advance, by_time, edge, reverse=reverse)

        ahead = tf.concat([sweep(tf.transpose(steps), reverse=True)[1:], edge[None]], axis=0)
        both = sweep(steps, reverse=False) + tf.reduce_logsumexp(steps + ahead[:, :, None], axis=3)
        return tf.transpose(tf.nn.softmax(both), [1, 0, 2])


def portable_model(members: Sequence[StoredNetwork]) -> keras.Model:
    """From each word's `Featurizer.lookups`, as [batch, time, ...], to probabilities [batch, time, tags]."""
    first = members[0]
    inputs = {
        name: keras.Input((None, *values.shape[1:]), dtype=_input_type(values), name=name)
        for name, values in first.featurizer.lookups(["a"]).items()
    }
    real = ops.greater(inputs["words"], 0)
    if len(members) == 1:
        scores = _Wiring(first, "").scores(inputs, real)
    else:
        each = [_Wiring(member, f"member_{at}_").scores(inputs, real) for at, member in enumerate(members)]
        scores = layers.Average(name="average")(each)
    if not first.featurizer.architecture.crf:
        return keras.Model(inputs, layers.Softmax(name="softmax")(scores), name="mlner")
    crf = CRF(name="crf")
    probabilities = crf(scores, real)
    crf.set_weights([transitions_of(first.weights)])
    return keras.Model(inputs, probabilities, name="mlner")


def _input_type(values: np.ndarray) -> str:
    return "float32" if values.dtype.kind == "f" else "int32"


class _Wiring:
    """Calls each layer and gives it its stored weights."""

    def __init__(self, network: StoredNetwork, prefix: str) -> None:
        self._weights, self._prefix = network.weights, prefix
        self._shape, self._hashed = network.featurizer.architecture, network.featurizer.tables.hashed

    def scores(self, inputs: dict[str, Any], real: Any) -> Any:
        shape = self._shape
        # Convolutions ignore Keras masks, so padding is zeroed by hand.
        local = words = self._words(inputs) * ops.expand_dims(ops.cast(real, "float32"), -1)
        if shape.word_cnn:
            nearby = self._convolution("word_cnn", words)
            local = words + nearby if shape.residual else _joined([words[:, :, : shape.word_width], nearby])
        hidden = local
        if shape.directions:
            lstm = self._lstm("lstm", shape.directions, return_sequences=True)
            read = lstm(local, mask=real)
            lstm.set_weights(self._lstm_weights("lstm", shape.directions))
            hidden = _joined([local, read]) if shape.residual else read
        for depth in range(len(shape.decoder_widths)):
            hidden = self._dense(f"decoder_{depth}", hidden)
        return self._dense("scorer", hidden, activation=None)

    def _words(self, inputs: dict[str, Any]) -> Any:
        parts = [self._embedding("word_table", inputs["words"])]
        if "characters" in inputs:
            spelling = self._character_cnn if self._shape.characters == "cnn" else self._character_bilstm
            parts.append(spelling(inputs["characters"]))
        if self._hashed:
            parts.append(
                ops.sum(self._embedding("hashed_table", inputs["buckets"], self._hashed.rows()), axis=2)
            )
        if "pretrained" in inputs:
            parts.append(inputs["pretrained"])
        vectors = _joined(parts)
        for depth in range(len(self._shape.encoder_widths)):
            vectors = self._dense(f"encoder_{depth}", vectors)
        return vectors

    def _character_cnn(self, characters: Any) -> Any:
        real = ops.expand_dims(ops.cast(ops.greater(characters, 0), "float32"), -1)
        letters = self._embedding("character_table", characters) * real
        for depth in range(len(self._shape.character_filters)):
            letters = self._convolution(f"character_cnn_{depth}", letters) * real
        return ops.max(letters, axis=2)

    def _character_bilstm(self, characters: Any) -> Any:
        word = keras.Input(characters.shape[2:], dtype="int32")
        lstm = self._lstm("character_lstm", 2, return_sequences=False)
        vector = lstm(self._embedding("character_table", word), mask=ops.greater(word, 0))
        lstm.set_weights(self._lstm_weights("character_lstm", 2))
        return layers.TimeDistributed(keras.Model(word, vector), name=f"{self._prefix}character_bilstm")(
            characters
        )

    def _embedding(self, name: str, ids: Any, rows: np.ndarray | None = None) -> Any:
        if rows is None:
            rows = self._weights[f"{name}.embeddings"]
        return _called(layers.Embedding(*rows.shape, "zeros", name=self._prefix + name), ids, rows)

    def _dense(self, name: str, values: Any, activation: str | None = "relu") -> Any:
        kernel, bias = self._weights[f"{name}.kernel"], self._weights[f"{name}.bias"]
        return _called(layers.Dense(len(bias), activation, name=self._prefix + name), values, kernel, bias)

    def _convolution(self, name: str, values: Any) -> Any:
        """Along the last axis but one: a sentence's words, or each word's characters."""
        kernel, bias = self._weights[f"{name}.kernel"], self._weights[f"{name}.bias"]
        kind = layers.Conv1D
        if len(values.shape) == 4:
            kind, kernel = layers.Conv2D, kernel[None]
        layer = kind(
            len(bias), kernel.shape[:-2], padding="same", activation="relu", name=self._prefix + name
        )
        return _called(layer, values, kernel, bias)

    def _lstm(self, name: str, directions: int, *, return_sequences: bool) -> keras.Layer:
        units = len(self._weights[f"{name}_0.recurrent_kernel"])
        lstm = layers.LSTM(units, return_sequences=return_sequences, name=self._prefix + name)
        return lstm if directions == 1 else layers.Bidirectional(lstm, name=f"{self._prefix}bi{name}")

    def _lstm_weights(self, name: str, directions: int) -> list[np.ndarray]:
        return [self._weights[f"{name}_{way}.{part}"] for way in range(directions) for part in _LSTM_WEIGHTS]


def _called(layer: keras.Layer, inputs: Any, *weights: np.ndarray) -> Any:
    outputs = layer(inputs)
    layer.set_weights(weights)
    return outputs


def _joined(parts: list[Any]) -> Any:
    return ops.concatenate(parts, axis=-1)

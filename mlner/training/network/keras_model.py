"""The 2CNN+BiLSTM in Keras: character CNN, word CNN, BiLSTM, CRF."""

from collections.abc import Mapping
from itertools import count

import numpy as np

from mlner.errors import ModelError
from mlner.model.decoding import IMPOSSIBLE
from mlner.model.network.features import Featurizer
from mlner.training.network.backend import keras, tf
from mlner.training.network.layers import CRF, Convolution, FusedLSTM, WordDense

Batch = Mapping[str, tf.Tensor]
Weights = dict[str, np.ndarray]

# Corpus 0 follows the model's own labelling rules; any other gets a vector that absorbs its habits.
MAX_CORPORA = 16


class Network(keras.Model):
    """Encodes each distinct word of a batch once, then reads the sentences.

    For each distinct word: `words` [words], `characters` [words, letters], `hashed` and
    `pretrained` [words, width]. For the sentences: `tokens` [batch, time], which counts those
    words from 1 with 0 for padding, `corpora` [batch] and, for the loss, `allowed` [batch, time, tags]
    and `soft` [batch].
    """

    def __init__(
        self,
        featurizer: Featurizer,
        tag_count: int,
        *,
        dropout: float = 0.0,
        margin: float = 0.0,
        seed: int = 0,
    ) -> None:
        super().__init__()
        self.shape = shape = featurizer.architecture
        seeds = count(seed * 1000)

        def embedding(name: str, rows: int, width: int, spread: float) -> keras.Layer:
            start = keras.initializers.RandomNormal(stddev=spread, seed=next(seeds))
            return keras.layers.Embedding(rows, width, start, name=name)

        def dense(
            name: str, units: int, activation: str | None = "relu", kind: type = keras.layers.Dense
        ) -> keras.Layer:
            start = keras.initializers.GlorotUniform(next(seeds))
            return kind(units, activation, kernel_initializer=start, name=name)

        def convolution(name: str, filters: int, size: int) -> keras.Layer:
            start = keras.initializers.GlorotUniform(next(seeds))
            return Convolution(
                filters, size, padding="same", activation="relu", kernel_initializer=start, name=name
            )

        def lstms(name: str, units: int, directions: int) -> list[keras.Layer]:
            return [
                FusedLSTM(units, backwards=bool(way), seed=next(seeds), name=f"{name}_{way}")
                for way in range(directions)
            ]

        self.word_table = embedding("word_table", len(featurizer.words), shape.word_width, 0.05)
        self.character_cnn, self.character_lstms = [], []
        if shape.characters != "none":
            self.character_table = embedding(
                "character_table", len(featurizer.characters), shape.character_width, 0.3
            )
        if shape.characters == "cnn":
            self.character_cnn = [
                convolution(f"character_cnn_{depth}", filters, shape.character_kernel)
                for depth, filters in enumerate(shape.character_filters)
            ]
        elif shape.characters == "bilstm":
            self.character_lstms = lstms("character_lstm", shape.character_filters[-1] // 2, 2)
        self.encoder = [
            dense(f"encoder_{depth}", units, kind=keras.layers.Dense if depth else WordDense)
            for depth, units in enumerate(shape.encoder_widths)
        ]
        if shape.residual:
            self.corpus_table = embedding("corpus_table", MAX_CORPORA, shape.encoder_widths[-1], 0.01)
        if shape.word_cnn:
            self.word_cnn = convolution("word_cnn", shape.word_filters, shape.word_kernel)
        self.lstms = lstms("lstm", shape.lstm_units, shape.directions)
        self.decoder = [dense(f"decoder_{depth}", units) for depth, units in enumerate(shape.decoder_widths)]
        self.scorer = dense("scorer", tag_count, None)
        if shape.crf:
            self.crf = CRF(tag_count, margin=margin, name="crf")
        self.dropout = keras.layers.Dropout(dropout, seed=next(seeds))
        self.sentence_dropout = keras.layers.SpatialDropout1D(dropout, seed=next(seeds))
        self.tag_count = tag_count

        one_word = {"tokens": np.ones((1, 1), np.int32), "corpora": np.zeros(1, np.int32)}
        self.built = True
        self(featurizer(["a"]) | one_word)

    def call(self, batch: Batch, training: bool = False) -> tf.Tensor:
        """The score of each tag: [batch, time, tags]."""
        vectors = tf.pad(self._encode(batch, training), [[1, 0], [0, 0]])
        real = tf.cast(batch["tokens"] > 0, tf.float32)[:, :, None]
        lengths = tf.math.count_nonzero(batch["tokens"], axis=1, dtype=tf.int32)
        # Convolutions ignore Keras masks, so padding is zeroed by hand.
        words = tf.gather(vectors, batch["tokens"])
        if self.shape.residual:
            foreign = tf.cast(batch["corpora"] > 0, tf.float32)[:, None]
            words += real * (self.corpus_table(batch["corpora"]) * foreign)[:, None]
        local = words = self.dropout(words, training=training)
        if self.shape.word_cnn and self.shape.residual:
            local = words + self.word_cnn(words)
        elif self.shape.word_cnn:
            local = tf.concat([words[:, :, : self.shape.word_width], self.word_cnn(words)], axis=2)
        read = [lstm(local, lengths) for lstm in self.lstms]
        hidden = tf.concat([local, *read] if self.shape.residual or not read else read, axis=2)
        flat = tf.reshape(self.sentence_dropout(hidden, training=training), [-1, hidden.shape[2]])
        for layer in self.decoder:
            flat = layer(flat)
        return tf.reshape(self.scorer(flat), [tf.shape(words)[0], tf.shape(words)[1], self.tag_count])

    def summed_loss(self, batch: Batch, emissions: tf.Tensor) -> tf.Tensor:
        real = tf.cast(batch["tokens"] > 0, tf.float32)[:, :, None]
        if self.shape.crf:
            return self.crf(emissions, batch["allowed"], real, batch["soft"])
        gold = tf.reduce_logsumexp(emissions + (1 - batch["allowed"]) * IMPOSSIBLE, axis=2, keepdims=True)
        return tf.reduce_sum((tf.reduce_logsumexp(emissions, axis=2, keepdims=True) - gold) * real)

    def named_variables(self) -> dict[str, keras.Variable]:
        return {
            f"{layer.name}.{weight.name}": weight
            for layer in self.layers
            for weight in layer.trainable_weights
        }

    def read_weights(self) -> Weights:
        return {name: variable.numpy() for name, variable in self.named_variables().items()}

    def write_weights(self, weights: Weights) -> None:
        """Set each variable that `weights` has. The others keep their values."""
        for name, variable in self.named_variables().items():
            if name not in weights:
                continue
            if weights[name].shape != tuple(variable.shape):
                raise ModelError(
                    f"The weights of {name} have shape {weights[name].shape}, but the network needs "
                    f"{tuple(variable.shape)}. Copy the model folder again, or start from another model."
                )
            variable.assign(weights[name])

    def _encode(self, batch: Batch, training: bool) -> tf.Tensor:
        parts = [self.word_table(batch["words"])]
        if self.shape.characters != "none":
            real = tf.cast(batch["characters"] > 0, tf.float32)[:, :, None]
            letters = self.character_table(batch["characters"]) * real
            for layer in self.character_cnn:
                letters = layer(letters) * real
            if self.character_cnn:
                # After ReLU nothing is below zero, so zeroed padding cannot win the maximum.
                parts.append(_maximum_over_time(letters))
            else:
                lengths = tf.maximum(tf.math.count_nonzero(batch["characters"], axis=1, dtype=tf.int32), 1)
                forward, backward = (lstm(letters, lengths) for lstm in self.character_lstms)
                parts += [tf.gather(forward, lengths - 1, batch_dims=1), backward[:, 0]]
        if "hashed" in batch:
            parts.append(batch["hashed"])
        inputs = [tf.concat(parts, axis=1)]
        if "pretrained" in batch:
            inputs.append(batch["pretrained"])
        vectors = self.encoder[0](inputs) if self.encoder else tf.concat(inputs, axis=1)
        for layer in self.encoder[1:]:
            vectors = layer(vectors)
        return vectors


def _maximum_over_time(values: tf.Tensor) -> tf.Tensor:
    # Pooling has a fused gradient; reduce_max has not.
    return tf.squeeze(tf.nn.max_pool1d(values, values.shape[1], 1, "VALID"), axis=1)

"""The Keras layers that mlner needs in another form than the stock one."""

from typing import Any

from mlner.model.decoding import IMPOSSIBLE, allowed_transitions
from mlner.training.network.backend import keras, tf


class Convolution(keras.layers.Conv1D):
    """Conv1D with "same" padding as one matrix product, whose gradient is far faster on a CPU."""

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        shape = tf.shape(inputs)
        kernel = tf.reshape(self.kernel, [-1, self.filters])
        flat = tf.reshape(_windows(inputs, self.kernel_size[0]), [-1, kernel.shape[0]]) @ kernel
        output = tf.reshape(
            self.activation(tf.nn.bias_add(flat, self.bias)), [shape[0], shape[1], self.filters]
        )
        return tf.ensure_shape(output, [*inputs.shape[:2], self.filters])


class WordDense(keras.layers.Dense):
    """Dense over a list of inputs side by side, so that a fixed one costs no gradient."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.input_spec = None

    def build(self, input_shape: list[tuple[int | None, ...]]) -> None:
        super().build((None, sum(shape[-1] or 0 for shape in input_shape)))
        self.input_spec = None

    def call(self, inputs: list[tf.Tensor]) -> tf.Tensor:
        kernels = tf.split(self.kernel, [part.shape[1] for part in inputs])
        products = [part @ kernel for part, kernel in zip(inputs, kernels, strict=True)]
        return self.activation(tf.nn.bias_add(tf.add_n(products), self.bias))


def _windows(inputs: tf.Tensor, size: int) -> tf.Tensor:
    """[batch, time, width] to [batch, time, size, width], by copying whole rows. Zeros lie past each edge."""
    shape, width = tf.shape(inputs), inputs.shape[2]
    times = tf.range(shape[1])[:, None] + tf.range(size) - size // 2
    inside = tf.cast((times >= 0) & (times < shape[1]), tf.int32)
    rows = (tf.range(shape[0])[:, None, None] * shape[1] + times + 1) * inside

    @tf.custom_gradient
    def gather(values: tf.Tensor) -> Any:
        def gradient(above: tf.Tensor) -> tf.Tensor:
            return tf.math.unsorted_segment_sum(above, rows - 1, shape[0] * shape[1])

        return tf.gather(tf.concat([tf.zeros([1, width]), values], axis=0), rows), gradient

    return gather(tf.reshape(inputs, [-1, width]))


class FusedLSTM(keras.layers.Layer):
    """An LSTM with Keras's weights and gate order, run as one TensorFlow op in place of a loop.

    [batch, time, width] and the true lengths give [batch, time, units]. Padding comes after
    a sequence in both directions, so it never reaches a real step.
    """

    def __init__(self, units: int, *, backwards: bool, seed: int, **options: Any) -> None:
        super().__init__(**options)
        self.units, self.backwards, self.seed = units, backwards, seed

    def build(self, inputs_shape: tuple[int | None, ...]) -> None:
        gates = 4 * self.units
        initializers = keras.initializers
        self.kernel = self.add_weight(
            (inputs_shape[-1], gates), initializers.GlorotUniform(self.seed), name="kernel"
        )
        self.recurrent_kernel = self.add_weight(
            (self.units, gates), initializers.Orthogonal(seed=self.seed), name="recurrent_kernel"
        )
        open_forget_gate = initializers.Constant([float(gate // self.units == 1) for gate in range(gates)])
        self.bias = self.add_weight((gates,), open_forget_gate, name="bias")

    def call(self, inputs: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        if self.backwards:
            inputs = _reverse(inputs, lengths)
        state = tf.zeros([tf.shape(inputs)[0], self.units])
        no_peephole = tf.zeros([self.units])
        # BlockLSTMV2 has Keras's gate order, but TensorFlow computes its gradient in this older op's order.
        outputs = tf.raw_ops.BlockLSTM(
            seq_len_max=tf.shape(inputs, tf.int64)[1],
            x=tf.transpose(inputs, [1, 0, 2]),
            cs_prev=state,
            h_prev=state,
            w=_cell_before_forget(tf.concat([self.kernel, self.recurrent_kernel], axis=0)),
            wci=no_peephole,
            wcf=no_peephole,
            wco=no_peephole,
            b=_cell_before_forget(self.bias),
            forget_bias=0.0,
            cell_clip=-1.0,
        ).h
        outputs = tf.transpose(outputs, [1, 0, 2])
        return _reverse(outputs, lengths) if self.backwards else outputs


def _cell_before_forget(gates: tf.Tensor) -> tf.Tensor:
    entry, forget, cell, output = tf.split(gates, 4, axis=-1)
    return tf.concat([entry, cell, forget, output], axis=-1)


@tf.custom_gradient
def _reverse(sequences: tf.Tensor, lengths: tf.Tensor) -> Any:
    """`tf.reverse_sequence`, which copies one number at a time, as a gather of whole rows."""
    shape = tf.shape(sequences)
    times = tf.range(shape[1])[None]
    mirrored = tf.where(times < lengths[:, None], lengths[:, None] - 1 - times, times)
    rows = mirrored + tf.range(shape[0])[:, None] * shape[1]

    def mirror(values: tf.Tensor) -> tf.Tensor:
        return tf.gather(tf.reshape(values, [-1, sequences.shape[2]]), rows)

    return mirror(sequences), lambda gradient: (mirror(gradient), None)


class CRF(keras.layers.Layer):
    """The loss of a linear-chain CRF whose gold is a set of allowed tags for each word.

    Several allowed tags express a label that a corpus does not give. Padding allows only O.
    In a `soft` sentence, `allowed` holds a teacher's probabilities.
    """

    def __init__(self, tag_count: int, *, margin: float, **options: Any) -> None:
        super().__init__(**options)
        self.margin = margin
        self.possible = allowed_transitions(tag_count).astype("float32")
        self.transitions = self.add_weight((tag_count, tag_count), "zeros", name="transitions")

    def call(self, emissions: tf.Tensor, allowed: tf.Tensor, real: tf.Tensor, soft: tf.Tensor) -> tf.Tensor:
        """The summed loss. `real` is [batch, time, 1], `soft` [batch], and the rest [batch, time, tags]."""
        wrong = 1 - allowed
        everything = emissions + wrong * (real * self.margin + (1 - real) * IMPOSSIBLE)
        totals = self._log_total(tf.concat([everything, emissions + wrong * IMPOSSIBLE], axis=0))
        of_everything, of_gold = tf.split(totals, 2)
        return tf.reduce_sum(of_everything - tf.where(soft > 0, self._expected(emissions, allowed), of_gold))

    def _expected(self, emissions: tf.Tensor, marginals: tf.Tensor) -> tf.Tensor:
        """The mean score of a teacher's paths, taking tags that can be neighbours as independent."""
        outside = tf.broadcast_to(tf.one_hot(0, marginals.shape[2]), tf.shape(marginals[:, :1]))
        before, after = tf.concat([outside, marginals], axis=1), tf.concat([marginals, outside], axis=1)
        steps = tf.reduce_sum(tf.tensordot(before, self.transitions * self.possible, 1) * after, axis=2)
        mass = tf.reduce_sum(tf.tensordot(before, self.possible, 1) * after, axis=2)
        return tf.reduce_sum(emissions * marginals, axis=[1, 2]) + tf.reduce_sum(steps / mass, axis=1)

    def _log_total(self, scores: tf.Tensor) -> tf.Tensor:
        # The forward algorithm on odds, rescaled at each step: a matrix product in place of a log-sum-exp.
        peaks = tf.stop_gradient(tf.reduce_max(scores, axis=2, keepdims=True))
        odds = tf.transpose(tf.exp(tf.maximum(scores - peaks, -40.0)), [1, 0, 2])
        steps = tf.exp(self.transitions) * self.possible

        def advance(before: tf.Tensor, here: tf.Tensor) -> tf.Tensor:
            return (before / tf.stop_gradient(tf.reduce_sum(before, axis=1, keepdims=True))) @ steps * here

        outside = tf.one_hot(tf.zeros(tf.shape(scores)[:1], tf.int32), steps.shape[0])
        forward = tf.scan(advance, odds, outside)
        scales = tf.stop_gradient(tf.math.log(tf.reduce_sum(forward[:-1], axis=2)))
        ending = tf.math.log(tf.reduce_sum(forward[-1] * steps[:, 0], axis=1))
        return ending + tf.reduce_sum(scales, axis=0) + tf.reduce_sum(peaks, axis=[1, 2])
